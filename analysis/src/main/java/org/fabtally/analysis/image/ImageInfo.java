package org.fabtally.analysis.image;

import java.util.BitSet;
import org.fabtally.analysis.Hardware;
import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.model.Port;
import org.fabtally.model.PortState;
import org.fabtally.model.Topology;

/**
 * What an image holds. Only active ports count. A node counts as silent or skipped when all its active ports do.
 *
 * @param downgradedPorts those with fewer lanes than both ends support
 */
public record ImageInfo(
        int adapterPorts,
        int switchNodes,
        int switchPorts,
        int links,
        int noResponseNodes,
        int noResponsePorts,
        int skippedNodes,
        int skippedPorts,
        int unexpectedClearPorts,
        int downgradedPorts) {

    public static ImageInfo of(Image image) {
        Topology topology = image.wiring().topology();
        BitSet all = new BitSet();
        all.set(0, topology.portCount());
        Statuses statuses = new Statuses(image, all);
        int[] portsOfType = new int[NodeType.values().length];
        int[] portsIn = new int[PortStatus.values().length];
        int[] nodesIn = new int[PortStatus.values().length];
        int switches = 0;
        int links = 0;
        int downgraded = 0;
        for (Node node : topology.nodes()) {
            int active = 0;
            int silent = 0;
            int skipped = 0;
            for (int id : topology.portIdsOf(node.guid())) {
                if (topology.port(id).state() == PortState.ACTIVE) {
                    PortStatus status = statuses.of(id);
                    active++;
                    silent += status == PortStatus.NO_RESPONSE ? 1 : 0;
                    skipped += status == PortStatus.SKIPPED ? 1 : 0;
                    portsIn[slot(status)]++;
                    links += topology.peerIdOf(id) > id ? 1 : 0;
                    downgraded += lanesDown(topology, id) > 0 ? 1 : 0;
                }
            }
            portsOfType[slot(node.type())] += active;
            switches += node.isSwitch() && active > 0 ? 1 : 0;
            if (active > 0 && silent + skipped == active) {
                nodesIn[slot(silent > 0 ? PortStatus.NO_RESPONSE : PortStatus.SKIPPED)]++;
            }
        }
        return new ImageInfo(
                portsOfType[slot(NodeType.ADAPTER)],
                switches,
                portsOfType[slot(NodeType.SWITCH)],
                links,
                nodesIn[slot(PortStatus.NO_RESPONSE)],
                portsIn[slot(PortStatus.NO_RESPONSE)],
                nodesIn[slot(PortStatus.SKIPPED)],
                portsIn[slot(PortStatus.SKIPPED)],
                portsIn[slot(PortStatus.UNEXPECTED_CLEAR)],
                downgraded);
    }

    /** How many lanes an active link lacks of the widest that both ends support; NaN when a width is not known. */
    public static double lanesDown(Topology topology, int portId) {
        Port port = topology.port(portId);
        int peerId = topology.peerIdOf(portId);
        if (peerId == Topology.NO_PORT || port.state().isDown() || port.state() == PortState.NOT_SEEN) {
            return 0;
        }
        Port peer = topology.port(peerId);
        if (Hardware.isAggregationNode(topology.node(port.key().guid()))
                || Hardware.isAggregationNode(topology.node(peer.key().guid()))) {
            return 0;
        }
        int widest = Hardware.possibleBetween(port, peer).width();
        return widest == 0 || port.rate().width() == 0
                ? Double.NaN
                : Math.max(0, widest - port.rate().width());
    }

    @SuppressWarnings("EnumOrdinal") // Only an index into arrays that never leave this class.
    private static int slot(Enum<?> constant) {
        return constant.ordinal();
    }
}
