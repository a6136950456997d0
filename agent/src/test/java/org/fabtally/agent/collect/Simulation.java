package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.fabtally.emulator.EmulatedChannel;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.EmulatedNode;
import org.fabtally.emulator.EmulatedPort;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.Link;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.Quality;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.VirtualLanes;

/** The real collector over an emulated fabric in virtual time. The agent starts on first use. */
final class Simulation {
    static final long LEAF1 = 0xA01;
    static final long LEAF2 = 0xA02;
    static final long SPINE1 = 0xB01;
    static final long SPINE2 = 0xB02;

    /** The agent's own host, on leaf1 port 1. */
    static final PortKey ADMIN = new PortKey(0x100, 1);

    /** On leaf1 port 2. */
    static final PortKey CN1 = new PortKey(0x110, 1);

    /** On leaf1 port 3. */
    static final PortKey CN2 = new PortKey(0x120, 1);

    /** On leaf2 port 1. */
    static final PortKey CN3 = new PortKey(0x130, 1);

    static final int SMALL_PORTS = 16;

    final VirtualClock clock =
            new VirtualClock(Instant.parse("2026-03-01T00:00:00Z").toEpochMilli());
    final Tuning tuning = new Tuning();
    final EmulatedFabric fabric;
    final CheckingRecorder recorder;
    boolean withoutQp0;
    private VirtualCollector agent;

    Simulation(Blueprint blueprint, long seed) {
        fabric = new EmulatedFabric(blueprint, seed, clock::nanoTime);
        recorder = new CheckingRecorder(fabric);
        // As on a real fabric, the counters are far from zero when the agent first sees them.
        clock.advanceNanos(Duration.ofDays(1).toNanos());
    }

    /** Two leaves under two spines, whose uplinks are ports 7 and 8, and four hosts. */
    static Blueprint.Builder smallFabric() {
        return Blueprint.builder()
                .addAdapter(ADMIN.guid(), "admin mlx5_0", 1)
                .addAdapter(CN1.guid(), "cn001 mlx5_0", 1)
                .addAdapter(CN2.guid(), "cn002 mlx5_0", 1)
                .addAdapter(CN3.guid(), "cn003 mlx5_0", 2)
                .addSwitch(LEAF1, "leaf1", 8)
                .addSwitch(LEAF2, "leaf2", 8)
                .addSwitch(SPINE1, "spine1", 8)
                .addSwitch(SPINE2, "spine2", 8)
                .cable(LEAF1, 1, ADMIN.guid(), 1)
                .cable(LEAF1, 2, CN1.guid(), 1)
                .cable(LEAF1, 3, CN2.guid(), 1)
                .cable(LEAF2, 1, CN3.guid(), 1)
                .cable(LEAF1, 7, SPINE1, 1)
                .cable(LEAF1, 8, SPINE2, 1)
                .cable(LEAF2, 7, SPINE1, 2)
                .cable(LEAF2, 8, SPINE2, 2)
                .localPort(ADMIN);
    }

    static Simulation small() {
        return new Simulation(smallFabric().build(), 1);
    }

    static Simulation smallOmniPath() {
        return new Simulation(smallFabric().build().asOmniPath(), 1);
    }

    VirtualCollector agent() {
        if (agent == null) {
            agent = new VirtualCollector(tuning.settings(), attach(), recorder, clock);
        }
        return agent;
    }

    EmulatedChannel attach() {
        return withoutQp0 ? fabric.attach().withoutQp0() : fabric.attach();
    }

    /** Runs sweeps, and then lets most of an interval pass, so that discovery and clears get their turn. */
    Simulation sweep(int sweeps) {
        agent().runSweeps(sweeps);
        long sinceMs = clock.wallMs() - recorder.last.info().timeMs();
        long halfMs = tuning.interval.toMillis() / 2;
        agent().runFor(Duration.ofMillis(Math.abs(sinceMs) < halfMs ? halfMs - Math.max(0, sinceMs) : 0));
        return this;
    }

    void stop() {
        agent().close();
        agent = null;
    }

    void kill() {
        agent = null;
    }

    EmulatedPort hardware(PortKey key) {
        return fabric.port(key);
    }

    EmulatedNode node(PortKey key) {
        return fabric.node(key.guid());
    }

    Topology topology() {
        return recorder.topology;
    }

    Port port(PortKey key) {
        return topology().port(id(key));
    }

    SweepInfo info() {
        return recorder.last.info();
    }

    boolean wasRead(PortKey key) {
        return recorder.last.wasRead(id(key));
    }

    boolean supports(PortKey key, Counter counter) {
        return (recorder.last.supported(id(key)) & counter.bit()) != 0;
    }

    long total(PortKey key, Counter counter) {
        return recorder.last.total(id(key), counter);
    }

    long readAtMs(PortKey key) {
        return recorder.last.readAtMs(id(key));
    }

    Quality quality(PortKey key) {
        return recorder.last.quality(id(key));
    }

    long count(String label) {
        return agent().status().counts().get(label);
    }

    List<Event> events(Event.Kind kind) {
        return recorder.events.stream().filter(event -> event.kind() == kind).toList();
    }

    /** Stops traffic, sweeps, and requires every total of every port to be the true count. */
    void assertExact() {
        fabric.stopTraffic();
        sweep(1);
        for (PortKey key : fabric.livePorts()) {
            assertThat(wasRead(key)).as("%s was read", key).isTrue();
            assertExact(key, Counter.ALL_BITS);
        }
    }

    void assertExact(PortKey key, long counters) {
        for (Counter counter : Counter.in(counters & recorder.last.supported(id(key)) & ~Counter.GAUGE_BITS)) {
            assertThat(total(key, counter)).as("%s of %s", counter, key).isEqualTo(fabric.trueCount(key, counter));
        }
        for (int vl : VirtualLanes.in(tuning.policy.vls())) {
            for (Counter counter : Counter.in(counters & fabric.kind().vlCounterBits())) {
                assertThat(recorder.last.ofVl(vl).total(id(key), counter))
                        .as("%s of VL %d of %s", counter, vl, key)
                        .isEqualTo(hardware(key).omniPath().trueVlCount(vl, counter));
            }
        }
    }

    void assertTopologyIsTrue() {
        Set<Set<PortKey>> cables = fabric.livePorts().stream()
                .filter(key -> key.number() != 0)
                .map(key -> Set.of(key, hardware(key).peer().orElseThrow().key()))
                .collect(Collectors.toSet());
        assertThat(topology().links().stream()
                        .filter(Link::isUp)
                        .map(link -> Set.of(link.a().key(), link.b().key())))
                .containsExactlyInAnyOrderElementsOf(cables);
        for (PortKey key : fabric.livePorts()) {
            assertThat(port(key).lid())
                    .as("LID of %s", key)
                    .isEqualTo(hardware(key).lid());
        }
    }

    private int id(PortKey key) {
        int id = topology().idOf(key);
        assertThat(id).as("%s is known", key).isNotEqualTo(Topology.NO_PORT);
        return id;
    }
}
