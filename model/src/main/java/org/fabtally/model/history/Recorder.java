package org.fabtally.model.history;

import java.util.Map;
import java.util.function.LongSupplier;
import org.fabtally.model.Sweep;
import org.fabtally.model.Topology;
import org.jspecify.annotations.Nullable;

/** The writing side of a {@link History}. One thread at a time, which may block on the disk. */
public interface Recorder {
    /**
     * Where recording left off. The notes are those in force at that sweep; if any may have been lost, all are absent.
     *
     * @param lastSweep absent in a new directory
     */
    record Resumption(Topology topology, @Nullable Sweep lastSweep, Map<Integer, byte[]> portNotes) {}

    Resumption resumption();

    /**
     * Returns false when recording is paused. The sweep is then only served live, while its changes, events and notes
     * are kept to be stored when recording resumes. A port's first stored reading after sweeps that were not stored
     * (their ids are missing) carries {@code gap} and the flags of the readings that this recorder saw go unstored.
     *
     * @param durationMicros asked just before the commit, to replace the sweep's own figure
     */
    boolean append(Recording recording, LongSupplier durationMicros);

    /** Returns whether everything appended so far would now survive a power cut. */
    boolean sync();
}
