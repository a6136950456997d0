package org.fabtally.model;

import java.util.Arrays;

/**
 * The part of a sweep that covers {@link #PORTS} consecutive port ids. Immutable.
 *
 * <p>A column that did not change is the very array of the sweep before, so quiet error counters cost neither memory
 * nor a scan.
 */
public final class SweepBlock {
    public static final int PORTS = 256;

    private static final long[] ZEROS = new long[PORTS];
    private static final Quality[] ALL_CLEAN = new Quality[PORTS];

    public static final SweepBlock EMPTY;

    static {
        Arrays.fill(ALL_CLEAN, Quality.CLEAN);
        long[][] totals = new long[Counter.COUNT][];
        Arrays.fill(totals, ZEROS);
        EMPTY = new SweepBlock(totals, ZEROS, ZEROS, new long[PORTS / Long.SIZE], ALL_CLEAN);
    }

    private final long[][] totals;
    private final long[] readAtMs;
    private final long[] supported;
    private final long[] read;
    private final Quality[] quality;

    private SweepBlock(long[][] totals, long[] readAtMs, long[] supported, long[] read, Quality[] quality) {
        this.totals = totals;
        this.readAtMs = readAtMs;
        this.supported = supported;
        this.read = read;
        this.quality = quality;
    }

    /** Whether this very sweep read the port. */
    public boolean wasRead(int slot) {
        return (read[slot / Long.SIZE] & 1L << slot) != 0;
    }

    /** When the port was last read, in this sweep or before; zero if never. */
    public long readAtMs(int slot) {
        return readAtMs[slot];
    }

    /** The {@link Counter#bit()}s that the port's last reading had a value for. */
    public long supported(int slot) {
        return supported[slot];
    }

    /** Unsigned. A counter that is no longer supported keeps its last total. */
    public long total(int counterId, int slot) {
        return totals[counterId][slot];
    }

    /** Clean for a port that this sweep did not read. */
    public Quality quality(int slot) {
        return quality[slot];
    }

    /** A counter's totals by slot, for bulk work. The array is shared: never write to it. */
    public long[] column(int counterId) {
        return totals[counterId];
    }

    /** Starts the same block of the next sweep, with no port read yet. */
    public Builder next() {
        return new Builder(this);
    }

    /** Copies a column when it first changes. One thread only, and spent once built. */
    public static final class Builder {
        private final SweepBlock before;
        private final long[][] totals;
        private final long[] read = new long[PORTS / Long.SIZE];
        private long[] readAtMs;
        private long[] supported;
        private Quality[] quality = ALL_CLEAN;

        private Builder(SweepBlock before) {
            this.before = before;
            this.totals = before.totals.clone();
            this.readAtMs = before.readAtMs;
            this.supported = before.supported;
        }

        /** Records that this sweep read the port. */
        public void read(int slot, long atMs, long supportedBits, Quality readingQuality) {
            read[slot / Long.SIZE] |= 1L << slot;
            carry(slot, atMs, supportedBits);
            if (!readingQuality.isClean()) {
                quality = quality == ALL_CLEAN ? ALL_CLEAN.clone() : quality;
                quality[slot] = readingQuality;
            }
        }

        /** Sets what is known of a port from an earlier sweep, as when a block is rebuilt from storage. */
        public void carry(int slot, long atMs, long supportedBits) {
            readAtMs = readAtMs == before.readAtMs ? readAtMs.clone() : readAtMs;
            readAtMs[slot] = atMs;
            if (supported[slot] != supportedBits) {
                supported = supported == before.supported ? supported.clone() : supported;
                supported[slot] = supportedBits;
            }
        }

        public void setTotal(int counterId, int slot, long total) {
            long[] column = totals[counterId];
            if (column[slot] != total) {
                if (column == before.totals[counterId]) {
                    column = column.clone();
                    totals[counterId] = column;
                }
                column[slot] = total;
            }
        }

        /** Takes back this sweep's reading of a port, so that it is as the sweep before left it. */
        public void forget(int slot) {
            read[slot / Long.SIZE] &= ~(1L << slot);
            carry(slot, before.readAtMs[slot], before.supported[slot]);
            if (quality != ALL_CLEAN) {
                quality[slot] = Quality.CLEAN;
            }
            for (int counterId = 0; counterId < totals.length; counterId++) {
                setTotal(counterId, slot, before.totals[counterId][slot]);
            }
        }

        public SweepBlock build() {
            return new SweepBlock(totals, readAtMs, supported, read, quality);
        }
    }
}
