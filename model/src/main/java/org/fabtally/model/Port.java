package org.fabtally.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a port at one time.
 *
 * @param portGuid on a switch, that of port 0
 * @param lid on a switch, that of port 0; zero when none is assigned
 * @param peer the far end of the cable; a port that is down or not seen keeps its last one
 * @param rate the active rate, with the lanes that this end sends on; a port that is down or not seen keeps its last one
 * @param supported the widest width and the fastest speed that this end supports
 * @param pkeys an end port's partition keys, with their membership bit
 * @param mtu in bytes; zero when it is not known
 * @param hasSm whether a subnet manager runs here, master or standby; on a switch, at port 0
 */
public record Port(
        PortKey key,
        long portGuid,
        int lid,
        int lmc,
        PortState state,
        @Nullable PortKey peer,
        LinkRate rate,
        LinkRate supported,
        List<Integer> pkeys,
        int mtu,
        boolean hasSm) {

    public Port withState(PortState newState) {
        return new Port(key, portGuid, lid, lmc, newState, peer, rate, supported, pkeys, mtu, hasSm);
    }
}
