package org.fabtally.emulator.hardware;

import java.util.Arrays;
import org.fabtally.model.Counter;

/**
 * Deals a port's counts out to its VLs in turn, by weight, so that no VL's count ever falls and all add up to the
 * port's. Only a port whose weights were set, or that was given a count on one VL, needs an instance.
 */
public final class VirtualLanes {
    /** VLs 0 to 7 and 15. */
    public static final int MASK = 0x80FF;

    private static final int VLS = 16;

    /** Running sums of the weights: a VL takes the turns from its own entry up to the next. */
    private static final int[] USUAL_TURNS = turns(3, 1);

    private int[] turns = USUAL_TURNS;

    /** By counter id: how much of the port's count is in {@link #dealt} already. */
    private final long[] settled = new long[Counter.COUNT];

    private final long[][] dealt = new long[VLS][Counter.COUNT];
    private final long[][] zero = new long[VLS][Counter.COUNT];

    /** @param portZero the port's true counts at their last clear */
    public VirtualLanes(long[] portZero) {
        for (int id = 0; id < portZero.length; id++) {
            clearAt(id, portZero[id]);
        }
    }

    /** What a VL's register holds, given the port's true count now and at its last clear. */
    public static long shown(HardwarePort port, int vl, int id, long portCount, long portZero) {
        VirtualLanes own = port.omniPath == null ? null : port.omniPath.lanes;
        return own == null
                ? share(USUAL_TURNS, vl, portCount) - share(USUAL_TURNS, vl, portZero)
                : own.count(vl, id, portCount) - own.zero[vl][id];
    }

    public static void check(int vl) {
        if (vl < 0 || vl >= VLS || (MASK >>> vl & 1) == 0) {
            throw new IllegalArgumentException("There are VLs 0 to 7 and 15, but no " + vl);
        }
    }

    public long count(int vl, int id, long portCount) {
        return dealt[vl][id] + share(turns, vl, portCount - settled[id]);
    }

    public void setWeights(int[] weights, long[] portCounts) {
        int[] newTurns = turns(weights);
        for (int id = 0; id < Counter.COUNT; id++) {
            for (int vl = 0; vl < VLS; vl++) {
                dealt[vl][id] = count(vl, id, portCounts[id]);
            }
            settled[id] = portCounts[id];
        }
        turns = newTurns;
    }

    /** The port's own count must rise by as much. */
    public void add(int vl, int id, long amount) {
        dealt[vl][id] += amount;
        settled[id] += amount;
    }

    void clearAt(int id, long portCount) {
        for (int vl = 0; vl < VLS; vl++) {
            zero[vl][id] = count(vl, id, portCount);
        }
    }

    private static long share(int[] turns, int vl, long count) {
        int weight = turns[vl + 1] - turns[vl];
        if (weight == 0 || count == 0) {
            return 0;
        }
        long rounds = Long.divideUnsigned(count, turns[VLS]);
        long rest = count - rounds * turns[VLS];
        return rounds * weight + Math.max(0, Math.min(weight, rest - turns[vl]));
    }

    /** The ninth weight is VL 15's. */
    private static int[] turns(int... weights) {
        if (weights.length > Integer.bitCount(MASK)
                || Arrays.stream(weights).anyMatch(weight -> weight < 0 || weight > 1_000_000)
                || Arrays.stream(weights).sum() == 0) {
            throw new IllegalArgumentException("Not weights for up to nine VLs: " + Arrays.toString(weights));
        }
        int[] turns = new int[VLS + 1];
        for (int vl = 0, next = 0; vl < VLS; vl++) {
            boolean given = (MASK >>> vl & 1) != 0 && next < weights.length;
            turns[vl + 1] = turns[vl] + (given ? weights[next++] : 0);
        }
        return turns;
    }
}
