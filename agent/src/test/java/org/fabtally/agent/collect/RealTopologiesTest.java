package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;

import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.peers.RealFiles;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** That these files load as they should is the emulator's test. */
class RealTopologiesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "hdr-compute-5007.topo.xz",
                "ndr-gpu-622.topo",
                "hdr-mixed-speed-small.topo",
                "loopback-cables.topo",
                "grouped-dual-port.topo",
                "lone-adapter.topo",
                "ibsim-dual-port.net",
                "ibsim-two-paths.net",
                "qdr-one-slow-link.ports",
                "qdr-two-subnets-a.ports",
                "qdr-two-subnets-b.ports"
            })
    void isDiscoveredWholeAndRead(String file) {
        Blueprint blueprint = Blueprints.parse(RealFiles.text(file), file);
        Simulation sim = new Simulation(blueprint, 1);

        sim.agent().runSweeps(1);

        assertThat(sim.topology().nodes().stream().filter(Node::isSwitch).count())
                .isEqualTo(blueprint.count(NodeType.SWITCH));
        assertThat(sim.topology().nodes()).hasSameSizeAs(blueprint.nodes());
        assertThat(sim.topology().links()).hasSameSizeAs(blueprint.cables());
        assertThat(sim.info().portsRead()).isEqualTo(sim.fabric.livePorts().size());
        assertThat(sim.info().portsFailed()).isZero();
    }
}
