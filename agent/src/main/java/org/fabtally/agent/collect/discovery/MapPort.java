package org.fabtally.agent.collect.discovery;

import java.util.List;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.transport.mad.PortInfo;
import org.jspecify.annotations.Nullable;

/** What discovery last saw of a port. */
final class MapPort {
    final MapNode node;
    final PortKey key;
    long portGuid;
    List<Integer> pkeys = List.of();

    /** Null when it could not be read. */
    @Nullable
    PortInfo info;

    /** Set only while SMPs are known to cross the cable. */
    @Nullable
    MapPort peer;

    MapPort(MapNode node, int number) {
        this.node = node;
        this.key = new PortKey(node.guid(), number);
    }

    PortState state() {
        return info == null ? PortState.UNKNOWN : info.state();
    }

    boolean holdsLid() {
        return !node.isSwitch() || key.number() == 0;
    }
}
