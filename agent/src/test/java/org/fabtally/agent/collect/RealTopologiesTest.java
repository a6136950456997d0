package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Node;
import org.fabtally.peers.RealFiles;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RealTopologiesTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "hdr-compute-5007.topo.xz, 666, 4341, 25704",
        "ndr-gpu-622.topo,          40,  582,  2228",
        "hdr-mixed-speed-small.topo, 2,   13,    32",
        "loopback-cables.topo,       2,    6,    20",
        "grouped-dual-port.topo,     2,    4,    14",
        "lone-adapter.topo,          0,    1,     0",
        "ibsim-dual-port.net,        2,    2,    12",
        "ibsim-two-paths.net,        2,    4,    12",
        "qdr-one-slow-link.ports,   25,  281,  1138",
        "qdr-two-subnets-a.ports,    7,   96,   310",
        "qdr-two-subnets-b.ports,    1,   23,    46",
    })
    void isDiscoveredWholeAlsoFromATerminalLog(String file, int switches, int adapters, int linkedPorts) {
        String clean = RealFiles.text(file);
        String logged = ("[root@admin ~]# ibnetdiscover\n" + clean + "\n[root@admin ~]# exit\n").replace("\n", "\r\n");
        for (String text : List.of(clean, logged.replace("\t", "    "), logged.replace("\t", ""))) {
            Simulation sim = new Simulation(Blueprints.parse(text, file), 1);
            sim.agent().runSweeps(1);

            assertThat(sim.topology().nodes().stream().filter(Node::isSwitch)).hasSize(switches);
            assertThat(sim.topology().nodes()).hasSize(switches + adapters);
            assertThat(sim.topology().links()).hasSize(linkedPorts / 2);
            assertThat(sim.info().portsRead()).isEqualTo(sim.fabric.livePorts().size());
            assertThat(sim.info().portsFailed()).isZero();
        }
    }
}
