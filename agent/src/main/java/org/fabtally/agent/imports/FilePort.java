package org.fabtally.agent.imports;

import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.fabtally.model.Quality;
import org.jspecify.annotations.Nullable;

/** What the file has said of one port so far. */
final class FilePort {
    final PortKey key;
    final FileNode node;
    /** By counter id; each keeps its last value through empty cells. */
    final long[] totals = new long[Counter.COUNT];

    String name = "";

    @Nullable
    PortKey peer;

    /** Of its last row; zero for a port that is known only as a neighbour. */
    long row;

    long sweepId;
    long readAtMs;
    long supported;
    /** The counters whose totals its last row changed. */
    long risen;

    Quality quality = Quality.CLEAN;

    /** The cells that named it in its last row, so that the same bytes need not be parsed again. */
    byte[][] labelCells = {};
    /** The port whose row came next last time, and most likely will again. */
    FilePort follower = this;

    FilePort(PortKey key, FileNode node) {
        this.key = key;
        this.node = node;
    }
}
