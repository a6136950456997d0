package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.cli.Scenario.HDR;
import static org.fabtally.agent.cli.Scenario.port;
import static org.fabtally.agent.cli.Scenario.timeOf;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fabtally.model.LinkRate;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Speed;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopologyComparisonTest {
    private static final long LEAF = 0x100;
    private static final long SPINE = 0x110;
    private static final PortKey CN1 = port(0x210, 1);
    private static final PortKey CN2 = port(0x220, 1);
    private static final LinkRate ONE_LANE = new LinkRate(1, Speed.HDR);

    private Scenario scenario;

    @BeforeEach
    void cable(@TempDir Path directory) {
        scenario = new Scenario(directory)
                .node(LEAF, NodeType.SWITCH, "leaf")
                .node(SPINE, NodeType.SWITCH, "spine")
                .node(CN1.guid(), NodeType.ADAPTER, "cn1")
                .node(CN2.guid(), NodeType.ADAPTER, "cn2")
                .cable(port(LEAF, 1), CN1, HDR)
                .cable(port(LEAF, 2), CN2, HDR)
                .cable(port(LEAF, 30), port(SPINE, 1), HDR)
                .cable(port(LEAF, 31), port(SPINE, 2), HDR)
                .sweep();
    }

    @Test
    void twoSwappedCablesAreRecabledAndNeitherLostNorAdded() {
        scenario.cable(port(LEAF, 1), CN2, HDR)
                .cable(port(LEAF, 2), CN1, ONE_LANE)
                .sweep()
                .stop();

        assertThat(changes())
                .containsExactly(
                        "slowed cable cn1 1 leaf 2 leaf 1",
                        "recabled cable cn2 1 leaf 1 leaf 2",
                        "recabled cable cn1 1 leaf 2 leaf 1");
        assertThat(scenario.askOverAll("topology").text())
                .contains("UTC: 1 slowed, 2 recabled.")
                .containsPattern("slowed +cable of cn1:1 .* to leaf:1, 4x HDR +to leaf:2, 1x HDR");
    }

    @Test
    void aCableThatMadeRoomForAnotherIsLost() {
        scenario.cable(port(LEAF, 30), CN1, HDR)
                .set(port(LEAF, 1), PortState.DOWN, CN1, HDR)
                .set(port(SPINE, 1), PortState.DOWN, port(LEAF, 30), HDR)
                .sweep()
                .stop();

        assertThat(changes()).containsExactly("lost cable leaf 30 - - spine 1", "recabled cable cn1 1 leaf 30 leaf 1");
    }

    @Test
    void newNodesAndNamesShowAndASelectorNarrowsThem() {
        scenario.node(0x230, NodeType.ADAPTER, "=cn3\u001b")
                .cable(port(LEAF, 3), port(0x230, 1), HDR)
                .node(CN2.guid(), NodeType.ADAPTER, "gpu2")
                .sweep()
                .stop();

        assertThat(changes())
                .containsExactly(
                        "added adapter =cn3\u001b - - - - -",
                        "added cable leaf 3 =cn3\u001b 1 - -",
                        "renamed adapter gpu2 - - - - -");
        assertThat(scenario.askOverAll("topology", "cn2", "--format=csv")
                        .text()
                        .lines()
                        .skip(1))
                .containsExactly("renamed,adapter,0x0000000000000220,,gpu2,,,,,,,,,,,cn2,");
        assertThat(scenario.askOverAll("topology", "--format=csv").text()).contains("'=cn3\\x1b");
    }

    @Test
    void whatChangedBackIsNoDifferenceAndNeitherIsTheFirstDiscovery() {
        scenario.set(port(LEAF, 30), PortState.DISABLED, port(SPINE, 1), HDR).sweep();
        scenario.cable(port(LEAF, 30), port(SPINE, 1), HDR).sweep().stop();

        assertThat(scenario.ask("topology", "--from", timeOf(0), "--to", timeOf(1))
                        .text())
                .containsPattern("lost +cable of leaf:30 .* disabled");
        Outcome sinceBefore = scenario.ask("topology", "--from", "2020-01-01");
        assertThat(sinceBefore.text()).contains("no difference");
        assertThat(sinceBefore.err()).contains("the first stored one");
        assertThat(scenario.ask("topology", "--to", "2020-01-01").err()).contains("No topology was known");
        assertThat(scenario.askOverAll("topology", "--at", "now").status()).isEqualTo(2);
    }

    @Test
    void aLinkThatCameBackButWasNeverMadeActiveIsLost() {
        scenario.set(port(LEAF, 30), PortState.INITIALIZING, port(SPINE, 1), HDR)
                .set(port(SPINE, 1), PortState.INITIALIZING, port(LEAF, 30), HDR)
                .sweep();
        scenario.cable(port(LEAF, 30), port(SPINE, 1), HDR).sweep().stop();

        assertThat(scenario.ask("topology", "--from", timeOf(0), "--to", timeOf(1))
                        .text())
                .containsPattern("lost +cable of leaf:30 .* initializing");
        assertThat(scenario.ask("topology", "--from", timeOf(1), "--to", timeOf(2))
                        .text())
                .containsPattern("added +cable of leaf:30 .* initializing +to spine:1");
    }

    @Test
    void theTimeAfterTheLastSweepIsNotCalledUnchanged() {
        scenario.sweep().stop();

        Outcome untilLater = scenario.ask("topology", "--from", timeOf(0), "--to", timeOf(1000));

        assertThat(untilLater.text()).contains("to 2026-03-01 12:00:10 UTC: no difference");
        assertThat(untilLater.err()).contains("the last stored topology");
        assertThat(scenario.ask("topology", "--from", timeOf(500), "--to", timeOf(1000))
                        .err())
                .contains("Nothing was recorded after");
    }

    private List<String> changes() {
        List<String> changes = new ArrayList<>();
        for (var change :
                scenario.askOverAll("topology", "--format=json").json().get("changes")) {
            changes.add(Stream.of(
                            "kind",
                            "subject",
                            "node",
                            "port",
                            "peer_node",
                            "peer_port",
                            "previous_peer_node",
                            "previous_peer_port")
                    .map(field -> change.get(field).asText("-"))
                    .collect(Collectors.joining(" ")));
        }
        return changes;
    }
}
