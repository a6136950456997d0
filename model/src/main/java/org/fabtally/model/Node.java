package org.fabtally.model;

/**
 * What is known of a node at one time.
 *
 * @param portCount port 0 not counted
 * @param description as the node gives it: any host can put any text here
 * @param name the description, trimmed, unless the node-name map overrides it; neither unique nor safe
 * @param seen false once discovery no longer reaches it, which is not the same as down
 */
public record Node(
        long guid,
        NodeType type,
        int portCount,
        String description,
        String name,
        long systemImageGuid,
        int vendorId,
        int deviceId,
        boolean enhancedPort0,
        boolean seen,
        FabricKind fabric) {

    public boolean isSwitch() {
        return type == NodeType.SWITCH;
    }

    public Node withSeen(boolean nowSeen) {
        return new Node(
                guid,
                type,
                portCount,
                description,
                name,
                systemImageGuid,
                vendorId,
                deviceId,
                enhancedPort0,
                nowSeen,
                fabric);
    }
}
