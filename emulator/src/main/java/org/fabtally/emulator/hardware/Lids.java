package org.fabtally.emulator.hardware;

import java.util.Arrays;
import java.util.BitSet;
import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;

/** Who holds each unicast LID. */
public final class Lids {
    public static final int LAST = 0xBFFF;

    private final @Nullable Endpoint[] holders = new Endpoint[LAST + 1];
    private final BitSet taken = new BitSet();
    private int highest;

    public @Nullable Endpoint holder(int lid) {
        return lid > 0 && lid <= LAST ? holders[lid] : null;
    }

    public int highest() {
        return highest;
    }

    public static boolean isValid(int lid, int lmc) {
        return lid > 0 && lid + (1 << lmc) - 1 <= LAST && lid % (1 << lmc) == 0;
    }

    public boolean isFree(int lid, int lmc) {
        return isValid(lid, lmc) && taken.get(lid, lid + (1 << lmc)).isEmpty();
    }

    public void give(Endpoint endpoint, int lid) {
        int end = lid + (1 << endpoint.lmc);
        endpoint.lid = lid;
        Arrays.fill(holders, lid, end, endpoint);
        taken.set(lid, end);
        highest = Math.max(highest, end - 1);
    }

    public void giveAny(Endpoint endpoint) {
        give(endpoint, findFree(endpoint.lmc));
    }

    public void release(Endpoint endpoint) {
        if (endpoint.lid != 0) {
            int end = endpoint.lid + (1 << endpoint.lmc);
            Arrays.fill(holders, endpoint.lid, end, null);
            taken.clear(endpoint.lid, end);
            endpoint.lid = 0;
        }
    }

    public int reserve() {
        int lid = findFree(0);
        taken.set(lid);
        return lid;
    }

    private int findFree(int lmc) {
        for (int lid = taken.nextClearBit(1); lid <= LAST; lid = taken.nextClearBit(lid + 1)) {
            if (lmc == 0 || isFree(lid, lmc)) {
                return lid;
            }
        }
        throw new FabtallyException(
                "Cannot emulate this fabric: it needs more than the %,d LIDs of a subnet. Use a smaller topology."
                        .formatted(LAST));
    }
}
