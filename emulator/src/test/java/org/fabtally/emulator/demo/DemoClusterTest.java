package org.fabtally.emulator.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoublePredicate;
import java.util.stream.LongStream;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.ErrorSlot;
import org.fabtally.emulator.demo.Fault.Kind;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DemoClusterTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final double HDR_TICKS_PER_HOUR = 25e9 / 8 * 3600;

    private long nanos;
    private EmulatedFabric fabric;
    private final Map<Counter, Map<PortKey, Long>> increases = new HashMap<>();

    static LongStream seeds() {
        return LongStream.range(0, 25);
    }

    @Test
    void theUsualClusterLooksLikeOne() {
        DemoCluster demo = DemoCluster.of(1);

        assertThat(demo.blueprint().cables()).hasSize(206);
        assertThat(demo.blueprint().guidOf("cn001 mlx5_0"))
                .isNotEqualTo(demo.blueprint().guidOf("gpu01 mlx5_1"));
        assertThat(demo.job().hostList()).matches("cn\\[\\d{3}-\\d{3}]");
        assertThat(demo.job().hosts()).hasSize(16);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theLastHourShowsEachFaultWhereItIsSaidToBeAndNowhereElse(long seed) {
        DemoCluster demo = DemoCluster.of(seed, Shape.random(seed), EnumSet.allOf(Kind.class));
        watch(demo, DemoCluster.PAST.minus(HOUR), DemoCluster.PAST);

        assertThat(fabric.livePorts()).hasSize(2 * demo.blueprint().cables().size());
        assertThat(portsWhere(Counter.SYMBOL_ERROR, errors -> errors > 720))
                .containsExactly(fault(demo, Kind.BAD_CABLE).port());
        Fault flapping = fault(demo, Kind.FLAPPING_LINK);
        assertThat(portsWhere(Counter.LINK_DOWNED, downs -> downs >= 3))
                .containsExactlyInAnyOrder(flapping.port(), flapping.peer());
        assertThat(fabric.port(fault(demo, Kind.DEGRADED_LINK).peer()).rate().width())
                .isEqualTo(1);
        Fault incast = fault(demo, Kind.INCAST);
        assertThat(portsWhere(Counter.TRANSMIT_WAIT, ticks -> ticks > 0.01 * HDR_TICKS_PER_HOUR))
                .contains(incast.port())
                .containsAll(incast.victims())
                .hasSize(incast.victims().size() + 1);
        for (PortKey port : fabric.livePorts()) {
            double sendingAndWaiting =
                    increases.get(Counter.TRANSMIT_DATA_BYTES).get(port) / 8.0
                            + increases.get(Counter.TRANSMIT_WAIT).get(port);
            assertThat(sendingAndWaiting).isLessThan(HDR_TICKS_PER_HOUR);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aHealthyClusterHasOnlyItsReboot(long seed) {
        DemoCluster demo = DemoCluster.of(seed, Shape.random(seed), Set.of());
        watch(demo, DemoCluster.PAST.minus(HOUR), DemoCluster.PAST);

        long rebooted = demo.reboots().get(demo.reboots().size() - 1).guid();
        assertThat(demo.faults()).isEmpty();
        assertThat(portsWhere(Counter.SYMBOL_ERROR, errors -> errors > 2)).isEmpty();
        assertThat(portsWhere(Counter.TRANSMIT_WAIT, ticks -> ticks > 0.01 * HDR_TICKS_PER_HOUR))
                .isEmpty();
        assertThat(portsWhere(Counter.LINK_DOWNED, downs -> downs > 0))
                .containsExactly(
                        fabric.node(rebooted).port(1).peer().orElseThrow().key());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void onOmniPathTheBadCableAloneLosesQualityAndLatchesErrors(long seed) {
        DemoCluster demo = DemoCluster.omniPath(seed, Shape.random(seed), EnumSet.allOf(Kind.class));
        Fault bad = fault(demo, Kind.BAD_CABLE);
        watch(demo, bad.since(), bad.since().plus(HOUR));
        assertThat(fabric.port(bad.port()).omniPath().linkQuality()).isEqualTo(4);
        watch(demo, DemoCluster.PAST.minus(HOUR), DemoCluster.PAST);

        assertThat(fabric.port(bad.port()).omniPath().linkQuality()).isEqualTo(2);
        assertThat(portsWhere(demo.bitErrorCounter(), errors -> errors > 720)).containsExactly(bad.port());
        assertThat(fabric.livePorts())
                .filteredOn(port -> fabric.port(port).omniPath().isLatched(ErrorSlot.RECEIVE)
                        || fabric.port(port).omniPath().linkQuality() < 5)
                .containsExactly(bad.port());
        assertThat(fabric.port(fault(demo, Kind.DEGRADED_LINK).peer()).rate())
                .isEqualTo(new LinkRate(1, Speed.OPA_25G));
    }

    @Test
    void theHurtJobMovesLessThanTheEarlierOne() {
        DemoCluster demo = DemoCluster.of(3);

        assertThat(bytesPerSecond(demo, demo.job())).isLessThan(0.8 * bytesPerSecond(demo, demo.earlierJob()));
    }

    @Test
    void theStoryIsTheSameHoweverOftenTheClockIsReadAndGoesOnInLiveTime() {
        DemoCluster demo = DemoCluster.of(7);
        EmulatedFabric watched = demo.start(() -> nanos);
        EmulatedFabric ignored = demo.start(() -> nanos);
        PortKey flapping = fault(demo, Kind.FLAPPING_LINK).port();
        long flapsBeforeLive = 0;
        while (nanos < DemoCluster.PAST.plusDays(1).toNanos()) {
            nanos += 7_300_000_000L;
            long flaps = watched.trueCount(flapping, Counter.LINK_DOWNED);
            flapsBeforeLive = nanos < DemoCluster.PAST.toNanos() ? flaps : flapsBeforeLive;
        }

        assertThat(ignored.trueCount(flapping, Counter.LINK_DOWNED)).isGreaterThan(flapsBeforeLive + 100);
        for (PortKey port : watched.livePorts()) {
            for (Counter counter : Counter.FIRST_SET) {
                assertThat(ignored.trueCount(port, counter)).isEqualTo(watched.trueCount(port, counter));
            }
        }
    }

    private double bytesPerSecond(DemoCluster demo, Job job) {
        watch(demo, job.from(), job.to());
        double bytes = job.hosts().stream()
                .map(host -> new PortKey(demo.blueprint().guidOf(host + " mlx5_0"), 1))
                .mapToDouble(increases.get(Counter.TRANSMIT_DATA_BYTES)::get)
                .sum();
        return bytes / job.to().minus(job.from()).toSeconds();
    }

    private void watch(DemoCluster demo, Duration from, Duration to) {
        nanos = 0;
        fabric = demo.start(() -> nanos);
        List<PortKey> ports = fabric.livePorts();
        increases.clear();
        for (Duration age : List.of(from, to)) {
            nanos = age.toNanos();
            for (Counter counter : Counter.FIRST_SET) {
                Map<PortKey, Long> byPort = increases.computeIfAbsent(counter, unused -> new HashMap<>());
                ports.forEach(port -> byPort.merge(port, fabric.trueCount(port, counter), (old, now) -> now - old));
            }
        }
    }

    private List<PortKey> portsWhere(Counter counter, DoublePredicate increase) {
        return increases.get(counter).entrySet().stream()
                .filter(entry -> increase.test(entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static Fault fault(DemoCluster demo, Kind kind) {
        return demo.faults().stream()
                .filter(fault -> fault.kind() == kind)
                .findFirst()
                .orElseThrow();
    }
}
