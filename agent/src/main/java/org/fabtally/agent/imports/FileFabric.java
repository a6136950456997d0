package org.fabtally.agent.imports;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.fabtally.agent.text.Spelling;
import org.fabtally.model.FabricKind;
import org.fabtally.model.Guids;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.TopologyChange;
import org.jspecify.annotations.Nullable;

/** The fabric that a file's rows describe, and how it changes from one sweep to the next. */
final class FileFabric {
    /** Four times the ports of the largest subnet. It bounds the memory that a wrong file can take. */
    static final int PORTS_MAX = 1 << 20;

    private final Map<Long, FileNode> nodes = new HashMap<>();
    private final Map<PortKey, FilePort> ports = new HashMap<>();
    private final List<FilePort> portsById = new ArrayList<>();
    private final Set<FilePort> portsWithoutId = new LinkedHashSet<>();
    private final Set<FilePort> changedPorts = new LinkedHashSet<>();
    private final Set<FileNode> changedNodes = new LinkedHashSet<>();

    FilePort port(PortKey key) {
        FilePort port = ports.get(key);
        if (port == null) {
            if (ports.size() == PORTS_MAX) {
                throw new Refusal("the file names more ports than the limit of %,d. Import one fabric at a time."
                        .formatted(PORTS_MAX));
            }
            port = new FilePort(key, nodes.computeIfAbsent(key.guid(), FileNode::new));
            port.node.addPort(key.number());
            ports.put(key, port);
            portsWithoutId.add(port);
            changedPorts.add(port);
            changedNodes.add(port.node);
        }
        return port;
    }

    /** A neighbour with no rows of its own is added too, so that the cable has both of its ends. */
    void cable(FilePort port, @Nullable PortKey peer) {
        if (port.row == 0 || !Objects.equals(port.peer, peer)) {
            port.peer = peer;
            changedPorts.add(port);
            FilePort farEnd = peer == null ? port : port(peer);
            if (farEnd != port && farEnd.row == 0) {
                farEnd.peer = port.key;
                changedPorts.add(farEnd);
            }
        }
    }

    /** Gives the port's node the name in its row. Within a sweep, an empty cell yields to the node's other rows. */
    void name(FilePort port) {
        FileNode node = port.node;
        if (!port.name.equals(node.name)) {
            if (node.namedInSweep == port.sweepId && !node.name.isEmpty()) {
                if (port.name.isEmpty()) {
                    return;
                }
                throw new Refusal("node %s is %s here, but %s in row %d, at the same time. Give it one name."
                        .formatted(
                                Guids.format(node.guid),
                                Spelling.quote(port.name),
                                Spelling.quote(node.name),
                                node.namedInRow));
            }
            node.name = port.name;
            changedNodes.add(node);
        }
        // The same object compares at once next time.
        port.name = node.name;
        node.namedInSweep = port.sweepId;
        node.namedInRow = port.row;
    }

    /** What changed since the last call. New ports get their ids here. */
    List<TopologyChange> takeChanges(long timeMs, FabricKind kind) {
        if (changedNodes.isEmpty() && changedPorts.isEmpty()) {
            return List.of();
        }
        TopologyChange change = TopologyChange.pairingEnds(
                timeMs,
                changedNodes.stream().map(node -> node.toNode(kind)).toList(),
                changedPorts.stream().map(FileFabric::toPort).toList());
        for (Port listed : change.ports()) {
            FilePort port = port(listed.key());
            if (portsWithoutId.remove(port)) {
                portsById.add(port);
            }
        }
        changedNodes.clear();
        changedPorts.clear();
        return List.of(change);
    }

    List<FilePort> portsById() {
        return portsById;
    }

    private static Port toPort(FilePort port) {
        PortState state = port.row == 0 ? PortState.UNKNOWN : PortState.ACTIVE;
        return new Port(port.key, 0, 0, 0, state, port.peer, LinkRate.UNKNOWN, LinkRate.UNKNOWN, List.of(), 0, false);
    }
}
