package org.fabtally.storage.codec;

import java.util.Arrays;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.VirtualLanes;
import org.jspecify.annotations.Nullable;

/** One row of one group on its way into or out of a chunk, with working space. One serves all groups of a thread. */
public final class Row {
    private static final int PORTS = GroupState.PORTS;

    long read;
    final long[] readAtMs = new long[PORTS];
    final long[] supported = new long[PORTS];
    final Quality[] quality = new Quality[PORTS];
    /** By counter id: its buffer, or the shared zeros. Zero in the slots that were not read. */
    final long[][] increases = new long[Counter.COUNT][];
    /** Meaningful only where the counter rose. */
    final double[][] peaks = new double[Counter.COUNT][PORTS];

    final long[][] buffers = new long[Counter.COUNT][PORTS];
    final long[][] peakBits = new long[Counter.COUNT][PORTS];
    final long[] elapsedMs = new long[PORTS];
    final long[] supportedBefore = new long[PORTS];
    final long[] hints = new long[PORTS];
    final long[] work = new long[PORTS];
    final long[][] flagWords = new long[QualityColumn.WORDS][PORTS];
    final AdaptiveColumn.Work adaptive = new AdaptiveColumn.Work();
    final int[] sectionAt = new int[Columns.SECTIONS];
    final BitWriter sections = new BitWriter();
    private final @Nullable BitWriter[] vlRows = new BitWriter[VirtualLanes.LIMIT];

    /** Where a virtual lane's row waits until that of the whole ports takes it in. */
    BitWriter vlRow(int vl) {
        BitWriter out = vlRows[vl];
        if (out == null) {
            out = new BitWriter();
            vlRows[vl] = out;
        }
        return out;
    }

    /**
     * Takes a group's part of a sweep. A port that was last read in a sweep that went unstored counts as read now.
     *
     * @param before the block that brought {@code stored} to where it is, to spot the columns that did not change
     */
    public void take(SweepBlock block, SweepBlock before, int group, GroupState stored) {
        int first = GroupState.firstSlotOf(group);
        long slots = 0;
        for (int slot = 0; slot < PORTS; slot++) {
            readAtMs[slot] = block.readAtMs(first + slot);
            supported[slot] = block.supported(first + slot);
            quality[slot] = block.quality(first + slot);
            if (block.wasRead(first + slot) || readAtMs[slot] > stored.readAtMs[slot]) {
                slots |= 1L << slot;
            }
        }
        read = slots;
        for (int id = 0; id < Counter.COUNT; id++) {
            if (block.column(id) == before.column(id)) {
                increases[id] = GroupState.ZEROS;
            } else {
                subtract(id, block.column(id), first, stored);
            }
        }
    }

    /** Takes the way from what is stored to the end of a step. */
    public void take(GroupState end, Step step, GroupState stored) {
        read = step.read();
        for (int slot = 0; slot < PORTS; slot++) {
            readAtMs[slot] = end.readAtMs[slot];
            supported[slot] = end.supported[slot];
            quality[slot] = step.quality(slot);
        }
        for (int id = 0; id < Counter.COUNT; id++) {
            subtract(id, end.totals(id), 0, stored);
            for (int slot = 0; increases[id] != GroupState.ZEROS && slot < PORTS; slot++) {
                peaks[id][slot] = step.peak(id, slot);
            }
        }
    }

    private void subtract(int id, long[] totals, int first, GroupState stored) {
        long[] before = stored.totals(id);
        if (totals == GroupState.ZEROS && before == GroupState.ZEROS) {
            increases[id] = GroupState.ZEROS;
            return;
        }
        long[] buffer = buffers[id];
        long any = 0;
        for (int slot = 0; slot < PORTS; slot++) {
            buffer[slot] = totals[first + slot] - before[slot];
            any |= buffer[slot];
        }
        for (long rest = ~read; rest != 0; rest &= rest - 1) {
            buffer[Long.numberOfTrailingZeros(rest)] = 0;
        }
        increases[id] = any == 0 ? GroupState.ZEROS : buffer;
    }

    void takeWhole(GroupState state) {
        read = state.known();
        System.arraycopy(state.readAtMs, 0, readAtMs, 0, PORTS);
        System.arraycopy(state.supported, 0, supported, 0, PORTS);
        System.arraycopy(state.quality, 0, quality, 0, PORTS);
        Arrays.setAll(increases, state::totals);
    }

    public long read() {
        return read;
    }

    public void addFlags(int slot, Quality flags) {
        quality[slot] = quality[slot].union(flags);
    }
}
