package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.collect.Simulation.CN1;
import static org.fabtally.agent.collect.Simulation.LEAF1;
import static org.fabtally.agent.collect.Simulation.LEAF2;
import static org.fabtally.agent.collect.Simulation.SMALL_PORTS;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.emulator.Audit;
import org.fabtally.emulator.EmulatedNode;
import org.fabtally.emulator.EmulatedNode.Silence;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Event;
import org.fabtally.model.PortKey;
import org.fabtally.model.SweepInfo;
import org.junit.jupiter.api.Test;

/** The bounds that keep a production fabric safe, and what slow or silent nodes cost. All times are virtual. */
class GuestTest {
    private static final Duration MILLISECOND = Duration.ofMillis(1);

    @Test
    void requestsInFlightStayBoundedWhileASwitchNeverAnswers() {
        Simulation sim = new Simulation(Blueprints.fatTree(6), 1);
        sim.tuning.window = 32;
        sim.fabric.network().delay(MILLISECOND, MILLISECOND);
        sim.sweep(1);
        EmulatedNode silent = sim.fabric.node(
                sim.fabric.nodes().get(sim.fabric.nodes().size() - 1).guid());
        silent.setSilence(Silence.PERFMGT);
        sim.sweep(100);

        Audit audit = sim.fabric.audit();
        assertThat(audit.mostInFlight()).isBetween(32, 32 + 4);
        assertThat(audit.mostSmpsInFlight()).isEqualTo(4);
        assertThat(audit.mostInFlightPerNode()).isLessThanOrEqualTo(4 + 4);
        assertThat(audit.count(Audit.Incident.SMP_SET)).isZero();
        assertThat(sim.count("timeouts")).as("it backs off").isBetween(10L, 30L);
        assertThat(sim.events(Event.Kind.NODE_SILENT)).hasSize(1);

        silent.setSilence(Silence.NONE);
        sim.sweep(6).assertExact();
        assertThat(sim.events(Event.Kind.NODE_ANSWERING)).hasSize(1);
    }

    @Test
    void oneSilentNodeDelaysNoOtherNodesReading() {
        Simulation sim = Simulation.small();
        sim.fabric.network().delay(MILLISECOND, MILLISECOND);
        sim.sweep(2);
        Map<PortKey, Long> usualOffsetMs = new HashMap<>();
        sim.fabric
                .livePorts()
                .forEach(key ->
                        usualOffsetMs.put(key, sim.readAtMs(key) - sim.info().timeMs()));
        sim.fabric.node(LEAF1).setSilence(Silence.PERFMGT);

        for (int sweep = 0; sweep < 4; sweep++) {
            sim.sweep(1);
            usualOffsetMs.forEach((key, offsetMs) -> {
                assertThat(sim.wasRead(key)).isEqualTo(key.guid() != LEAF1);
                assertThat(sim.readAtMs(key) - sim.info().timeMs()).isLessThanOrEqualTo(offsetMs);
            });
        }
    }

    @Test
    void oneDeadPortDoesNotHideItsSwitch() {
        Simulation sim = Simulation.small();
        sim.fabric.network().dropRequests(r -> r.isPerfMgt() && r.nodeGuid() == LEAF1 && r.port() == 1);
        sim.sweep(3);

        assertThat(sim.info().portsRead()).isEqualTo(SMALL_PORTS - 1);
        assertThat(sim.events(Event.Kind.NODE_SILENT)).isEmpty();
    }

    @Test
    void aLargeSlowFabricWithSilentNodesIsSweptWithinASecond() {
        Simulation sim = new Simulation(Blueprints.fatTree(26), 1);
        sim.tuning.interval = Duration.ofSeconds(1);
        sim.tuning.timeout = Duration.ofMillis(167);
        sim.sweep(1);
        sim.fabric
                .network()
                .delay(Duration.ofNanos(50_000), Duration.ofMillis(2))
                .switchesAnswerInTurn(true);
        List<EmulatedNode> nodes = sim.fabric.nodes();
        for (int i = 50; i < nodes.size(); i += 100) {
            nodes.get(i).setSilence(Silence.ALL);
        }

        for (int sweep = 0; sweep < 4; sweep++) {
            sim.agent().runSweeps(1);
            assertThat(sim.info().portsRead()).isGreaterThan(25_000);
            assertThat(sim.info().durationMicros()).isLessThan(1_000_000);
        }
    }

    @Test
    void aSlowSwitchCostsOnlyItsOwnPortsAndEachGetsItsTurn() {
        Blueprint.Builder fabric =
                Simulation.smallFabric().addSwitch(0xD01, "slow", 64).cable(LEAF1, 4, 0xD01, 64);
        for (int port = 1; port < 63; port += 2) {
            fabric.cable(0xD01, port, 0xD01, port + 1);
        }
        Simulation sim = new Simulation(fabric.build(), 1);
        sim.tuning.interval = Duration.ofSeconds(1);
        sim.sweep(2);
        long slowFromMs = sim.clock.wallMs();
        sim.fabric.node(0xD01).setDelay(Duration.ofMillis(150), Duration.ofMillis(150));
        sim.agent().runSweeps(10);

        assertThat(sim.count("sweeps_missed")).isZero();
        assertThat(sim.info().portsFailed()).isPositive();
        assertThat(sim.fabric.livePorts()).allMatch(key -> sim.readAtMs(key) > slowFromMs);
    }

    @Test
    void sweepsFasterThanOneASecondSendNoMoreSmpsForIt() {
        Simulation sim = new Simulation(Blueprints.fatTree(8), 1);
        sim.tuning.interval = Duration.ofMillis(100);
        long before = sim.sweep(2).count("smps");
        sim.agent().runFor(Duration.ofSeconds(5));

        assertThat(sim.count("smps") - before).isBetween(5L * 1024, 6L * 2048);
    }

    @Test
    void theCapPacesEveryKindOfRequest() {
        Simulation sim = new Simulation(Blueprints.fatTree(4), 1);
        sim.tuning.madsPerSecond = 100;
        for (int second = 0; second < 40; second++) {
            long before = sim.fabric.audit().mads();
            sim.agent().runFor(Duration.ofSeconds(1));
            assertThat(sim.fabric.audit().mads() - before).isLessThanOrEqualTo(101);
        }
        sim.assertExact();
    }

    @Test
    void anOverrunSkipsTurnsInsteadOfCatchingUp() {
        Simulation sim = Simulation.small();
        sim.tuning.interval = Duration.ofMillis(250);
        sim.sweep(2);
        long startMs = sim.info().timeMs();
        sim.fabric.node(LEAF2).setSilence(Silence.PERFMGT);
        sim.agent().runSweeps(2);

        assertThat(sim.count("sweeps_missed")).isEqualTo(2);
        assertThat(sim.info().timeMs() - startMs).isEqualTo(1000);
        assertThat(sim.quality(CN1).words()).isEqualTo("gap");
    }

    @Test
    void busyLateAndDoubledRepliesChangeNothing() {
        Simulation sim = Simulation.small();
        sim.sweep(1);
        sim.fabric
                .network()
                .delay(MILLISECOND, MILLISECOND)
                .busy(0.2)
                .lateReplies(0.05)
                .duplicateReplies(0.2);
        sim.sweep(50);

        assertThat(sim.count("busy_replies")).isPositive();
        assertThat(sim.count("unmatched_replies")).isPositive();
        sim.fabric.network().heal();
        sim.sweep(10).assertExact();
    }

    @Test
    void repliesAreMatchedAcrossTheWrapOfTheirIds() {
        // Every run starts two short of the wrap.
        Simulation sim = Simulation.small();
        sim.sweep(1);

        assertThat(sim.count("timeouts") + sim.count("unmatched_replies")).isZero();
        assertThat(sim.count("smps"))
                .isEqualTo(sim.fabric.audit().mads(Request.DIRECTED_SMP))
                .isGreaterThan(4);
    }

    @Test
    void latencyAndDurationAreMeasured() {
        Simulation sim = Simulation.small();
        sim.fabric.network().delay(MILLISECOND, MILLISECOND);
        sim.node(CN1).setDelay(Duration.ofMillis(17), Duration.ofMillis(17));
        sim.sweep(2);

        assertThat(sim.info().latency()).isEqualTo(new SweepInfo.Latency(1000, 2000, 17_000, 17_000));
        assertThat(sim.info().durationMicros()).isEqualTo(17_000);
    }
}
