package org.fabtally.agent.collect;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.fabtally.agent.collect.election.Election;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.collect.loop.Controls;
import org.fabtally.agent.collect.loop.Wakers;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.history.Shelf;
import org.fabtally.model.memory.MemoryShelf;
import org.fabtally.transport.MadWorker;
import org.fabtally.transport.TimedChannel;
import org.jspecify.annotations.Nullable;

/**
 * The same collector as {@link Collector}, on the caller's thread and in virtual time, so that a day takes seconds and
 * a seed replays exactly. Leaving it unclosed is what a kill does.
 */
public final class VirtualCollector implements Duty, AutoCloseable {
    /** A sweep that has not come by then never will, for instance because the local port is silent. */
    private static final int PATIENCE_INTERVALS = 1000;

    private final Station station;
    private final MadWorker worker;
    private final VirtualClock clock;
    private final long intervalNanos;
    private TimedChannel channel;

    /** The channel must run on the same clock. */
    public VirtualCollector(CollectorSettings settings, TimedChannel channel, Recorder recorder, VirtualClock clock) {
        this(settings, channel, recorder, new MemoryShelf(), clock);
    }

    /** Likewise, and keeps ticks and port details on a shelf. */
    public VirtualCollector(
            CollectorSettings settings, TimedChannel channel, Recorder recorder, Shelf shelf, VirtualClock clock) {
        this(settings, channel, recorder, shelf, clock, null);
    }

    /** With an election, it collects only between {@link #takeOver} and {@link #standDown}. */
    public VirtualCollector(
            CollectorSettings settings,
            TimedChannel channel,
            Recorder recorder,
            Shelf shelf,
            VirtualClock clock,
            @Nullable Election election) {
        this.clock = clock;
        this.channel = channel;
        intervalNanos = settings.interval().toNanos();
        Runnable awake = () -> {};
        station = new Station(settings, recorder, shelf, 0, clock, new Wakers(awake, awake, awake));
        worker = station.open(election, false);
        worker.onOpened(channel);
    }

    @Override
    public void takeOver() {
        station.port().admit(station.build(false).worker);
    }

    @Override
    public void standDown() {
        station.port().dismiss();
        close();
    }

    /** One turn, for a caller that shares the clock among several. Returns the nanoseconds until it needs another. */
    public long turn() {
        channel.poll(worker);
        long waitNanos = worker.work();
        channel.flush();
        return runLaterStages() ? 0 : Math.min(waitNanos, channel.nanosUntilReply());
    }

    public void runFor(Duration duration) {
        run(duration.toNanos(), () -> false);
    }

    /** Returns once so many more sweeps have ended, and what followed at that same instant has been done. */
    public void runSweeps(int sweeps) {
        long wanted = station.progress.counts.get(Count.SWEEPS) + sweeps;
        BooleanSupplier done = () -> station.progress.counts.get(Count.SWEEPS) >= wanted;
        run(intervalNanos * ((long) sweeps + PATIENCE_INTERVALS), done);
        if (!done.getAsBoolean()) {
            throw new IllegalStateException("sweeps do not come: " + status());
        }
    }

    /** Loses the channel, with whatever is in flight, and opens another. */
    public void reopen(TimedChannel another) {
        worker.onUnavailable("The device went away.");
        channel = another;
        worker.onOpened(another);
    }

    public CollectorStatus status() {
        return station.status();
    }

    public Controls controls() {
        return station.controls;
    }

    public DetailBook details() {
        return station.details();
    }

    @Override
    public void close() {
        Pipeline pipeline = station.pipeline;
        if (pipeline != null) {
            pipeline.worker.stop();
            runLaterStages();
            station.end(pipeline);
        }
    }

    private void run(long forNanos, BooleanSupplier done) {
        long endNanos = clock.nanoTime() + forNanos;
        while (true) {
            long waitNanos = turn();
            long leftNanos = endNanos - clock.nanoTime();
            if (waitNanos > 0 && (leftNanos == 0 || done.getAsBoolean())) {
                return;
            }
            clock.advanceNanos(Math.min(waitNanos, leftNanos));
        }
    }

    private boolean runLaterStages() {
        boolean worked = false;
        while (station.runTally() || station.runJournal()) {
            worked = true;
        }
        return worked;
    }
}
