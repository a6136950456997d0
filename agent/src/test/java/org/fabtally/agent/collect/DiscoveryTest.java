package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fabtally.agent.collect.Simulation.ADMIN;
import static org.fabtally.agent.collect.Simulation.CN1;
import static org.fabtally.agent.collect.Simulation.CN2;
import static org.fabtally.agent.collect.Simulation.CN3;
import static org.fabtally.agent.collect.Simulation.LEAF1;
import static org.fabtally.agent.collect.Simulation.LEAF2;
import static org.fabtally.agent.collect.Simulation.SMALL_PORTS;
import static org.fabtally.agent.collect.Simulation.SPINE1;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.collect.settings.ManagementKeys;
import org.fabtally.agent.collect.settings.NodeNames;
import org.fabtally.emulator.Audit.Incident;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.model.Event;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.LinkRate;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Speed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is found at the start. {@link FollowingTest} has what changes later. */
class DiscoveryTest {
    @ParameterizedTest(name = "without QP0: {0}")
    @ValueSource(booleans = {false, true})
    void findsEveryKindOfNodeAndCable(boolean withoutQp0) {
        PortKey router = new PortKey(0xC01, 2);
        Blueprint blueprint = Simulation.smallFabric()
                .add(NodePlan.of(NodeType.ROUTER, router.guid(), "gateway", 2).withLid(2, 64, 2))
                .add(NodePlan.of(NodeType.SWITCH, 0xD01, "managed", 4).withEnhancedPort0())
                .cable(LEAF2, 2, router.guid(), 2)
                .cable(LEAF1, 4, CN3.guid(), 2)
                .cable(LEAF2, 3, 0xD01, 1)
                .cable(LEAF2, 4, 0xD01, 2)
                .cable(0xD01, 3, 0xD01, 4)
                .build();
        Simulation sim = new Simulation(blueprint, 1);
        sim.withoutQp0 = withoutQp0;
        sim.hardware(CN1).setPkeys(0xFFFF, 0, 0x8002, 0x0003);
        sim.sweep(1).assertTopologyIsTrue();

        assertThat(sim.topology().node(router.guid()).type()).isEqualTo(NodeType.ROUTER);
        assertThat(sim.port(router).lmc()).isEqualTo(2);
        assertThat(sim.port(CN1).pkeys()).containsExactly(0xFFFF, 0x8002, 0x0003);
        assertThat(sim.port(new PortKey(CN3.guid(), 2)).portGuid())
                .isNotEqualTo(sim.port(CN3).portGuid());
        assertThat(sim.wasRead(new PortKey(0xD01, 0))).isTrue();
        assertThat(sim.info().portsRead()).isEqualTo(SMALL_PORTS + 11);
        assertThat(sim.port(new PortKey(LEAF1, 5)).state()).isEqualTo(PortState.DOWN);
        assertThat(sim.count("sa_queries") > 0).isEqualTo(withoutQp0);
        sim.assertExact();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = ".DR.*")
    void readsEachSpeedAtEachWidthOnBothEnds(Speed speed) {
        for (int width : new int[] {1, 2, 4, 8, 12}) {
            LinkRate rate = new LinkRate(width, speed);
            Blueprint.Builder builder = Simulation.smallFabric().addAdapter(0x140, "cn004", 1);
            Simulation sim =
                    new Simulation(builder.cable(LEAF2, 2, 0x140, 1, rate).build(), 1).sweep(1);

            assertThat(sim.port(new PortKey(0x140, 1)).rate()).isEqualTo(rate);
            assertThat(sim.port(new PortKey(LEAF2, 2)).rate()).isEqualTo(rate);
            assertThat(sim.port(new PortKey(LEAF2, 2)).supported()).isEqualTo(rate);
            assertThat(sim.port(new PortKey(LEAF2, 1)).rate().bytesPerSecond()).isEqualTo(25e9);
        }
    }

    @Test
    void needsNoSubnetManagerAndCollectsOnceOneArrives() {
        Simulation sim = Simulation.small();
        sim.fabric.subnetManager().stop();
        sim.node(CN1).reboot(Duration.ZERO);
        sim.sweep(2);
        assertThat(sim.port(CN1).state()).isEqualTo(PortState.INITIALIZING);
        assertThat(sim.info().portsFailed()).isEqualTo(1);

        sim.fabric.subnetManager().start();
        sim.sweep(2);
        assertThat(sim.wasRead(CN1)).isTrue();
    }

    @Test
    void aSwitchWhosePortZeroReadsDownIsSwept() {
        Simulation sim = Simulation.small();
        sim.fabric.node(LEAF2).showPortZeroAsDown();

        assertThat(sim.sweep(1).info().portsRead()).isEqualTo(SMALL_PORTS);
    }

    @Test
    void keepsAllOfALongDescriptionAndAppliesTheNameMap() {
        Simulation sim = Simulation.small();
        sim.node(CN1).rename("x".repeat(63) + "y");
        sim.node(CN2).rename(new byte[] {' ', 'a', (byte) 0xFF, 'b', ' '});
        sim.tuning.names = new NodeNames(Map.of(LEAF1, "rack 3 top"));
        sim.sweep(1);

        assertThat(sim.topology().nameOf(CN1.guid())).hasSize(64).endsWith("y");
        assertThat(sim.topology().nameOf(CN2.guid())).isEqualTo("a\uFFFDb");
        assertThat(sim.topology().nameOf(LEAF1)).isEqualTo("rack 3 top");
        assertThat(sim.topology().node(LEAF1).description()).isEqualTo("leaf1");
    }

    @Test
    void aPortWhoseStateCannotBeReadIsUnknownAndTheRestIsFound() {
        Simulation sim = Simulation.small();
        sim.fabric
                .network()
                .dropRequests(
                        r -> r.isSmp() && r.attribute() == Request.PORT_INFO && r.nodeGuid() == LEAF1 && r.port() == 3);
        sim.sweep(1).stop();
        sim.sweep(1);
        assertThat(sim.port(new PortKey(LEAF1, 3)).state()).isEqualTo(PortState.UNKNOWN);
        assertThat(sim.info().portsRead()).isEqualTo(SMALL_PORTS - 2);

        sim.fabric.network().heal();
        sim.sweep(2).assertTopologyIsTrue();
    }

    @Test
    void oneMKeyOpensAProtectedFabricAndAWrongOneIsExplained() {
        Simulation sim = Simulation.small();
        sim.fabric.setMKey(0x5EC2E7);
        sim.tuning.keys = new ManagementKeys(0xBAD, Map.of());
        sim.agent().runFor(Duration.ofSeconds(5));
        assertThat(sim.agent().status().detail()).contains("M_Key");
        assertThat(sim.tuning.settings().toString()).doesNotContain("2989");

        sim.kill();
        sim.tuning.keys = new ManagementKeys(0x5EC2E7, Map.of());
        sim.sweep(1).assertTopologyIsTrue();
    }

    @Test
    void withAKeyForEachPortNoWrongKeyIsEverSent() {
        Simulation sim = new Simulation(Blueprints.fatTree(4), 1);
        Map<Long, Long> keys = new HashMap<>();
        sim.fabric.nodes().forEach(node -> {
            var holder = node.port(node.plan().isSwitch() ? 0 : 1);
            keys.put(holder.portGuid(), 1000L + keys.size());
            holder.setMKey(keys.get(holder.portGuid()), 2);
        });
        sim.tuning.keys = new ManagementKeys(0, keys);
        sim.sweep(3).assertTopologyIsTrue();

        assertThat(sim.fabric.audit().count(Incident.WRONG_M_KEY)).isZero();
    }

    @ParameterizedTest(name = "switches: {0}")
    @ValueSource(booleans = {false, true})
    void twoNodesWithOneGuidAreReportedAndNeverMerged(boolean switches) {
        Simulation sim = Simulation.small();
        if (switches) {
            sim.fabric.node(LEAF2).claimGuid(LEAF1);
        } else {
            sim.node(CN2).claimGuid(CN1.guid());
        }
        sim.sweep(5);

        assertThat(sim.events(Event.Kind.DUPLICATE_GUID)).hasSize(switches ? 2 : 1);
        assertThat(sim.events(Event.Kind.LINK_MOVED)).isEmpty();
        assertThat(sim.port(CN1).peer()).isEqualTo(new PortKey(LEAF1, 2));
        assertThat(sim.port(new PortKey(LEAF1, 7)).peer()).isEqualTo(new PortKey(SPINE1, 1));
    }

    @Test
    void tablesThatArriveCutOffAreNotTakenForTheFabric() {
        Simulation sim = Simulation.small();
        sim.withoutQp0 = true;
        sim.fabric.subnetManager().cutTables(true);
        sim.agent().runFor(Duration.ofMinutes(1));

        assertThat(sim.agent().status().detail()).contains("cut off");
        assertThat(sim.topology().nodes()).isEmpty();
    }

    @Test
    void anSaThatKeepsItsPartitionsSecretOrGoesAwayStopsNothing() {
        Simulation sim = Simulation.small();
        sim.withoutQp0 = true;
        sim.fabric.subnetManager().guardPkeyRecords(true);
        sim.sweep(2).fabric.subnetManager().stop();
        sim.sweep(5).assertExact();
    }

    @Test
    void aDirectoryRefusesAnotherFabricEvenThroughTheSameAdapter() {
        Simulation first = Simulation.small().sweep(1);
        Blueprint other = Blueprint.builder()
                .addAdapter(ADMIN.guid(), "admin mlx5_0", 1)
                .addSwitch(0xE01, "elsewhere", 4)
                .cable(0xE01, 1, ADMIN.guid(), 1)
                .build();
        Simulation second = new Simulation(other, 1);
        int events = first.recorder.events.size();
        VirtualCollector agent =
                new VirtualCollector(CollectorSettings.DEFAULTS, second.attach(), first.recorder, second.clock);

        assertThatThrownBy(() -> agent.runSweeps(1))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContaining("shares no node");
        agent.close();
        assertThat(first.recorder.events).hasSize(events);
    }
}
