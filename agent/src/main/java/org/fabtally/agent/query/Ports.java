package org.fabtally.agent.query;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.fabtally.analysis.group.Group;
import org.fabtally.model.Guids;
import org.fabtally.model.Node;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;
import org.jspecify.annotations.Nullable;

/** How answers name and order ports. */
public final class Ports {
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    private Ports() {}

    /** In the form that a selector takes: {@code leaf1:7}. */
    public static String label(Topology topology, PortKey port) {
        return topology.nameOf(port.guid()) + ":" + port.number();
    }

    public static @Nullable String peerLabel(Topology topology, int id) {
        PortKey peer = topology.port(id).peer();
        return peer == null ? null : label(topology, peer);
    }

    /** The link's, in bytes: the smaller of its ends'. Absent where it is not known. */
    public static @Nullable Integer mtuOf(Topology topology, int id) {
        int peerId = topology.peerIdOf(id);
        int own = topology.port(id).mtu();
        int far = peerId == Topology.NO_PORT ? 0 : topology.port(peerId).mtu();
        int mtu = own == 0 || far == 0 ? own + far : Math.min(own, far);
        return mtu == 0 ? null : mtu;
    }

    public static @Nullable String guidOf(@Nullable PortKey port) {
        return port == null ? null : Guids.format(port.guid());
    }

    public static @Nullable Integer numberOf(@Nullable PortKey port) {
        return port == null ? null : port.number();
    }

    /** By name as a person counts, so that cn9 comes before cn10; then by GUID. */
    public static List<Node> nodesInOrder(Topology topology, BitSet ports) {
        record Keyed(String key, Node node) {}
        return topology.nodes().stream()
                .filter(node -> Arrays.stream(topology.portIdsOf(node.guid())).anyMatch(ports::get))
                .map(node -> new Keyed(sortKey(node.name()), node))
                .sorted(Comparator.comparing(Keyed::key)
                        .thenComparing(keyed -> keyed.node.guid(), Long::compareUnsigned))
                .map(Keyed::node)
                .toList();
    }

    /** Those of the ports that the topology has, by node and then by number. */
    public static int[] inOrder(Topology topology, BitSet ports) {
        return nodesInOrder(topology, ports).stream()
                .flatMapToInt(node -> Arrays.stream(topology.portIdsOf(node.guid())))
                .filter(ports::get)
                .toArray();
    }

    /** By kind, with the built-in ones as they are given and the others by name. */
    public static List<Group> groupsInOrder(List<Group> groups) {
        return groups.stream()
                .sorted(Comparator.comparing(Group::kind)
                        .thenComparing(group -> group.kind() == Group.Kind.USER || group.kind() == Group.Kind.UPLINKS
                                ? sortKey(group.name())
                                : ""))
                .toList();
    }

    private static String sortKey(String name) {
        return DIGITS.matcher(name.toLowerCase(Locale.ROOT))
                .replaceAll(digits -> "0".repeat(Math.max(0, 10 - digits.group().length())) + digits.group());
    }
}
