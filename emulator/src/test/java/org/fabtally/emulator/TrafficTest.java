package org.fabtally.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.emulator.Guest.*;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrafficTest {
    private static final PortKey FACING_FAR = new PortKey(LEAF2, 3);

    /** Counts are whole words, and the pattern and the idle traffic each round on their own. */
    private static final int ROUNDING_BYTES = 12;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void countsNeverFallNorOutrunTheLinkAndBothEndsAgree(long seed) {
        Guest guest = new Guest(twoLeaves().build(), seed);
        EmulatedFabric fabric = guest.fabric;
        EmulatedPort port = fabric.port(FAR_PORT);
        SplittableRandom random = new SplittableRandom(seed);
        long[] before = new long[Counter.FIRST_SET_COUNT];
        for (int step = 0; step < 5_000; step++) {
            switch (random.nextInt(100)) {
                case 0 ->
                    port.setLinkRate(
                            new LinkRate(random.nextBoolean() ? 1 : 12, Speed.values()[random.nextInt(1, 10)]));
                case 1 -> port.setLoad(random.nextDouble(), 1);
                case 2 -> port.setLoad(0, 1);
                case 3 -> fabric.node(FAR).reboot(Duration.ofSeconds(3));
                default -> {}
            }
            long nanos = (long) Math.pow(10, random.nextDouble(13));
            guest.nanos += nanos;

            long bytes = fabric.trueCount(FAR_PORT, Counter.TRANSMIT_DATA_BYTES) - before[0];
            assertThat((double) bytes).isLessThanOrEqualTo(port.rate().bytesPerSecond() * nanos / 1e9 + ROUNDING_BYTES);
            for (Counter counter : Counter.FIRST_SET) {
                long now = fabric.trueCount(FAR_PORT, counter);
                assertThat(now).isGreaterThanOrEqualTo(before[counter.id()]);
                before[counter.id()] = now;
            }
            assertThat(fabric.trueCount(FACING_FAR, Counter.RECEIVE_DATA_BYTES))
                    .isEqualTo(before[Counter.TRANSMIT_DATA_BYTES.id()]);
            assertThat(fabric.trueCount(FACING_FAR, Counter.RECEIVE_PACKETS))
                    .isEqualTo(before[Counter.UNICAST_TRANSMIT_PACKETS.id()]
                            + before[Counter.MULTICAST_TRANSMIT_PACKETS.id()]);
        }
        assertThat(fabric.age()).isGreaterThan(Duration.ofDays(10));
    }

    @Test
    void aFabricHasIdleAndBusyLinksAndItsSeedDecidesWhich() {
        List<Long> bytes = oneSecond(1);

        assertThat(bytes.stream().filter(count -> count < 1000).count()).isBetween(230L, 380L);
        assertThat(bytes.stream().filter(count -> count > 2.5e9).count()).isBetween(60L, 250L);
        assertThat(oneSecond(1)).isEqualTo(bytes);
        assertThat(oneSecond(2)).isNotEqualTo(bytes);
    }

    @Test
    void nothingCountsWhileTrafficIsStoppedOrTheLinkIsDown() {
        Guest guest = ofTwoLeaves();
        EmulatedFabric fabric = guest.fabric;
        fabric.port(FAR_PORT).setTraffic(400);
        fabric.port(FAR_PORT).setCounterRate(Counter.SYMBOL_ERROR, 0.5);
        fabric.at(Duration.ofSeconds(3), fabric::stopTraffic);
        fabric.at(Duration.ofSeconds(10), fabric::startTraffic);
        fabric.at(Duration.ofSeconds(13), fabric.port(FACING_FAR)::pullCable);
        guest.pass(1000);

        assertThat(fabric.trueCount(FACING_FAR, Counter.RECEIVE_DATA_BYTES)).isEqualTo(2400);
        assertThat(fabric.trueCount(FAR_PORT, Counter.SYMBOL_ERROR)).isEqualTo(3);
        assertThat(fabric.trueCount(FAR_PORT, Counter.LINK_DOWNED)).isEqualTo(1);
    }

    @Test
    void aFixedRateIsHeldToTheLinks() {
        Guest guest = ofTwoLeaves();
        guest.fabric.port(FAR_PORT).setTraffic(1e15);
        guest.pass(2);

        assertThat(guest.fabric.trueCount(FAR_PORT, Counter.TRANSMIT_DATA_BYTES))
                .isEqualTo(50_000_000_000L);
    }

    private static List<Long> oneSecond(long seed) {
        Guest guest = new Guest(Blueprints.fatTree(8), seed);
        guest.pass(1);
        return guest.fabric.livePorts().stream()
                .map(port -> guest.fabric.trueCount(port, Counter.TRANSMIT_DATA_BYTES))
                .toList();
    }
}
