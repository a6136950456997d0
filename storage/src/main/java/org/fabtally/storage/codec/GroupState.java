package org.fabtally.storage.codec;

import java.util.Arrays;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.VirtualLanes;
import org.jspecify.annotations.Nullable;

/**
 * The last reading of each port in a group: {@link #PORTS} consecutive port ids, which are coded together. A set of
 * slots is a long. The arrays that this hands out are its own, or shared: only the codec writes to them.
 */
public final class GroupState {
    public static final int PORTS = Long.SIZE;
    public static final int GROUPS_PER_BLOCK = SweepBlock.PORTS / PORTS;

    static final long[] ZEROS = new long[PORTS];
    static final Quality[] ALL_CLEAN = new Quality[PORTS];

    static {
        Arrays.fill(ALL_CLEAN, Quality.CLEAN);
    }

    private final long[][] totals = new long[Counter.COUNT][];
    final long[] readAtMs = new long[PORTS];
    final long[] supported = new long[PORTS];
    /** Replaced whenever it changes, so other threads may keep it. */
    Quality[] quality = ALL_CLEAN;
    /** The slots that the last row read. */
    long read;

    /** Set only in a state that an encoder is to carry on from. */
    private @Nullable GroupState @Nullable [] byVl;

    public GroupState() {
        Arrays.fill(totals, ZEROS);
    }

    public static GroupState of(SweepBlock block, int group, long counters, Quality[] quality) {
        GroupState state = new GroupState();
        int first = firstSlotOf(group);
        for (int slot = 0; slot < PORTS; slot++) {
            state.readAtMs[slot] = block.readAtMs(first + slot);
            state.supported[slot] = block.supported(first + slot);
            state.read |= block.wasRead(first + slot) ? 1L << slot : 0;
        }
        for (long rest = counters & Counter.ALL_BITS; rest != 0; rest &= rest - 1) {
            int id = Long.numberOfTrailingZeros(rest);
            if (!Arrays.equals(block.column(id), first, first + PORTS, ZEROS, 0, PORTS)) {
                state.totals[id] = Arrays.copyOfRange(block.column(id), first, first + PORTS);
            }
        }
        state.quality = quality;
        return state;
    }

    /** Where a group begins in its sweep block. */
    public static int firstSlotOf(int group) {
        return group % GROUPS_PER_BLOCK * PORTS;
    }

    public void copyFrom(GroupState other) {
        for (int id = 0; id < totals.length; id++) {
            if (other.totals[id] != ZEROS || totals[id] != ZEROS) {
                System.arraycopy(other.totals[id], 0, ownTotals(id), 0, PORTS);
            }
        }
        System.arraycopy(other.readAtMs, 0, readAtMs, 0, PORTS);
        System.arraycopy(other.supported, 0, supported, 0, PORTS);
        quality = other.quality;
        read = other.read;
    }

    /** Makes this state a baseline for one more counter. A port with no reading takes the given time. */
    public void assume(int slot, int counterId, long total, long atMs) {
        if (totals[counterId][slot] != total) {
            ownTotals(counterId)[slot] = total;
        }
        supported[slot] |= 1L << counterId;
        readAtMs[slot] = readAtMs[slot] == 0 ? atMs : Math.min(readAtMs[slot], atMs);
    }

    void add(int counterId, long[] increases) {
        if (increases != ZEROS) {
            long[] column = ownTotals(counterId);
            for (int slot = 0; slot < PORTS; slot++) {
                column[slot] += increases[slot];
            }
        }
    }

    private long[] ownTotals(int counterId) {
        if (totals[counterId] == ZEROS) {
            totals[counterId] = new long[PORTS];
        }
        return totals[counterId];
    }

    public long[] totals(int counterId) {
        return totals[counterId];
    }

    /** Zero if the port was never read. */
    public long readAtMs(int slot) {
        return readAtMs[slot];
    }

    public long supported(int slot) {
        return supported[slot];
    }

    /** The flags of each port's last reading. */
    public Quality[] qualities() {
        return quality;
    }

    public long read() {
        return read;
    }

    /** The slots that have ever been read. */
    public long known() {
        return PlainColumn.nonZero(readAtMs, -1L);
    }

    /** Adds the state of one virtual lane of the same ports. */
    public void putVl(int vl, GroupState state) {
        byVl = byVl == null ? new GroupState[VirtualLanes.LIMIT] : byVl;
        byVl[vl] = state;
    }

    public @Nullable GroupState ofVl(int vl) {
        return byVl == null ? null : byVl[vl];
    }
}
