package org.fabtally.emulator.hardware;

import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;
import org.fabtally.emulator.Redirect;
import org.jspecify.annotations.Nullable;

/** Which performance agents redirect, and the extra addresses at which they listen. */
public final class Redirections {
    /** A GID names a spare LID by a GUID made from this. */
    private static final long SPARE_GUID_BASE = 0x02FA_B7A1_0000_0000L;

    /** Each hop sends the asker to the next. The last one serves, or in a loop sends it back to the first. */
    public record Chain(List<Redirect> hops, boolean loops) {}

    private final Long2ObjectHashMap<Endpoint> listeners = new Long2ObjectHashMap<>();
    private final Lids lids;

    Redirections(Lids lids) {
        this.lids = lids;
    }

    public void set(Endpoint owner, List<Redirect> hops, boolean loops) {
        Chain old = owner.redirection;
        if (old != null) {
            old.hops().forEach(hop -> listeners.remove(key(hop.lid(), hop.qp()), owner));
        }
        owner.redirection = hops.isEmpty() ? null : new Chain(hops, loops);
        for (Redirect hop : hops) {
            Endpoint holder = lids.holder(hop.lid());
            if (hop.lid() > 0 && holder != owner) {
                if (holder != null && hop.qp() == 1) {
                    throw new IllegalArgumentException("QP 1 of LID " + hop.lid() + " is another port's agent");
                }
                listeners.put(key(hop.lid(), hop.qp()), owner);
            }
        }
    }

    public @Nullable Endpoint listener(int lid, int qp) {
        return listeners.isEmpty() ? null : listeners.get(key(lid, qp));
    }

    public long guidOf(int lid) {
        Endpoint holder = lids.holder(lid);
        return holder != null ? holder.port.portGuid() : SPARE_GUID_BASE + lid;
    }

    /** Zero unless the GUID stands for a spare LID. */
    public static int spareLidOf(long guid) {
        return (guid & ~0xFFFFL) == SPARE_GUID_BASE ? (int) (guid & 0xFFFF) : 0;
    }

    private static long key(int lid, int qp) {
        return (long) lid << Integer.SIZE | qp;
    }
}
