package org.fabtally.agent.collect.discovery;

import org.fabtally.transport.mad.NodeInfo;
import org.jspecify.annotations.Nullable;

/** A node that discovery can reach now. */
final class MapNode {
    final NodeInfo info;

    /** By number. An adapter's port appears when discovery arrives at it. */
    final @Nullable MapPort[] ports;

    /** Null until it has been read. */
    @Nullable
    String description;

    boolean enhancedPort0;

    /** The neighbour's port that the directed route to this switch leaves by. */
    @Nullable
    MapPort via;

    int reachedInPass;
    boolean removed;

    MapNode(NodeInfo info) {
        this.info = info;
        this.ports = new MapPort[info.portCount() + 1];
        for (int number = 0; info.isSwitch() && number < ports.length; number++) {
            port(number).portGuid = info.portGuid();
        }
    }

    long guid() {
        return info.guid();
    }

    boolean isSwitch() {
        return info.isSwitch();
    }

    MapPort port(int number) {
        MapPort port = ports[number];
        if (port == null) {
            port = new MapPort(this, number);
            ports[number] = port;
        }
        return port;
    }

    boolean isSameAs(NodeInfo other) {
        return info.guid() == other.guid() && info.type() == other.type() && info.portCount() == other.portCount();
    }
}
