package org.fabtally.agent.run;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.fabtally.agent.collect.tally.HardwareValues;
import org.fabtally.agent.priority.Workers;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.history.Recorder.Resumption;
import org.fabtally.model.history.Recording;
import org.jspecify.annotations.Nullable;

/**
 * Stands before a recorder. It keeps the newest sweep's hardware values, and shows each sweep to an examiner on a thread
 * of its own. An examiner that falls behind is shown only the newest, so it never holds recording up.
 */
final class SweepWatch implements Recorder, AutoCloseable {
    private static final Duration LAST_LOOK = Duration.ofSeconds(5);

    private final Recorder recorder;
    private final Consumer<Sweep> examiner;
    private final ExecutorService thread = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(1),
            Workers.daemons("fabtally-thresholds"),
            new ThreadPoolExecutor.DiscardOldestPolicy());

    /** Notes that came without a sweep. */
    private final Map<Integer, byte[]> waitingNotes = new HashMap<>();

    private volatile @Nullable HardwareValues newest;
    private volatile BiConsumer<Sweep, Sweep> comparer = (earlier, later) -> {};
    private volatile @Nullable Sweep lastExamined;

    SweepWatch(Recorder recorder, Consumer<Sweep> examiner) {
        this.recorder = recorder;
        this.examiner = examiner;
    }

    /** It gets the sweep examined last, which may be from before a restart, and the one examined now. */
    void compareWith(BiConsumer<Sweep, Sweep> newComparer) {
        comparer = newComparer;
    }

    Optional<HardwareValues> hardware() {
        return Optional.ofNullable(newest);
    }

    @Override
    public Resumption resumption() {
        Resumption resumption = recorder.resumption();
        Sweep last = resumption.lastSweep();
        lastExamined = last;
        if (last != null) {
            newest = HardwareValues.of(last, resumption.portNotes());
        }
        return resumption;
    }

    @Override
    public boolean append(Recording recording, LongSupplier durationMicros) {
        boolean stored = recorder.append(recording, durationMicros);
        waitingNotes.putAll(recording.portNotes());
        Sweep sweep = recording.sweep();
        if (sweep != null) {
            HardwareValues before = newest;
            newest = before == null ? HardwareValues.of(sweep, waitingNotes) : before.next(sweep, waitingNotes);
            waitingNotes.clear();
            thread.execute(() -> examine(sweep));
        }
        return stored;
    }

    private void examine(Sweep sweep) {
        Sweep earlier = lastExamined;
        lastExamined = sweep;
        if (earlier != null) {
            comparer.accept(earlier, sweep);
        }
        examiner.accept(sweep);
    }

    @Override
    public boolean sync() {
        return recorder.sync();
    }

    /** Lets the examiner finish with the last sweep. */
    @Override
    public void close() {
        Workers.finish(thread, LAST_LOOK);
    }
}
