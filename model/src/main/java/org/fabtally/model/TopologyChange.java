package org.fabtally.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Nodes and ports that are new or replace what was known. New ports take the next ids, in the order listed. */
public record TopologyChange(long timeMs, List<Node> nodes, List<Port> ports) {
    /** Lists the two ends of each cable side by side, so that storage can predict one from the other. */
    public static TopologyChange pairingEnds(long timeMs, Collection<Node> nodes, Collection<Port> ports) {
        Map<PortKey, Port> unplaced = new LinkedHashMap<>();
        ports.forEach(port -> unplaced.put(port.key(), port));
        List<Port> ordered = new ArrayList<>(unplaced.size());
        for (Port port : ports) {
            PortKey peer = port.peer();
            if (peer != null && !peer.equals(port.key()) && unplaced.containsKey(port.key())) {
                Port farEnd = unplaced.remove(peer);
                if (farEnd != null) {
                    unplaced.remove(port.key());
                    ordered.add(port);
                    ordered.add(farEnd);
                }
            }
        }
        ordered.addAll(unplaced.values());
        return new TopologyChange(timeMs, List.copyOf(nodes), List.copyOf(ordered));
    }
}
