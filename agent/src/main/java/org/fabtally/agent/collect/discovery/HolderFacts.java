package org.fabtally.agent.collect.discovery;

import java.util.List;
import org.fabtally.model.PortState;
import org.fabtally.transport.mad.PortInfo;
import org.jspecify.annotations.Nullable;

/** What is read of a port that holds a LID, and of its node. A part that could not be read leaves the map as it was. */
record HolderFacts(
        @Nullable String description,
        @Nullable PortInfo info,
        @Nullable Boolean enhancedPort0,
        @Nullable List<Integer> pkeys) {

    void storeIn(FabricMap map, MapPort holder) {
        if (holder.node.removed) {
            return;
        }
        if (description != null) {
            map.setDescription(holder.node, description);
        }
        if (info != null) {
            map.setInfo(holder, info);
        }
        if (enhancedPort0 != null) {
            map.setEnhancedPort0(holder.node, enhancedPort0);
        }
        if (pkeys != null) {
            map.setPkeys(holder, pkeys);
        }
    }

    /** False while there is reason to look again soon: a part is missing, or the SM has yet to set the port up. */
    boolean isSettled(boolean onSwitch) {
        return description != null
                && info != null
                && info.lid() != 0
                && (onSwitch ? enhancedPort0 != null : info.state() == PortState.ACTIVE);
    }
}
