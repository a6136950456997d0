package org.fabtally.emulator.blueprint;

import java.util.HashMap;
import java.util.Map;
import org.fabtally.model.NodeType;

/**
 * One node of a blueprint.
 *
 * @param portCount port 0 is not counted
 * @param addresses what is known of the ports that own a LID: port 0 of a switch, any port of another node
 */
public record NodePlan(
        long guid,
        NodeType type,
        String description,
        int portCount,
        boolean enhancedPort0,
        Product product,
        long systemGuid,
        Map<Integer, Address> addresses) {
    public static final int PORTS_MAX = 254;

    /** Nodes of one product are of one kind. */
    public record Product(int vendorId, int deviceId) {
        public static final int MELLANOX = 0x0002C9;

        public static Product usualFor(NodeType type) {
            return new Product(MELLANOX, type == NodeType.ADAPTER ? 0x101B : 0xD2F0);
        }
    }

    /** A GUID or a LID of zero leaves the choice to the emulator. */
    public record Address(long portGuid, int lid, int lmc) {
        public static final Address ANY = new Address(0, 0, 0);
    }

    public NodePlan {
        if (portCount < 1 || portCount > PORTS_MAX) {
            throw new IllegalArgumentException("A node has 1 to " + PORTS_MAX + " ports, not " + portCount);
        }
        addresses = Map.copyOf(addresses);
    }

    public static NodePlan of(NodeType type, long guid, String description, int portCount) {
        return new NodePlan(guid, type, description, portCount, false, Product.usualFor(type), guid, Map.of());
    }

    public NodePlan withEnhancedPort0() {
        return new NodePlan(guid, type, description, portCount, true, product, systemGuid, addresses);
    }

    public NodePlan withProduct(int vendorId, int deviceId) {
        Product other = new Product(vendorId, deviceId);
        return new NodePlan(guid, type, description, portCount, enhancedPort0, other, systemGuid, addresses);
    }

    public NodePlan withLid(int port, int lid, int lmc) {
        Map<Integer, Address> more = new HashMap<>(addresses);
        more.put(port, new Address(address(port).portGuid(), lid, lmc));
        return new NodePlan(guid, type, description, portCount, enhancedPort0, product, systemGuid, more);
    }

    public Address address(int port) {
        return addresses.getOrDefault(port, Address.ANY);
    }

    public long portGuid(int port) {
        long given = address(isSwitch() ? 0 : port).portGuid();
        if (given != 0) {
            return given;
        }
        return isSwitch() ? guid : guid + port;
    }

    public boolean isSwitch() {
        return type == NodeType.SWITCH;
    }
}
