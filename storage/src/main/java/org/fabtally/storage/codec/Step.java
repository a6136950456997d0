package org.fabtally.storage.codec;

import java.util.Arrays;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;

/** Gathers consecutive rows of one group: who was read, the union of their flags, and their peaks. */
public final class Step {
    private final GroupState before = new GroupState();
    private final Quality[] quality = new Quality[GroupState.PORTS];
    private final double[][] peaks = new double[Counter.COUNT][GroupState.PORTS];
    private long peakedCounters;
    private long flagged;
    private long read;
    private boolean begun;

    public void clear() {
        begun = false;
        read = 0;
        flagged = 0;
        peakedCounters = 0;
    }

    /** Decodes a row and adds it. */
    public void add(ChunkDecoder decoder, long timeMs, Row row) {
        GroupState state = decoder.state();
        if (!begun) {
            before.copyFrom(state);
            begun = true;
        }
        decoder.next(timeMs, row);
        read |= state.read;
        if (state.quality != GroupState.ALL_CLEAN) {
            for (long rest = state.read; rest != 0; rest &= rest - 1) {
                int slot = Long.numberOfTrailingZeros(rest);
                flag(slot, state.quality[slot]);
            }
        }
        for (long rest = decoder.peakCounters(); rest != 0; rest &= rest - 1) {
            int id = Long.numberOfTrailingZeros(rest);
            if (row.increases[id] != GroupState.ZEROS) {
                raisePeaks(id, row.peaks[id]);
            }
        }
    }

    private void raisePeaks(int id, double[] rates) {
        double[] highest = peaks[id];
        if ((peakedCounters >>> id & 1) == 0) {
            peakedCounters |= 1L << id;
            Arrays.fill(highest, 0);
        }
        for (int slot = 0; slot < GroupState.PORTS; slot++) {
            highest[slot] = Math.max(highest[slot], rates[slot]);
        }
    }

    public void flag(int slot, Quality flags) {
        if (!flags.isClean()) {
            quality[slot] = (flagged >>> slot & 1) == 0 ? flags : quality[slot].union(flags);
            flagged |= 1L << slot;
        }
    }

    /** The state ahead of the first row. */
    public GroupState before() {
        return before;
    }

    public long read() {
        return read;
    }

    public Quality quality(int slot) {
        return (flagged >>> slot & 1) == 0 ? Quality.CLEAN : quality[slot];
    }

    public double peak(int counterId, int slot) {
        return (peakedCounters >>> counterId & 1) == 0 ? 0 : peaks[counterId][slot];
    }
}
