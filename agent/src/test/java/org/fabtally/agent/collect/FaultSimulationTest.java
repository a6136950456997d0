package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.fabtally.agent.collect.settings.ReadPolicy;
import org.fabtally.emulator.Audit.Incident;
import org.fabtally.emulator.EmulatedNode;
import org.fabtally.emulator.EmulatedPort;
import org.fabtally.emulator.Redirect;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.PortKey;
import org.fabtally.model.Quality;
import org.fabtally.transport.mad.Wire;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every fault at once, from a seed. The recorder checks each sweep against the truth as it is stored. */
class FaultSimulationTest {
    private static final int ROUNDS = 80;

    static LongStream seeds() {
        // These move a LID away and back around a reading, or give a stranger's narrow counters.
        LongStream telling = LongStream.of(18, 132, 243, 335, 377);
        return LongStream.concat(telling, LongStream.rangeClosed(1, Boolean.getBoolean("fabtally.long") ? 400 : 16))
                .distinct();
    }

    static LongStream omniPathSeeds() {
        // These swap the LIDs of two switches just before the last read of each.
        return LongStream.concat(
                        LongStream.of(43, 124, 281),
                        LongStream.rangeClosed(1, Boolean.getBoolean("fabtally.long") ? 300 : 6))
                .distinct();
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void totalsNeverExceedTheTruthAndEqualItUnlessFlagged(long seed) {
        Simulation sim = new Simulation(Blueprints.fatTree(4), seed);
        sim.fabric.mixCapabilities();
        sim.withoutQp0 = seed % 6 == 1;
        endure(sim, seed);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("omniPathSeeds")
    void theSameHoldsOnOmniPath(long seed) {
        Simulation sim = new Simulation(Blueprints.fatTree(4).asOmniPath(), seed);
        sim.tuning.policy = new ReadPolicy(true, true, true, new int[] {0, 0x8003, 0x80FF}[(int) (seed % 3)], 75);
        sim.fabric.add(sim.fabric.localPort(), Counter.UNCORRECTABLE_ERRORS, 200);
        endure(sim, seed);
    }

    private static void endure(Simulation sim, long seed) {
        Random random = new Random(seed * 7919);
        sim.tuning.clearCounters = seed % 2 == 0;
        sim.sweep(1);
        sim.fabric
                .network()
                .delay(Duration.ofNanos(20_000), Duration.ofMillis(2))
                .busy(0.02)
                .loseRequests(0.01)
                .loseReplies(0.01)
                .hideTimeouts(0.3)
                .lateReplies(0.01)
                .duplicateReplies(0.02);
        List<PortKey> ports = sim.fabric.livePorts();
        for (int round = 0; round < ROUNDS; round++) {
            EmulatedPort port = sim.hardware(ports.get(random.nextInt(ports.size())));
            EmulatedPort other = sim.hardware(ports.get(random.nextInt(ports.size())));
            strike(sim, random, port, other);
            // Some faults fall inside a sweep, and some between two.
            Duration untilNextSweep = Duration.ofMillis(sim.info().timeMs() + 10_000 - sim.clock.wallMs());
            boolean midSweep = random.nextBoolean() && !untilNextSweep.isNegative() && untilNextSweep.toSeconds() < 10;
            sim.agent()
                    .runFor(
                            midSweep
                                    ? untilNextSweep.plusMillis(random.nextInt(8))
                                    : Duration.ofMillis(random.nextInt(40_000)));
        }
        sim.fabric.network().heal();
        sim.agent().runFor(Duration.ofMinutes(5));
        sim.fabric.stopTraffic();
        sim.sweep(2);

        sim.assertTopologyIsTrue();
        int exactPorts = 0;
        for (PortKey key : sim.fabric.livePorts()) {
            assertThat(sim.wasRead(key)).as("%s was read", key).isTrue();
            Quality flags = sim.recorder.flags.get(key);
            // A restart hides what any of the port's counters had gained, also those that did not fall.
            if (!sim.fabric.kind().isUnexpectedClear(flags)) {
                sim.assertExact(key, ~(flags.saturated() | flags.cleared() | flags.reset()));
                exactPorts++;
            }
        }
        assertThat(exactPorts).as("ports that the run proves something about").isGreaterThan(ports.size() / 4);
        for (Incident incident : List.of(
                Incident.BUSY,
                Incident.REQUEST_LOST,
                Incident.REPLY_LOST,
                Incident.REPLY_LATE,
                Incident.REPLY_DUPLICATED)) {
            assertThat(sim.fabric.audit().count(incident)).as("%s", incident).isPositive();
        }
        assertThat(sim.fabric.audit().count(Incident.SMP_SET)).isZero();
        assertThat(sim.fabric.audit().count(Incident.PERMISSIVE_LID)).isZero();
        assertThat(sim.fabric.audit().count(Incident.WRONG_P_KEY)).isZero();
        assertThat(sim.fabric.audit().clears().isEmpty()).isEqualTo(!sim.tuning.clearCounters);
    }

    private static void strike(Simulation sim, Random random, EmulatedPort port, EmulatedPort other) {
        EmulatedNode node = sim.node(port.key());
        boolean isLocal = node.guid() == sim.fabric.localPort().guid();
        Duration lasting = Duration.ofSeconds(1 + random.nextInt(60));
        switch (random.nextInt(16)) {
            case 0 -> {
                if (!isLocal) {
                    node.reboot(lasting);
                }
            }
            case 1 -> port.clearCounters();
            case 2 -> sim.fabric.subnetManager().swapLids(holder(sim, port), holder(sim, other));
            case 3 ->
                sim.fabric
                        .subnetManager()
                        .setLid(holder(sim, port), sim.fabric.subnetManager().spareLid());
            case 4 -> {
                port.pullCable();
                sim.fabric.after(lasting, port::restoreCable);
            }
            case 5 -> {
                node.setSilence(EmulatedNode.Silence.values()[1 + random.nextInt(3)]);
                sim.fabric.after(lasting, () -> node.setSilence(EmulatedNode.Silence.NONE));
            }
            case 6 -> {
                if (sim.fabric.kind() == FabricKind.OMNI_PATH) {
                    // It never redirects, but its links wear in ways of their own.
                    port.add(Counter.UNCORRECTABLE_ERRORS, 100 + random.nextInt(150));
                    port.omniPath().setLinkQuality(1 + random.nextInt(5));
                    break;
                }
                Redirect to = Redirect.to(sim.fabric.subnetManager().spareLid(), 2 + random.nextInt(9));
                port.redirect(random.nextBoolean() ? to : to.namedByGid());
                sim.fabric.after(lasting.multipliedBy(3), port::withdrawRedirect);
            }
            case 7 -> sim.kill();
            case 8 -> sim.stop();
            case 9 -> sim.agent().reopen(sim.attach());
            case 10 -> sim.clock.stepWall(Duration.ofSeconds(random.nextInt(120) - 60));
            case 11 -> {
                if (random.nextInt(4) == 0) {
                    sim.fabric.subnetManager().renumber();
                }
            }
            case 12 -> recable(sim, port, other);
            default -> {
                List<Counter> rare = sim.fabric.kind().counters().stream()
                        .filter(each -> each.id() >= Counter.SYMBOL_ERROR.id())
                        .toList();
                Counter counter = rare.get(random.nextInt(rare.size()));
                int bits = Wire.of(sim.fabric.kind()).narrowWidthBits(counter);
                port.add(counter, 1 + random.nextLong(1L << (bits == 0 ? 8 : Math.min(bits, 20))));
            }
        }
    }

    private static EmulatedPort holder(Simulation sim, EmulatedPort port) {
        return sim.node(port.key()).plan().isSwitch() ? sim.node(port.key()).port(0) : port;
    }

    /** Two hosts trade switch ports. */
    private static void recable(Simulation sim, EmulatedPort a, EmulatedPort b) {
        if (a != b
                && a.key().number() != 0
                && b.key().number() != 0
                && a.isUp()
                && b.isUp()
                && holder(sim, a) == a
                && holder(sim, b) == b) {
            PortKey placeOfA = a.peer().orElseThrow().key();
            PortKey placeOfB = b.peer().orElseThrow().key();
            sim.fabric.connect(a.key(), placeOfB, Blueprint.HDR_4X);
            sim.fabric.connect(b.key(), placeOfA, Blueprint.HDR_4X);
        }
    }
}
