package org.fabtally.agent.collect.discovery;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.fabtally.agent.collect.settings.NodeNames;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.transport.mad.NodeInfo;
import org.fabtally.transport.mad.PortInfo;
import org.jspecify.annotations.Nullable;

/** Lays what discovery sees now over the recorded topology, which keeps what can no longer be seen. */
public final class TopologyMerge {
    private final FabricMap map;
    private final Topology before;
    private final NodeNames names;
    private final List<Node> nodes = new ArrayList<>();
    private final List<Port> ports = new ArrayList<>();
    private final Map<LinkRate, LinkRate> rates = new HashMap<>();

    private TopologyMerge(FabricMap map, Topology before, NodeNames names) {
        this.map = map;
        this.before = before;
        this.names = names;
    }

    /**
     * Takes the map's changes; null when none of them matters.
     *
     * @param whole whether the map is new, so that recorded nodes missing from it are gone too
     */
    public static @Nullable TopologyChange take(
            FabricMap map, Topology before, NodeNames names, boolean whole, long timeMs) {
        Set<Long> changed = map.takeChanged();
        if (whole) {
            before.nodes().forEach(node -> changed.add(node.guid()));
        }
        TopologyMerge merge = new TopologyMerge(map, before, names);
        changed.forEach(merge::mergeNode);
        return merge.nodes.isEmpty() && merge.ports.isEmpty()
                ? null
                : TopologyChange.pairingEnds(timeMs, merge.nodes, merge.ports);
    }

    /**
     * Whether the map can be of the recorded fabric. One adapter may have a port in each of two fabrics, so the local
     * node counts only where there is no other.
     */
    public static boolean isSameFabric(FabricMap map, Topology recorded, long localPortGuid) {
        boolean alone = map.nodes().size() == 1 || recorded.nodes().size() == 1;
        return recorded.nodes().isEmpty()
                || map.nodes().stream()
                        .filter(node -> alone || node.isSwitch() || node.info.portGuid() != localPortGuid)
                        .anyMatch(node -> recorded.node(node.guid()) != null);
    }

    private void mergeNode(long guid) {
        MapNode seen = map.node(guid);
        Node old = before.node(guid);
        Node now = seen != null ? describe(seen, old) : old == null ? null : old.withSeen(false);
        if (now != null && !now.equals(old)) {
            nodes.add(now);
        }
        for (int id : before.portIdsOf(guid)) {
            Port port = before.port(id);
            if (map.port(port.key()) == null && port.state() != PortState.NOT_SEEN) {
                ports.add(port.withState(PortState.NOT_SEEN));
            }
        }
        if (seen != null) {
            for (MapPort port : seen.ports) {
                if (port != null) {
                    mergePort(port);
                }
            }
        }
    }

    private Node describe(MapNode seen, @Nullable Node old) {
        NodeInfo info = seen.info;
        String description = seen.description != null ? seen.description : old == null ? "" : old.description();
        String name = names.nameOf(info.guid(), description);
        return new Node(
                info.guid(),
                info.type(),
                info.portCount(),
                description,
                name,
                info.systemImageGuid(),
                info.vendorId(),
                info.deviceId(),
                seen.enhancedPort0,
                true,
                info.fabric());
    }

    private void mergePort(MapPort seen) {
        int id = before.idOf(seen.key);
        Port old = id == Topology.NO_PORT ? null : before.port(id);
        if (seen.key.number() == 0 && !seen.node.enhancedPort0 && old == null) {
            return;
        }
        PortInfo holder = seen.node.isSwitch() ? seen.node.port(0).info : seen.info;
        PortInfo info = seen.info;
        PortKey peer = seen.peer != null ? seen.peer.key : old == null ? null : old.peer();
        // A port that is down still reports a width and a speed, which mean nothing.
        LinkRate lastRate = old == null ? LinkRate.UNKNOWN : old.rate();
        LinkRate lastSupported = old == null ? LinkRate.UNKNOWN : old.supported();
        Port now = new Port(
                seen.key,
                seen.portGuid,
                holder == null ? 0 : holder.lid(),
                holder == null ? 0 : holder.lmc(),
                seen.state(),
                peer,
                info != null && info.state().isLinkUp() ? shared(info.rate()) : lastRate,
                info != null ? shared(info.supported()) : lastSupported,
                seen.pkeys.isEmpty() && old != null ? old.pkeys() : seen.pkeys,
                info != null && info.state().isLinkUp() ? info.mtu() : old == null ? 0 : old.mtu(),
                holder != null && holder.hasSubnetManager());
        if (!now.equals(old)) {
            ports.add(now);
        }
    }

    private LinkRate shared(LinkRate rate) {
        return rates.computeIfAbsent(rate, first -> first);
    }
}
