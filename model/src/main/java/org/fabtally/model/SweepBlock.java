package org.fabtally.model;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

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

    private static final @Nullable SweepBlock[] NO_VLS = {};

    public static final SweepBlock EMPTY;

    static {
        Arrays.fill(ALL_CLEAN, Quality.CLEAN);
        long[][] totals = new long[Counter.COUNT][];
        Arrays.fill(totals, ZEROS);
        EMPTY = new SweepBlock(totals, ZEROS, ZEROS, new long[PORTS / Long.SIZE], ALL_CLEAN, NO_VLS);
    }

    private final long[][] totals;
    private final long[] readAtMs;
    private final long[] supported;
    private final long[] read;
    private final Quality[] quality;
    private final @Nullable SweepBlock[] byVl;

    private SweepBlock(
            long[][] totals,
            long[] readAtMs,
            long[] supported,
            long[] read,
            Quality[] quality,
            @Nullable SweepBlock[] byVl) {
        this.byVl = byVl;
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

    /** The virtual lanes that some port here has ever had counters of; see {@link VirtualLanes}. */
    public int vls() {
        int vls = 0;
        for (int vl = 0; vl < byVl.length; vl++) {
            vls |= byVl[vl] == null ? 0 : 1 << vl;
        }
        return vls;
    }

    /** The same ports, with the counters of one virtual lane. */
    public SweepBlock ofVl(int vl) {
        SweepBlock block = vl < byVl.length ? byVl[vl] : null;
        return block == null ? EMPTY : block;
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
        private @Nullable Builder @Nullable [] vlBuilders;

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

        /** For the counters of one virtual lane. It is built, and forgets, together with this one. */
        public Builder ofVl(int vl) {
            vlBuilders = vlBuilders == null ? new Builder[VirtualLanes.LIMIT] : vlBuilders;
            Builder builder = vlBuilders[vl];
            if (builder == null) {
                builder = before.ofVl(vl).next();
                vlBuilders[vl] = builder;
            }
            return builder;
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
            for (int vl = 0; vlBuilders != null && vl < vlBuilders.length; vl++) {
                Builder builder = vlBuilders[vl];
                if (builder != null) {
                    builder.forget(slot);
                }
            }
        }

        public SweepBlock build() {
            return new SweepBlock(totals, readAtMs, supported, read, quality, buildVls());
        }

        private @Nullable SweepBlock[] buildVls() {
            if (vlBuilders == null && before.byVl == NO_VLS) {
                return NO_VLS;
            }
            @Nullable SweepBlock[] built = new SweepBlock[VirtualLanes.LIMIT];
            for (int vl = 0; vl < built.length; vl++) {
                if (before.ofVl(vl) != EMPTY || (vlBuilders != null && vlBuilders[vl] != null)) {
                    built[vl] = ofVl(vl).build();
                }
            }
            return built;
        }
    }
}
