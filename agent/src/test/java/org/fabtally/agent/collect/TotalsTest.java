package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.collect.Simulation.CN1;
import static org.fabtally.agent.collect.Simulation.CN2;
import static org.fabtally.agent.collect.Simulation.LEAF1;
import static org.fabtally.agent.collect.Simulation.SMALL_PORTS;
import static org.fabtally.model.Counter.RECEIVE_DATA_BYTES;
import static org.fabtally.model.Counter.RECEIVE_ERRORS;
import static org.fabtally.model.Counter.SYMBOL_ERROR;
import static org.fabtally.model.Counter.TRANSMIT_DATA_BYTES;

import java.time.Duration;
import org.fabtally.emulator.Capabilities;
import org.fabtally.emulator.EmulatedNode.Silence;
import org.fabtally.emulator.Request;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.junit.jupiter.api.Test;

class TotalsTest {
    private final Simulation sim = Simulation.small();

    @Test
    void aTotalStartsAtWhatTheHardwareHeldAndHealthyPortsShowZeros() {
        sim.fabric.add(CN1, SYMBOL_ERROR, 7);
        sim.sweep(1);

        assertThat(sim.total(CN1, SYMBOL_ERROR)).isEqualTo(7);
        assertThat(sim.quality(CN1).isClean()).isTrue();
        assertThat(Counter.FIRST_SET).allMatch(counter -> sim.supports(CN2, counter));
        assertThat(sim.total(CN2, SYMBOL_ERROR)).isZero();
        assertThat(sim.fabric.hardwareValue(CN1, SYMBOL_ERROR)).hasValue(7);
        sim.assertExact();
    }

    @Test
    void aWordIsFourBytesAtEveryWidth() {
        sim.fabric.stopTraffic();
        sim.hardware(CN1).setLinkRate(new LinkRate(2, Speed.HDR));
        sim.sweep(1);
        long received = sim.total(CN1, RECEIVE_DATA_BYTES);
        long sent = sim.total(CN2, TRANSMIT_DATA_BYTES);
        sim.fabric.add(CN1, RECEIVE_DATA_BYTES, 4000);
        sim.fabric.add(CN2, TRANSMIT_DATA_BYTES, 4000);
        sim.sweep(1);

        assertThat(sim.total(CN1, RECEIVE_DATA_BYTES) - received).isEqualTo(4000);
        assertThat(sim.total(CN2, TRANSMIT_DATA_BYTES) - sent).isEqualTo(4000);
    }

    @Test
    void capabilitiesDecideBetweenOneRequestAndTwo() {
        sim.node(CN1).setCapabilities(Capabilities.EXTENDED);
        sim.node(CN2).setCapabilities(Capabilities.NARROW.withoutTransmitWait().withoutQp1Dropped());
        sim.fabric.add(CN1, SYMBOL_ERROR, 9);
        sim.sweep(2);

        assertThat(sim.info().madsSent()).isEqualTo(SMALL_PORTS + 1);
        assertThat(sim.total(CN1, SYMBOL_ERROR)).isEqualTo(9);
        assertThat(sim.total(CN1, TRANSMIT_DATA_BYTES)).as("past 32 bits").isGreaterThan(4L << 32);
        assertThat(sim.quality(CN1).saturated() & TRANSMIT_DATA_BYTES.bit()).isZero();
        assertThat(sim.quality(CN2).words()).contains("saturated:transmit_data_bytes");
        assertThat(sim.supports(CN2, Counter.TRANSMIT_WAIT)).isFalse();
        assertThat(sim.supports(CN2, Counter.QP1_DROPPED)).isFalse();
        assertThat(sim.supports(CN2, Counter.UNICAST_TRANSMIT_PACKETS)).isFalse();
    }

    @Test
    void aCounterThatFallsIsResetAloneAndItsNewValueIsTheIncrease() {
        sim.fabric.add(CN1, SYMBOL_ERROR, 100);
        sim.fabric.add(CN1, RECEIVE_ERRORS, 50);
        sim.sweep(1);
        sim.hardware(CN1).clearCounters(SYMBOL_ERROR);
        sim.fabric.add(CN1, SYMBOL_ERROR, 3);
        sim.sweep(1);

        assertThat(sim.quality(CN1).words()).isEqualTo("reset:symbol_error");
        assertThat(sim.total(CN1, SYMBOL_ERROR)).isEqualTo(103);
        assertThat(sim.events(Event.Kind.COUNTER_RESET))
                .singleElement()
                .extracting(Event::text)
                .asString()
                .contains("cn001 mlx5_0 port 1");
        sim.assertExact();
    }

    @Test
    void aFullCounterStaysFlaggedAndIsReportedOnce() {
        sim.fabric.stopTraffic();
        sim.node(CN1).setCapabilities(Capabilities.EXTENDED.withoutTransmitWait());
        sim.sweep(1);
        sim.fabric.add(CN1, RECEIVE_ERRORS, 100_000);
        sim.sweep(3);

        assertThat(sim.total(CN1, RECEIVE_ERRORS)).isEqualTo(65_535);
        assertThat(sim.quality(CN1).words()).isEqualTo("saturated:receive_errors");
        assertThat(sim.events(Event.Kind.COUNTER_SATURATED)).hasSize(1);
        assertThat(sim.fabric.audit().clears()).isEmpty();
    }

    @Test
    void totalsAreUnsigned() {
        sim.fabric.add(CN1, SYMBOL_ERROR, Long.MAX_VALUE);
        sim.sweep(1);
        sim.fabric.add(CN1, SYMBOL_ERROR, 10);
        sim.sweep(1);

        assertThat(Long.toUnsignedString(sim.total(CN1, SYMBOL_ERROR))).isEqualTo("9223372036854775817");
        assertThat(sim.quality(CN1).isClean()).isTrue();
    }

    @Test
    void aRateAboveTheLinksIsConfirmedAndFlaggedWhileAFullLinkIsNot() {
        sim.hardware(CN2).setTraffic(25e9);
        sim.sweep(2);
        long confirmed = sim.count("lids_confirmed");
        sim.fabric.add(CN1, TRANSMIT_DATA_BYTES, 260_000_000_000L);
        sim.sweep(1);

        assertThat(sim.quality(CN1).words()).isEqualTo("too_fast:transmit_data_bytes");
        assertThat(sim.quality(CN2).isClean()).isTrue();
        assertThat(sim.count("lids_confirmed")).isEqualTo(confirmed + 1);
    }

    @Test
    void aMissedReadingIsNoZeroAndTheNextCarriesAGap() {
        sim.sweep(1);
        long firstAtMs = sim.readAtMs(CN1);
        sim.node(CN1).setSilence(Silence.PERFMGT);
        sim.sweep(1);

        assertThat(sim.wasRead(CN1)).isFalse();
        assertThat(sim.info().portsFailed()).isEqualTo(1);
        assertThat(sim.readAtMs(CN1)).isEqualTo(firstAtMs);

        sim.node(CN1).setSilence(Silence.NONE);
        sim.sweep(1);
        assertThat(sim.quality(CN1).words()).isEqualTo("gap");
        assertThat(sim.readAtMs(CN1) - firstAtMs).isEqualTo(20_000);
        sim.assertExact();
    }

    @Test
    void anOutageBetweenTwoSweepsLeavesAGapToo() {
        sim.sweep(2).agent().reopen(sim.attach());
        assertThat(sim.sweep(1).quality(CN1).words()).isEqualTo("gap");
        assertThat(sim.sweep(1).quality(CN1).words()).isEmpty();

        sim.clock.advanceNanos(Duration.ofSeconds(40).toNanos());
        sim.agent().runSweeps(1);
        assertThat(sim.quality(CN1).words()).isEqualTo("gap");
    }

    @Test
    void whatWasCountedWhileTheAgentWasAwayIsRecovered() {
        sim.fabric.add(CN1, SYMBOL_ERROR, 100);
        sim.sweep(1);
        sim.hardware(CN1).clearCounters(SYMBOL_ERROR);
        sim.sweep(1).kill();
        sim.fabric.add(CN1, SYMBOL_ERROR, 30);
        sim.clock.advanceNanos(Duration.ofHours(3).toNanos());
        sim.sweep(1);

        assertThat(sim.total(CN1, SYMBOL_ERROR)).isEqualTo(130);
        assertThat(sim.quality(CN1).words()).isEqualTo("gap");
        sim.assertExact();
    }

    @Test
    void withoutItsNotesAnAgentTakesNewBaselinesAndCountsNothingTwice() {
        sim.fabric.add(CN1, SYMBOL_ERROR, 100);
        sim.sweep(1);
        sim.hardware(CN1).clearCounters(SYMBOL_ERROR);
        sim.fabric.add(CN1, SYMBOL_ERROR, 5);
        sim.sweep(1).stop();
        sim.recorder.loseNotes();
        sim.sweep(1);
        sim.fabric.add(CN1, SYMBOL_ERROR, 1);
        sim.sweep(1);

        assertThat(sim.total(CN1, SYMBOL_ERROR)).isEqualTo(106);
    }

    @Test
    void aCounterThatMovesToAWiderSourceIsNotCountedTwice() {
        sim.node(CN1).setCapabilities(Capabilities.EXTENDED);
        sim.fabric.add(CN1, SYMBOL_ERROR, 40);
        sim.sweep(1).stop();
        sim.node(CN1).setCapabilities(Capabilities.WIDE);
        sim.sweep(1);
        sim.fabric.add(CN1, SYMBOL_ERROR, 2);
        sim.sweep(1);

        assertThat(sim.total(CN1, SYMBOL_ERROR)).isEqualTo(42);
    }

    @Test
    void onePortThatRefusesSpoilsNoOtherAndIsReportedOnce() {
        PortKey refusing = new PortKey(LEAF1, 2);
        sim.hardware(refusing).refuseCounters(true);
        sim.sweep(5);

        assertThat(sim.wasRead(refusing)).isFalse();
        assertThat(sim.info().portsRead()).isEqualTo(SMALL_PORTS - 1);
        assertThat(sim.events(Event.Kind.COUNTERS_UNSUPPORTED)).hasSize(1);
    }

    @Test
    void aNodeThatRefusesWhatItClaimsIsReadFromTheNarrowCounters() {
        sim.node(CN1).refuseAttribute(Request.PERFMGT, Request.PORT_COUNTERS_EXTENDED);
        sim.node(CN2).refuseAttribute(Request.PERFMGT, Request.CLASS_PORT_INFO);
        sim.fabric.add(CN1, SYMBOL_ERROR, 4);
        sim.fabric.add(CN2, SYMBOL_ERROR, 5);
        sim.sweep(2);

        assertThat(sim.total(CN1, SYMBOL_ERROR)).isEqualTo(4);
        assertThat(sim.total(CN2, SYMBOL_ERROR)).isEqualTo(5);
        assertThat(sim.info().madsSent()).isEqualTo(SMALL_PORTS);
    }

    @Test
    void aWallClockSetBackNeitherReversesTimeNorBendsRatesMuch() {
        sim.sweep(2);
        long beforeMs = sim.info().timeMs();
        sim.clock.stepWall(Duration.ofSeconds(-30));
        sim.agent().runSweeps(1);

        assertThat(sim.info().timeMs() - beforeMs).isBetween(9_900L, 10_000L);
        assertThat(sim.count("clock_ahead_ms")).isGreaterThan(29_000);
        sim.agent().runSweeps(310);
        assertThat(sim.info().timeMs() - sim.clock.wallMs()).isBetween(-20L, 20L);
    }

    @Test
    void aWallClockSetBackByDaysBendsNoRate() {
        sim.sweep(2);
        long beforeMs = sim.info().timeMs();
        sim.clock.stepWall(Duration.ofDays(-2));
        sim.agent().runSweeps(3);

        assertThat(sim.info().timeMs() - beforeMs).isBetween(29_990L, 30_010L);
    }

    @Test
    void aWallClockSetForwardsIsFollowedWithAGap() {
        sim.sweep(2);
        sim.clock.stepWall(Duration.ofHours(1));
        sim.agent().runSweeps(1);

        assertThat(sim.info().timeMs()).isEqualTo(sim.clock.wallMs());
        assertThat(sim.quality(CN1).words()).isEqualTo("gap");
    }
}
