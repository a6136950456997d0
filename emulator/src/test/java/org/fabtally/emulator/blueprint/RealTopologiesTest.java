package org.fabtally.emulator.blueprint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.model.NodeType;
import org.fabtally.peers.RealFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RealTopologiesTest {
    /** The two excerpts name neighbours that they do not list, and one gives a port two neighbours. */
    @ParameterizedTest
    @CsvSource({
        "hdr-compute-5007.topo.xz,  666, 4341, 25704",
        "ndr-gpu-622.topo,           40,  582,  2228",
        "hdr-mixed-speed-small.topo,  2,   13,    32",
        "loopback-cables.topo,        2,    6,    20",
        "grouped-dual-port.topo,      2,    4,    14",
        "lone-adapter.topo,           0,    1,     0",
        "ibsim-dual-port.net,         2,    2,    12",
        "ibsim-two-paths.net,         2,    4,    12",
        "qdr-one-slow-link.ports,    25,  281,  1138",
        "qdr-two-subnets-a.ports,     7,   96,   310",
        "qdr-two-subnets-b.ports,     1,   23,    46",
        "edr-unlinked.ports,          4,    3,     8",
        "hdr-split-odd-names.ports,   5,    2,     4"
    })
    void loadsWithItsCountsAlsoAsATerminalLog(String file, int switches, int adapters, int linkedPorts) {
        Blueprint blueprint = Blueprints.load(RealFiles.path(file).toString());

        assertThat(blueprint.count(NodeType.SWITCH)).isEqualTo(switches);
        assertThat(blueprint.count(NodeType.ADAPTER)).isEqualTo(adapters);
        assertThat(new EmulatedFabric(blueprint, 1, () -> 0).livePorts())
                .filteredOn(port -> port.number() > 0)
                .hasSize(linkedPorts);
        for (String log : TerminalLogs.of(RealFiles.text(file))) {
            Blueprint fromLog = Blueprints.parse(log, file);
            assertThat(fromLog.nodes()).isEqualTo(blueprint.nodes());
            assertThat(fromLog.cables()).isEqualTo(blueprint.cables());
            assertThat(fromLog.localPort()).isEqualTo(blueprint.localPort());
        }
    }

    @Test
    void onlyTheSlowLinkSupportsMoreThanItRunsAt() {
        Blueprint qdr = Blueprints.read(RealFiles.path("qdr-one-slow-link.ports"));

        assertThat(degraded(qdr))
                .singleElement()
                .satisfies(cable ->
                        assertThat(List.of(cable.a().guid(), cable.b().guid())).contains(qdr.guidOf("node008 HCA-1")));
        assertThat(degraded(Blueprints.read(RealFiles.path("hdr-mixed-speed-small.topo"))))
                .isEmpty();
    }

    private static List<Cable> degraded(Blueprint blueprint) {
        return blueprint.cables().stream()
                .filter(cable -> !cable.rate().equals(cable.supported()))
                .toList();
    }
}
