package org.fabtally.analysis.check;

import java.util.BitSet;
import org.fabtally.model.SweepBlock;

/** Chooses how finely a series is read. The cost goes by rows and blocks of ports, however few ports of each are wanted. */
final class Steps {
    /** About a tenth of a second's work. */
    private static final long BLOCK_ROWS_MAX = 6500;

    private Steps() {}

    /** The finest that keeps the work in bounds, but never more than an hour; zero for every reading. */
    static long finest(long spanMs, long intervalMs, BitSet ports) {
        long blocks = ports.stream().map(id -> id / SweepBlock.PORTS).distinct().count();
        long rows = Math.max(2 * 60, BLOCK_ROWS_MAX / Math.max(1, blocks));
        if (spanMs / intervalMs <= rows) {
            return 0;
        }
        return spanMs / Words.MINUTE_MS <= rows ? Words.MINUTE_MS : Words.HOUR_MS;
    }
}
