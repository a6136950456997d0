package org.fabtally.agent.select;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.fabtally.model.FabricKind;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Speed;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;

/**
 * The lines are a selector, the description of one host, and the members of a site's group. A selector gives some
 * ports or a printable refusal, and a glob matches what a table of all its prefixes says it does.
 */
public final class SelectorFuzz implements FuzzTarget {
    private static final long LEAF = 0x0002_c903_0000_0a01L;

    @Override
    public void accept(byte[] input) {
        List<String> lines = List.of((new Input(input).text() + "\n\n").split("\n", 3));
        String selector = lines.get(0);
        String description = lines.get(1).substring(0, Math.min(64, lines.get(1).length()));
        Topology topology = fabric(List.of("cn001 mlx5_0", "cn002.site HCA-1", "a".repeat(64), description));
        Map<String, List<String>> groups = new LinkedHashMap<>();
        groups.put("site", lines.get(2).lines().filter(line -> !line.isEmpty()).toList());
        groups.put("outer", List.of("group:site", "cn001"));
        try {
            Selection selection = Selectors.in(topology, () -> groups).select(List.of(selector));
            assertThat(selection.ports().length()).isBetween(1, topology.portCount());
        } catch (FabtallyException e) {
            assertThat(e.getMessage().chars()).noneMatch(Character::isISOControl);
            assertThat(e.getMessage()).hasSizeLessThan(3000);
        }
        checkGlob(selector, new NameIndex(topology.nodes()));
    }

    private static void checkGlob(String glob, NameIndex index) {
        Set<Long> expected = index.names().stream()
                .filter(name -> matches(glob.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT)))
                .flatMap(name -> index.named(name).stream())
                .collect(Collectors.toSet());
        assertThat(index.matching(glob)).isEqualTo(expected);
    }

    private static boolean matches(String glob, String name) {
        boolean[] reached = new boolean[name.length() + 1];
        reached[0] = true;
        for (int at = 0; at < glob.length(); at++) {
            char sign = glob.charAt(at);
            boolean[] next = new boolean[reached.length];
            next[0] = sign == '*' && reached[0];
            for (int end = 1; end < next.length; end++) {
                next[end] = sign == '*'
                        ? reached[end] || next[end - 1]
                        : reached[end - 1] && (sign == '?' || sign == name.charAt(end - 1));
            }
            reached = next;
        }
        return reached[name.length()];
    }

    private static Topology fabric(List<String> hosts) {
        List<Node> nodes = new ArrayList<>(List.of(node(LEAF, NodeType.SWITCH, "MF0;leaf1:MQM8700/U1")));
        List<Port> ports = new ArrayList<>();
        for (int number = 1; number <= hosts.size(); number++) {
            nodes.add(node(LEAF + number, NodeType.ADAPTER, hosts.get(number - 1)));
            PortKey host = new PortKey(LEAF + number, 1);
            ports.add(port(host, 1 + number, new PortKey(LEAF, number)));
            ports.add(port(new PortKey(LEAF, number), 1, host));
        }
        return Topology.EMPTY.apply(new TopologyChange(0, nodes, ports));
    }

    private static Node node(long guid, NodeType type, String name) {
        return new Node(guid, type, 8, name, name, guid, 0, 0, false, true, FabricKind.INFINIBAND);
    }

    private static Port port(PortKey key, int lid, PortKey peer) {
        LinkRate rate = new LinkRate(4, Speed.EDR);
        return new Port(key, key.guid() + 16, lid, 0, PortState.ACTIVE, peer, rate, rate, List.of(0xFFFF), 4096, false);
    }

    @Override
    public List<byte[]> seeds() {
        return Input.seeds(
                "cn[001-002]:1",
                "leaf1:3,cn00?",
                "lid:2,pkey:0x7fff,system:0x0002c90300000a01",
                "0x0002c90300000a12:1",
                "group:outer\nx\ncn*\ngroup:uplinks/leaf1\ngroup:partition/0x7fff",
                "group:site\nx\ngroup:outer",
                "description:cn[1-20]*:[1-2]\ncn7-a",
                "description:" + "*a".repeat(100) + "b",
                "*a".repeat(100) + "b",
                "r[1-2]:x\nr[1-2]:x");
    }

    @Override
    public int shortRuns() {
        return 600;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.select");
    }

    /** A list of the most hosts, looked up in the range and then today. */
    @Override
    public long allocationBytesMax() {
        return 400 << 20;
    }
}
