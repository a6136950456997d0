package org.fabtally.agent.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.analysis.SwitchTiers;
import org.fabtally.model.FabricKind;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.junit.jupiter.api.Test;

class SwitchTiersTest {
    private final Map<Long, Node> nodes = new LinkedHashMap<>();
    private final List<Port> ports = new ArrayList<>();
    private long nextHost = 1000;

    @Test
    void aStrayHostMakesNeitherAMiddleSwitchNorACoreALeaf() {
        for (int pod = 10; pod <= 20; pod += 10) {
            for (int middle = 5; middle <= 6; middle++) {
                join(pod + middle, pod + 1, pod + 2, 30 + middle);
            }
            hosts(pod + 1, 4);
            hosts(pod + 2, pod == 10 ? 4 : 1);
        }
        hosts(15, 1);
        SwitchTiers tiers = tiers();

        assertThat(tiersOf(tiers, 11, 12, 21, 22, 15, 16, 25, 26, 35, 36))
                .containsExactly(1, 1, 1, 1, 2, 2, 2, 2, 3, 3);
        assertThat(tiers.tierOf(1000)).isZero();
        assertThat(tiers.highest()).isEqualTo(3);
        assertThat(tiers.uplinksOf(11).cardinality()).isEqualTo(2);
        assertThat(tiers.uplinksOf(15).cardinality()).isZero();

        hosts(36, 1);
        assertThat(tiers().tierOf(36)).isEqualTo(3);
    }

    @Test
    void spinesWithStorageStaySpinesAndALeafWithoutHostsStaysALeaf() {
        for (long spine = 8; spine <= 9; spine++) {
            join(spine, 1, 2, 3, 4);
            hosts(spine, 2);
        }
        hosts(1, 6);
        hosts(2, 6);
        hosts(3, 1);
        assertThat(tiersOf(tiers(), 1, 2, 3, 4, 8, 9)).containsExactly(1, 1, 1, 1, 2, 2);
    }

    @Test
    void everySwitchOfARingIsALeafHoweverFewHostsItHas() {
        for (int i = 1; i <= 5; i++) {
            join(i, i % 5 + 1);
            hosts(i, i == 3 ? 1 : 6);
        }
        assertThat(tiers().highest()).isEqualTo(1);
    }

    private static List<Integer> tiersOf(SwitchTiers tiers, long... guids) {
        return Arrays.stream(guids).mapToObj(tiers::tierOf).toList();
    }

    private SwitchTiers tiers() {
        return SwitchTiers.of(Topology.EMPTY.apply(new TopologyChange(0, List.copyOf(nodes.values()), ports)));
    }

    private void hosts(long leaf, int count) {
        for (int i = 0; i < count; i++) {
            join(leaf, nextHost++);
        }
    }

    private void join(long one, long... others) {
        for (long other : others) {
            PortKey here = nextPort(one);
            PortKey there = nextPort(other);
            ports.add(portAt(here, there));
            ports.add(portAt(there, here));
        }
    }

    private static Port portAt(PortKey key, PortKey peer) {
        return new Port(key, 0, 0, 0, PortState.ACTIVE, peer, LinkRate.UNKNOWN, LinkRate.UNKNOWN, List.of(), 0, false);
    }

    private PortKey nextPort(long guid) {
        NodeType type = guid < 1000 ? NodeType.SWITCH : NodeType.ADAPTER;
        nodes.putIfAbsent(guid, new Node(guid, type, 36, "", "", guid, 0, 0, false, true, FabricKind.INFINIBAND));
        return new PortKey(
                guid,
                1
                        + (int) ports.stream()
                                .filter(port -> port.key().guid() == guid)
                                .count());
    }
}
