package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.collect.Simulation.CN1;
import static org.fabtally.agent.collect.Simulation.CN2;
import static org.fabtally.agent.collect.Simulation.CN3;
import static org.fabtally.agent.collect.Simulation.LEAF1;
import static org.fabtally.agent.collect.Simulation.LEAF2;
import static org.fabtally.agent.collect.Simulation.SMALL_PORTS;
import static org.fabtally.agent.collect.Simulation.SPINE1;

import java.time.Duration;
import org.fabtally.emulator.Audit.Incident;
import org.fabtally.emulator.EmulatedNode;
import org.fabtally.emulator.EmulatedNode.Silence;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.LinkRate;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Speed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes that come, go, move or are renamed while the agent runs. */
class FollowingTest {
    private static final PortKey FACING_CN1 = new PortKey(LEAF1, 2);

    private final Simulation sim = Simulation.small();

    @ParameterizedTest(name = "without QP0: {0}")
    @ValueSource(booleans = {false, true})
    void aPortThatGoesDownIsReadOnceMoreAndKeepsItsNeighbour(boolean withoutQp0) {
        sim.withoutQp0 = withoutQp0;
        sim.sweep(1).hardware(CN1).pullCable();
        sim.sweep(1);
        assertThat(sim.port(FACING_CN1).state()).isEqualTo(PortState.DOWN);
        assertThat(sim.port(FACING_CN1).peer()).isEqualTo(CN1);
        assertThat(sim.port(FACING_CN1).rate()).isEqualTo(Blueprint.HDR_4X);
        assertThat(sim.port(CN1).state()).isEqualTo(PortState.NOT_SEEN);

        assertThat(sim.sweep(1).wasRead(FACING_CN1)).isTrue();
        assertThat(sim.total(FACING_CN1, Counter.LINK_DOWNED)).isEqualTo(1);
        assertThat(sim.sweep(1).wasRead(FACING_CN1)).isFalse();
        assertThat(sim.info().portsFailed()).isZero();

        sim.hardware(CN1).restoreCable();
        sim.sweep(2).assertExact();
        assertThat(sim.events(Event.Kind.LINK_DOWN)).hasSize(1);
        assertThat(sim.events(Event.Kind.LINK_UP)).hasSize(1);
        assertThat(sim.events(Event.Kind.NODE_RETURNED)).hasSize(1);
    }

    @ParameterizedTest(name = "without QP0: {0}")
    @ValueSource(booleans = {false, true})
    void newMovedRenamedAndSlowedAreAllSeenAfterOneSweep(boolean withoutQp0) {
        sim.withoutQp0 = withoutQp0;
        sim.sweep(1);
        assertThat(sim.agent().status().rotationSweeps()).isEqualTo(1);
        sim.fabric.addNode(NodePlan.of(NodeType.ADAPTER, 0x140, "cn004 mlx5_0", 1));
        sim.fabric.connect(new PortKey(0x140, 1), new PortKey(LEAF2, 4), Blueprint.HDR_4X);
        sim.fabric.connect(CN1, new PortKey(LEAF2, 5), Blueprint.HDR_4X);
        sim.node(CN2).rename("login1 mlx5_0");
        sim.hardware(CN3).setLinkRate(new LinkRate(1, Speed.EDR));
        sim.hardware(CN3).setPkeys(0xFFFF, 0x8005);
        sim.sweep(1).assertTopologyIsTrue();

        assertThat(sim.topology().nameOf(CN2.guid())).isEqualTo("login1 mlx5_0");
        assertThat(sim.events(Event.Kind.NODE_ADDED)).hasSize(1);
        assertThat(sim.events(Event.Kind.LINK_MOVED)).hasSize(1);
        assertThat(sim.events(Event.Kind.PARTITIONS_CHANGED)).hasSize(1);
        assertThat(sim.events(Event.Kind.LINK_RATE_CHANGED))
                .singleElement()
                .extracting(Event::text)
                .asString()
                .contains("from 4x HDR to 1x EDR");
        sim.assertExact();
    }

    @Test
    void anAdapterThatBootsWithItsFactoryNameKeepsOneHistory() {
        sim.fabric.add(CN1, Counter.SYMBOL_ERROR, 8);
        sim.sweep(1);
        int id = sim.topology().idOf(CN1);
        sim.node(CN1).reboot(Duration.ofSeconds(30), Duration.ofSeconds(60));
        sim.sweep(6);
        assertThat(sim.topology().nameOf(CN1.guid())).isNotEqualTo("cn001 mlx5_0");

        sim.sweep(6);
        assertThat(sim.topology().nameOf(CN1.guid())).isEqualTo("cn001 mlx5_0");
        assertThat(sim.topology().idOf(CN1)).isEqualTo(id);
        assertThat(sim.total(CN1, Counter.SYMBOL_ERROR)).isGreaterThanOrEqualTo(8);
    }

    @Test
    void aNodeMissingFromOneReadIsNotSeenRatherThanDown() {
        sim.sweep(1).node(CN1).setSilence(Silence.ALL);
        sim.sweep(2);

        assertThat(sim.port(CN1).state()).isEqualTo(PortState.NOT_SEEN);
        assertThat(sim.port(FACING_CN1).state()).isEqualTo(PortState.ACTIVE);
        assertThat(sim.events(Event.Kind.LINK_DOWN)).isEmpty();
        assertThat(sim.fabric.audit().count(Incident.PERMISSIVE_LID)).isZero();
        sim.node(CN1).setSilence(Silence.NONE);
        sim.sweep(2).assertExact();
    }

    @Test
    void aHungSwitchIsRoutedAround() {
        sim.sweep(1).fabric.node(SPINE1).setSilence(Silence.HUNG);
        sim.sweep(4);

        assertThat(sim.events(Event.Kind.NODE_NOT_SEEN)).extracting(Event::guid).containsExactly(SPINE1);
        assertThat(sim.info().portsRead()).isEqualTo(SMALL_PORTS - 2);
    }

    @Test
    void whatWentWhileTheAgentWasAwayIsNotSeen() {
        sim.sweep(1).stop();
        sim.fabric.removeNode(CN1.guid());
        sim.sweep(1);

        assertThat(sim.topology().node(CN1.guid()).seen()).isFalse();
        assertThat(sim.port(FACING_CN1).peer()).isEqualTo(CN1);
        assertThat(sim.wasRead(FACING_CN1)).isTrue();
    }

    @Test
    void aLargerFabricIsReReadABoundedShareAtATimeAndWhollyInOneRotation() {
        Simulation large = new Simulation(Blueprints.fatTree(8), 1);
        large.tuning.recheckSmps = 200;
        large.sweep(1);
        int rotation = large.agent().status().rotationSweeps();
        assertThat(rotation).isGreaterThan(5);
        large.sweep(3);
        for (EmulatedNode node : large.fabric.nodes()) {
            node.rename("renamed");
        }

        for (int sweep = 0; sweep < rotation + 1; sweep++) {
            long before = large.fabric.audit().mads(Request.DIRECTED_SMP);
            large.sweep(1);
            assertThat(large.fabric.audit().mads(Request.DIRECTED_SMP) - before).isLessThan(400);
        }
        assertThat(large.topology().nodes()).allMatch(node -> node.name().equals("renamed"));
    }
}
