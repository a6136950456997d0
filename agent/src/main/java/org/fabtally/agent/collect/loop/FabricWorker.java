package org.fabtally.agent.collect.loop;

import java.util.concurrent.TimeUnit;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.discovery.TopologyMerge;
import org.fabtally.agent.collect.loop.CollectorStatus.State;
import org.fabtally.agent.collect.request.Clock;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.agent.collect.request.Dispatcher;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.model.Event;
import org.fabtally.model.FabtallyException;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadChannel;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.MadWorker;
import org.jspecify.annotations.Nullable;

/** What the loop's thread runs: it takes each channel that opens, has the fabric discovered, and then has it swept. */
public final class FabricWorker implements MadWorker {
    private final CollectorSettings settings;
    private final int firstTid;
    private final Clock clock;
    private final SweepRunner sweeps;
    private final TallyFeed feed;
    private final Progress progress;
    private final Wakers wakers;
    private @Nullable Connection connection;
    private boolean started;
    private long openedNanos;

    public FabricWorker(
            CollectorSettings settings,
            int firstTid,
            Clock clock,
            SweepRunner sweeps,
            TallyFeed feed,
            Progress progress,
            Wakers wakers) {
        this.settings = settings;
        this.firstTid = firstTid;
        this.clock = clock;
        this.sweeps = sweeps;
        this.feed = feed;
        this.progress = progress;
        this.wakers = wakers;
    }

    @Override
    public void onOpened(MadChannel channel) {
        Dispatcher dispatcher = new Dispatcher(channel, clock, settings.limits(), progress.counts, firstTid);
        connection = new Connection(dispatcher, settings, feed.topology(), feed);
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
        connection = null;
        return sweeps.stop();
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
        sweeps.readInbox();
        Connection open = connection;
        if (open == null) {
            sweeps.idle();
            return SweepRunner.IDLE_NANOS;
        }
        open.dispatcher.expire();
        long waitNanos = sweeps.advance(open);
        open.advanceDiscovery();
        if (sweeps.isStarted()) {
            sweeps.passNews(open);
        } else {
            waitNanos = awaitDiscovery(open);
        }
        waitNanos = Math.min(waitNanos, open.dispatcher.sendWaiting());
        sweeps.endTurn(open.dispatcher.performanceInFlight());
        return waitNanos;
    }

    private long awaitDiscovery(Connection open) {
        if (!open.discovery().isReady()) {
            progress.set(State.DISCOVERING, open.discovery().obstacle());
            return SweepRunner.IDLE_NANOS;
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
        sweeps.start(open);
        return 0;
    }
}
