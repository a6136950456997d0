package org.fabtally.agent.collect.loop;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.clear.ClearOrder;
import org.fabtally.agent.collect.detail.DetailDesk;
import org.fabtally.agent.collect.detail.Suspects;
import org.fabtally.agent.collect.loop.CollectorStatus.State;
import org.fabtally.agent.collect.read.Decoded;
import org.fabtally.agent.collect.request.Clock;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.agent.collect.sweep.SweepCycle;
import org.fabtally.agent.collect.tally.Doubts;
import org.fabtally.agent.collect.tally.Tally;
import org.fabtally.agent.collect.tally.TallyRing;
import org.fabtally.model.SweepInfo;
import org.fabtally.transport.mad.CounterSources;
import org.jspecify.annotations.Nullable;

/**
 * Begins sweeps on their cadence, hands their readings to the tally, and lets clears and probes run in between. It
 * outlives a channel. Loop thread only, but for {@link #onSettled}.
 */
public final class SweepRunner implements SweepCycle.Listener {
    /** How long the loop may wait when nothing is due. */
    static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /**
     * @param lastSweepId zero in a new directory
     * @param sweepsToStore zero for no end
     */
    public record Run(
            Duration interval,
            long lastSweepId,
            long sweepsToStore,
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

    /** Null without a channel, and until its first discovery is done. */
    private @Nullable SweepCycle current;

    /** Those of the last sweep, until the mandate allows them. */
    private List<ClearOrder> clearsWaiting = List.of();

    private long sweepId;
    private long sweepTimeMs;
    private long sweepStartNanos;
    private long sweepsStored;
    private int sweepsUnsettled;

    public SweepRunner(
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
        cadence = new Cadence(run.interval.toNanos());
        sweepId = run.lastSweepId;
    }

    /** Once the fabric has been discovered. */
    void start(Connection open) {
        SweepCycle cycle = new SweepCycle(
                open.dispatcher,
                open.discovery(),
                open.map,
                feed.topology(),
                feed.redirections(),
                run.controls::policy,
                cadence.intervalNanos(),
                feed,
                run.details,
                this);
        current = cycle;
        feed.passTopology(open.map, true, cycle);
        cadence.restart(clock.nanoTime());
    }

    /** A sweep under way is abandoned. Returns whether it had been started. */
    boolean stop() {
        SweepCycle cycle = current;
        current = null;
        clearsWaiting = List.of();
        if (cycle != null && cycle.isBetweenSweeps()) {
            feed.passClears(cycle);
        } else if (cycle != null) {
            sweepsUnsettled--;
            ring.putCall(Tally::abandon);
        }
        return cycle != null;
    }

    boolean isStarted() {
        return current != null;
    }

    void readInbox() {
        for (Runnable message = inbox.poll(); message != null; message = inbox.poll()) {
            message.run();
        }
    }

    /** Has what discovery found stored now, if no sweep is under way. */
    void passNews(Connection open) {
        SweepCycle cycle = current;
        if (cycle != null
                && cycle.isBetweenSweeps()
                && open.discovery().isIdle()
                && ring.hasRoom()
                && (open.map.hasChanges() || feed.hasEvents())) {
            feed.passTopology(open.map, false, cycle);
            feed.passRestAnd(tally -> tally.flush(false));
        }
    }

    void endTurn(int requestsInFlight) {
        run.controls.onTurn(current != null && !current.isBetweenSweeps(), requestsInFlight);
        if (ring.wantsDraining()) {
            wakers.tally().run();
        }
    }

    /** A turn without a channel. */
    void idle() {
        run.controls.onTurn(false, 0);
        endIfDone();
    }

    /** Returns the nanoseconds until it needs another turn, if nothing arrives before. */
    long advance(Connection open) {
        SweepCycle cycle = current;
        if (cycle == null) {
            return IDLE_NANOS;
        }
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
        SweepCycle cycle = current;
        if (run.sweepsToStore > 0
                && sweepsStored >= run.sweepsToStore
                && (cycle == null || (!cycle.isClearing() && cycle.prober().isIdle()))) {
            progress.end.complete(true);
        }
    }

    private void beginSweep(Connection open, SweepCycle cycle) {
        progress.counts.add(Count.CLEARS_WITHHELD, clearsWaiting.isEmpty() ? 0 : 1);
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
        SweepCycle asking = current;
        ring.putCall(tally -> {
            Doubts doubts = tally.doubts();
            post(() -> {
                if (asking != null && asking == current) {
                    asking.onDoubts(doubts);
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
            SweepCycle cycle = current;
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
}
