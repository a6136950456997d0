package org.fabtally.agent.collect;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.fabtally.agent.collect.election.Election;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.collect.loop.Controls;
import org.fabtally.agent.collect.loop.Wakers;
import org.fabtally.agent.collect.request.Clock;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.history.Shelf;
import org.fabtally.model.memory.MemoryShelf;
import org.fabtally.transport.ChannelSource;
import org.fabtally.transport.MadLoop;
import org.jspecify.annotations.Nullable;

/** Collects a fabric into a recorder, in real time, on three threads: the loop, the tally and the journal. */
public final class Collector implements Duty, AutoCloseable {
    private final Station station;
    private final AtomicReference<Runnable> beforeClosing = new AtomicReference<>(() -> {});
    /** The tally's and the journal's, while it collects. */
    private volatile List<StageThread> stages = List.of();

    private volatile @Nullable MadLoop loop;
    private boolean closed;

    private Collector(CollectorSettings settings, Recorder recorder, Shelf shelf, long sweepsToStore) {
        Wakers wakers = new Wakers(this::wakeLoop, () -> wakeStage(0), () -> wakeStage(1));
        station = new Station(settings, recorder, shelf, sweepsToStore, Clock.SYSTEM, wakers);
    }

    /**
     * Throws if the channel has a fault that waiting cannot mend.
     *
     * @param sweepsToStore zero for no end
     */
    public static Collector start(
            CollectorSettings settings, ChannelSource source, Recorder recorder, long sweepsToStore) {
        return start(settings, source, recorder, new MemoryShelf(), sweepsToStore);
    }

    /** Likewise, and keeps ticks and port details on a shelf. */
    public static Collector start(
            CollectorSettings settings, ChannelSource source, Recorder recorder, Shelf shelf, long sweepsToStore) {
        return start(settings, source, recorder, shelf, sweepsToStore, null);
    }

    /** With an election, it runs that on its channel, and collects only between {@link #takeOver} and {@link #standDown}. */
    public static Collector start(
            CollectorSettings settings,
            ChannelSource source,
            Recorder recorder,
            Shelf shelf,
            long sweepsToStore,
            @Nullable Election election) {
        Collector collector = new Collector(settings, recorder, shelf, sweepsToStore);
        MadLoop loop = MadLoop.start(source, collector.station.open(election, true));
        collector.loop = loop;
        var unused = loop.termination().whenComplete((nothing, fault) -> {
            if (fault != null) {
                collector.fail(fault);
            }
        });
        if (election == null) {
            collector.startStages();
        }
        return collector;
    }

    @Override
    public synchronized void takeOver() {
        if (!closed) {
            Pipeline pipeline = station.build(true);
            startStages();
            onLoop(() -> station.port().admit(pipeline.worker));
        }
    }

    @Override
    public synchronized void standDown() {
        if (!closed) {
            onLoop(station.port()::dismiss);
            endPipeline();
        }
    }

    private void startStages() {
        stages = List.of(
                new StageThread("fabtally-tally", station::runTally, this::fail),
                new StageThread("fabtally-journal", station::runJournal, this::fail));
        stages.forEach(StageThread::start);
    }

    /** The loop must have let go of the worker. */
    private void endPipeline() {
        Pipeline pipeline = station.pipeline;
        if (pipeline == null) {
            return;
        }
        try {
            pipeline.worker.stop();
        } finally {
            stages.forEach(StageThread::finish);
            station.end(pipeline);
        }
    }

    /** Returns once the task has run, or the loop has ended. */
    private void onLoop(Runnable task) {
        MadLoop running = Objects.requireNonNull(loop);
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        try {
            running.execute(() -> {
                try {
                    task.run();
                } finally {
                    done.complete(true);
                }
            });
        } catch (RejectedExecutionException e) {
            running.close();
        }
        CompletableFuture.anyOf(done, running.termination())
                .exceptionally(fault -> true)
                .join();
    }

    public CollectorStatus status() {
        return station.status();
    }

    public Controls controls() {
        return station.controls;
    }

    /** Newer than what is on the shelf. */
    public DetailBook details() {
        return station.details();
    }

    /** Returns after the last sweep, or once closed. Throws what stopped collecting, if something did. */
    public void awaitEnd() {
        try {
            station.progress.end.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Abandons a sweep that is under way, and returns once every finished one is with the recorder. */
    @Override
    public void close() {
        beforeClosing.getAndSet(() -> {}).run();
        shutDown();
    }

    /** For what still needs the loop while it ends, and may call {@link #standDown} from another thread. */
    public void beforeClosing(Runnable step) {
        beforeClosing.set(step);
    }

    private synchronized void shutDown() {
        MadLoop running = loop;
        if (closed || running == null) {
            return;
        }
        closed = true;
        try {
            running.close();
        } finally {
            endPipeline();
            station.progress.end.complete(true);
        }
    }

    private void wakeStage(int stage) {
        List<StageThread> running = stages;
        if (stage < running.size()) {
            running.get(stage).wake();
        }
    }

    private void wakeLoop() {
        MadLoop running = loop;
        if (running != null) {
            running.wake();
        }
    }

    /** Has {@link #awaitEnd} throw. */
    public void fail(Throwable fault) {
        station.progress.end.completeExceptionally(fault);
    }
}
