package org.fabtally.transport.umad;

import java.util.List;
import org.fabtally.model.Guids;

/**
 * One of this host's RDMA ports, as sysfs shows it.
 *
 * @param state 1 down, 2 initializing, 3 armed, 4 active, 5 active with errors deferred
 * @param linkLayer {@code InfiniBand}, which Omni-Path says too; {@code IB} if sysfs does not say; or {@code Ethernet}
 */
record HostPort(
        String device,
        int number,
        long guid,
        int state,
        String linkLayer,
        int capabilityMask,
        long gidPrefix,
        int lid,
        int smLid,
        int smSl,
        List<Integer> pkeys) {
    static final int DOWN = 1;
    static final int INITIALIZING = 2;
    static final int ACTIVE = 4;
    static final int SM_DISABLED = 1 << 10;

    /** True of Omni-Path too. */
    boolean isInfiniBand() {
        return linkLayer.equals("InfiniBand") || linkLayer.equals("IB");
    }

    /** Only a MAD tells the two apart for sure. */
    boolean looksLikeOmniPath() {
        return device.matches("(hfi|opa).*");
    }

    /** Enough for directed routes, which need no subnet manager. Port 0 is inside a switch, and has no cable. */
    boolean isLinkUp() {
        return state >= INITIALIZING || number == 0;
    }

    boolean isActive() {
        return state >= ACTIVE;
    }

    /** Whether this port sends the SMPs of a multi-plane adapter's port, which cannot send its own. */
    boolean isSmiOf(HostPort parent) {
        return guid != 0 && guid == parent.guid && parent.isSmDisabled() && !isSmDisabled();
    }

    /** A device's name can change when its driver reloads, so it counts only where there is no GUID. */
    boolean isSameAs(HostPort earlier) {
        return guid == earlier.guid && (guid != 0 || name().equals(earlier.name()));
    }

    String name() {
        return device + " port " + number;
    }

    String summary() {
        String kind = !isInfiniBand() ? linkLayer : looksLikeOmniPath() ? "Omni-Path" : "InfiniBand";
        String status = isActive() ? "active" : isLinkUp() ? "link up, not yet active" : "down";
        return "%s (%s, %s, GUID %s)".formatted(name(), kind, status, Guids.format(guid));
    }

    private boolean isSmDisabled() {
        return (capabilityMask & SM_DISABLED) != 0;
    }
}
