package org.fabtally.agent.collect.loop;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.clear.ClearOrder;
import org.fabtally.agent.collect.detail.DetailDesk;
import org.fabtally.agent.collect.detail.Suspects;
import org.fabtally.agent.collect.discovery.TopologyMerge;
import org.fabtally.agent.collect.loop.CollectorStatus.State;
import org.fabtally.agent.collect.request.Clock;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.agent.collect.request.Dispatcher;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.collect.sweep.Decoded;
import org.fabtally.agent.collect.sweep.SweepCycle;
import org.fabtally.agent.collect.tally.Tally;
import org.fabtally.agent.collect.tally.TallyRing;
import org.fabtally.model.Event;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.SweepInfo;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadChannel;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.MadWorker;
import org.fabtally.transport.mad.CounterSources;
import org.jspecify.annotations.Nullable;

/** What the loop's thread runs: discovery, and sweeps on their cadence, over whichever channel is open. */
public final class FabricWorker implements MadWorker, SweepCycle.Listener {
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /**
     * @param lastSweepId zero in a new directory
     * @param sweepsToStore zero for no end
     */
    public record Run(
            CollectorSettings settings,
            long lastSweepId,
            long sweepsToStore,
            int firstTid,
            DetailDesk details,
            Controls controls,
            Mandate mandate) {}

    private final Run run;
    private final Clock clock;
    private final StoredClock storedClock;
    private final TallyRing ring;
    private final TallyFeed feed;
    private final Progress progress;
    private final Wakers wakers;
    private final Cadence cadence;

    /** From the other threads: at most two messages for each sweep that is not yet settled. */
    private final Queue<Runnable> inbox = new ConcurrentLinkedQueue<>();

    private @Nullable Connection connection;
    /** Those of the last sweep, until the mandate allows them. */
    private List<ClearOrder> clearsWaiting = List.of();

    private boolean started;
    private long openedNanos;
    private long sweepId;
    private long sweepTimeMs;
    private long sweepStartNanos;
    private long sweepsStored;
    private int sweepsUnsettled;

    public FabricWorker(
            Run run,
            Clock clock,
            StoredClock storedClock,
            TallyRing ring,
            TallyFeed feed,
            Progress progress,
            Wakers wakers) {
        this.run = run;
        this.clock = clock;
        this.storedClock = storedClock;
        this.ring = ring;
        this.feed = feed;
        this.progress = progress;
        this.wakers = wakers;
        cadence = new Cadence(run.settings.interval().toNanos());
        sweepId = run.lastSweepId;
    }

    @Override
    public void onOpened(MadChannel channel) {
        Dispatcher dispatcher = new Dispatcher(channel, clock, run.settings.limits(), progress.counts, run.firstTid);
        connection = new Connection(dispatcher, run.settings, feed.topology(), feed);
        openedNanos = clock.nanoTime();
        progress.localPort = dispatcher.localPort();
    }

    @Override
    public void onUnavailable(String reason) {
        progress.set(State.WAITING, reason);
        if (disconnect()) {
            progress.counts.increment(Count.CHANNEL_LOSSES);
            feed.report(Event.Kind.CHANNEL_LOST, reason);
            feed.passRestAnd(tally -> tally.flush(false));
            wakers.tally().run();
        }
    }

    /** Call once the loop has ended. A sweep under way is abandoned. */
    public void stop() {
        disconnect();
        progress.set(State.STOPPED, "");
        if (started) {
            feed.report(Event.Kind.AGENT_STOPPED, "Collecting stopped.");
            feed.passRestAnd(tally -> tally.flush(true));
        }
    }

    /** Returns whether it had been collecting. */
    private boolean disconnect() {
        SweepCycle cycle = cycle();
        connection = null;
        clearsWaiting = List.of();
        if (cycle != null && cycle.isBetweenSweeps()) {
            feed.passClears(cycle);
        } else if (cycle != null) {
            sweepsUnsettled--;
            ring.putCall(Tally::abandon);
        }
        return cycle != null;
    }

    @Override
    public void onReply(MadAddress from, DirectBuffer buffer, int offset, int length) {
        if (connection != null) {
            connection.dispatcher.onReply(from, buffer, offset, length);
        }
    }

    @Override
    public void onFailure(int tid, Failure failure) {
        if (connection != null) {
            connection.dispatcher.onFailure(tid, failure);
        }
    }

    @Override
    public long work() {
        for (Runnable message = inbox.poll(); message != null; message = inbox.poll()) {
            message.run();
        }
        Connection open = connection;
        if (open == null) {
            run.controls.onTurn(false, 0);
            endIfDone();
            return IDLE_NANOS;
        }
        open.dispatcher.expire();
        SweepCycle cycle = open.cycle;
        long waitNanos = cycle == null ? IDLE_NANOS : advanceSweeps(open, cycle);
        open.advanceDiscovery();
        if (cycle == null) {
            waitNanos = awaitDiscovery(open);
        } else if (cycle.isBetweenSweeps() && open.discovery().isIdle() && ring.hasRoom()) {
            passNews(open, cycle);
        }
        waitNanos = Math.min(waitNanos, open.dispatcher.sendWaiting());
        run.controls.onTurn(cycle != null && !cycle.isBetweenSweeps(), open.dispatcher.performanceInFlight());
        if (ring.wantsDraining()) {
            wakers.tally().run();
        }
        return waitNanos;
    }

    private long awaitDiscovery(Connection open) {
        if (!open.discovery().isReady()) {
            progress.set(State.DISCOVERING, open.discovery().obstacle());
            return IDLE_NANOS;
        }
        if (!TopologyMerge.isSameFabric(
                open.map, feed.topology(), open.dispatcher.localPort().portGuid())) {
            throw new FabtallyException("""
                    The fabric at %s port %d shares no node with the one in this data directory. Nothing was recorded.
                    Choose the right port with --ca and --ca-port, or give this fabric a directory of its own with \
                    --fabric or --data.""".formatted(
                            open.dispatcher.localPort().device(),
                            open.dispatcher.localPort().number()));
        }
        if (started) {
            feed.report(Event.Kind.CHANNEL_RESTORED, "The fabric can be reached again.");
        } else {
            feed.report(Event.Kind.AGENT_STARTED, "Collecting started.");
            progress.discoveryMs = Math.max(1, TimeUnit.NANOSECONDS.toMillis(clock.nanoTime() - openedNanos));
            started = true;
        }
        open.dispatcher.refreshLocalPort();
        long intervalNanos = cadence.intervalNanos();
        SweepCycle cycle = new SweepCycle(
                open.dispatcher,
                open.discovery(),
                open.map,
                feed.topology(),
                feed.redirections(),
                run.controls::policy,
                intervalNanos,
                feed,
                run.details,
                this);
        open.cycle = cycle;
        feed.passTopology(open.map, true, cycle);
        cadence.restart(clock.nanoTime());
        return 0;
    }

    private void passNews(Connection open, SweepCycle cycle) {
        if (open.map.hasChanges() || feed.hasEvents()) {
            feed.passTopology(open.map, false, cycle);
            feed.passRestAnd(tally -> tally.flush(false));
        }
    }

    private long advanceSweeps(Connection open, SweepCycle cycle) {
        if (!cycle.isBetweenSweeps()) {
            return cycle.advance();
        }
        clearIfAllowed(cycle);
        cycle.advance();
        if (run.sweepsToStore > 0 && sweepsStored + sweepsUnsettled >= run.sweepsToStore) {
            cycle.prober().advance(Long.MAX_VALUE);
            endIfDone();
            return IDLE_NANOS;
        }
        if (!run.controls.steer(cadence, open.dispatcher.nowNanos())) {
            progress.set(State.WAITING, Controls.DISABLED);
            return IDLE_NANOS;
        }
        long untilDueNanos = cadence.nanosUntilDue(open.dispatcher.nowNanos());
        if (untilDueNanos > 0) {
            cycle.prober().advance(untilDueNanos);
            return untilDueNanos;
        }
        if (!cycle.windUpClears()) {
            return IDLE_NANOS;
        }
        beginSweep(open, cycle);
        return cycle.advance();
    }

    private void clearIfAllowed(SweepCycle cycle) {
        if (!run.mandate.isSure()) {
            cycle.windUpClears();
        } else if (!clearsWaiting.isEmpty() && run.mandate.mayClearAfter(sweepId)) {
            cycle.clear(clearsWaiting);
            clearsWaiting = List.of();
        }
    }

    private void endIfDone() {
        SweepCycle cycle = cycle();
        if (run.sweepsToStore > 0
                && sweepsStored >= run.sweepsToStore
                && (cycle == null || (!cycle.isClearing() && cycle.prober().isIdle()))) {
            progress.end.complete(true);
        }
    }

    private void beginSweep(Connection open, SweepCycle cycle) {
        progress.clearsWithheld.addAndGet(clearsWaiting.isEmpty() ? 0 : 1);
        clearsWaiting = List.of();
        boolean clockJumped = storedClock.steer();
        feed.passClears(cycle);
        feed.passTopology(open.map, false, cycle);
        cycle.begin(cadence.intervalNanos());
        sweepId++;
        sweepsUnsettled++;
        sweepTimeMs = storedClock.nowMs();
        sweepStartNanos = clock.nanoTime();
        progress.counts.add(Count.SWEEPS_MISSED, cadence.onBegun(sweepStartNanos));
        boolean afterGap = clockJumped || cadence.followsGap();
        ring.putCall(tally -> tally.begin(afterGap));
        progress.set(State.COLLECTING, open.discovery().obstacle());
        progress.localPort = open.dispatcher.localPort();
        progress.rotationSweeps = open.discovery().rotationSweeps();
        progress.clockAheadMs = storedClock.aheadMs();
    }

    @Override
    public boolean hasRoom() {
        return ring.hasRoom();
    }

    @Override
    public void onReading(
            int portId,
            CounterSources sources,
            long askedNanos,
            DirectBuffer extended,
            int extendedAt,
            DirectBuffer narrow,
            int narrowAt) {
        ring.putReading(portId, storedClock.msAt(askedNanos), sources, extended, extendedAt, narrow, narrowAt);
    }

    @Override
    public void onDecoded(Decoded reading, long askedNanos) {
        ring.putDecoded(reading, storedClock.msAt(askedNanos));
    }

    @Override
    public void onReadsEnded() {
        SweepCycle asking = cycle();
        ring.putCall(tally -> {
            Tally.Doubts doubts = tally.doubts();
            post(() -> {
                if (asking != null && asking == cycle()) {
                    asking.onDoubts(doubts.doubted(), doubts.restarted(), doubts.relinked());
                }
            });
        });
    }

    @Override
    public void onSweepEnded(SweepCycle.Result result) {
        long startNanos = sweepStartNanos;
        long nowNanos = clock.nanoTime();
        SweepInfo info = new SweepInfo(
                sweepId,
                sweepTimeMs,
                TimeUnit.NANOSECONDS.toMillis(cadence.intervalNanos()),
                TimeUnit.NANOSECONDS.toMicros(nowNanos - startNanos),
                result.portsRead(),
                result.portsFailed(),
                result.madsSent(),
                result.latency());
        storedClock.onSweepEnded();
        progress.counts.increment(Count.SWEEPS);
        progress.counts.add(Count.SWEEPS_MISSED, cadence.onEnded(nowNanos));
        feed.passRestAnd(tally -> {
            if (!tally.commit(info, result.rejected(), startNanos)) {
                onSettled(info.id(), false, List.of());
            }
        });
    }

    /** From any thread: a sweep has been stored, or never will be. The orders are those that may now be carried out. */
    public void onSettled(long id, boolean stored, List<ClearOrder> clearOrders) {
        post(() -> {
            sweepsUnsettled--;
            sweepsStored += stored ? 1 : 0;
            cadence.onStored();
            SweepCycle cycle = cycle();
            if (cycle != null && id == sweepId) {
                clearsWaiting = clearOrders;
            }
            Suspects suspects = run.details.takeSuspects();
            if (cycle != null && suspects != null) {
                cycle.prober().begin(suspects, id == sweepId);
            }
        });
    }

    private void post(Runnable message) {
        inbox.add(message);
        wakers.loop().run();
    }

    private @Nullable SweepCycle cycle() {
        return connection == null ? null : connection.cycle;
    }
}
