package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.collect.Simulation.CN1;
import static org.fabtally.agent.collect.Simulation.CN2;
import static org.fabtally.agent.collect.Simulation.LEAF1;
import static org.fabtally.model.Counter.LINK_ERROR_RECOVERY;
import static org.fabtally.model.Counter.UNCORRECTABLE_ERRORS;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.fabtally.agent.collect.settings.ReadPolicy;
import org.fabtally.emulator.Audit;
import org.fabtally.emulator.ErrorCause;
import org.fabtally.emulator.ErrorSlot;
import org.fabtally.emulator.Request;
import org.fabtally.model.Counter;
import org.fabtally.model.ErrorRecord;
import org.fabtally.model.Event;
import org.fabtally.model.PortKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The two things that are ever written to an Omni-Path fabric: clears, and the re-arming of ErrorInfo. */
class OmniPathClearingTest {
    private static final PortKey FACING_CN1 = new PortKey(LEAF1, 2);

    private final Simulation sim = Simulation.smallOmniPath();

    static Stream<PortKey> bothKindsOfPort() {
        return Stream.of(CN1, FACING_CN1);
    }

    private static boolean isSet(Request request) {
        return request.method() == Request.SET;
    }

    private long sets(int attribute) {
        return sim.fabric.audit().mads(Request.PERFMGT, attribute, Request.SET);
    }

    private List<String> causes() {
        return sim.events(Event.Kind.ERROR_INFO).stream()
                .map(ErrorRecord::causeIn)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("bothKindsOfPort")
    void theEightBitCounterGoesFarPastItsWidthAndIsClearedAlone(PortKey port) {
        sim.tuning.clearCounters = true;
        sim.fabric.add(port, LINK_ERROR_RECOVERY, 1000);
        for (int push = 0; push < 5; push++) {
            sim.sweep(1).fabric.add(port, UNCORRECTABLE_ERRORS, 200);
        }
        sim.sweep(2);

        assertThat(sim.total(port, UNCORRECTABLE_ERRORS)).isEqualTo(1000);
        assertThat(sim.fabric.audit().clears())
                .filteredOn(clear -> clear.attribute() == Request.CLEAR_PORT_STATUS)
                .extracting(Audit.Clear::counters)
                .hasSize(5)
                .containsOnly(Set.of(UNCORRECTABLE_ERRORS));
        sim.assertExact();
    }

    @ParameterizedTest
    @CsvSource({"75, 191, 0", "75, 192, 1", "25, 64, 1", "87, 221, 0"})
    void theThresholdIsASetting(int percent, int errors, int clears) {
        sim.tuning.clearCounters = true;
        sim.tuning.policy = new ReadPolicy(true, true, true, 0, percent);
        sim.fabric.add(CN1, UNCORRECTABLE_ERRORS, errors);
        sim.sweep(2);

        assertThat(sets(Request.CLEAR_PORT_STATUS)).isEqualTo(clears);
    }

    @Test
    void withoutClearingNothingIsWrittenAndARecordIsToldOnce() {
        sim.fabric.add(CN1, UNCORRECTABLE_ERRORS, 300);
        sim.sweep(2).hardware(FACING_CN1).omniPath().raise(ErrorCause.uncorrectable(2));
        sim.sweep(2).hardware(FACING_CN1).omniPath().raise(ErrorCause.uncorrectable(3));
        sim.sweep(2);

        assertThat(sim.quality(CN1).words()).isEqualTo("saturated:uncorrectable_errors");
        assertThat(sim.events(Event.Kind.ERROR_INFO))
                .filteredOn(event -> event.guid() == LEAF1)
                .extracting(Event::text)
                .containsExactly("Uncorrectable error on leaf1 port 2: bad tail flit.");
        assertThat(sets(Request.CLEAR_PORT_STATUS) + sets(Request.ERROR_INFO)).isZero();
    }

    @ParameterizedTest
    @MethodSource("bothKindsOfPort")
    void aRecordIsNotToldAgainAfterARestartUntilItHasBeenRearmed(PortKey port) {
        sim.tuning.policy = new ReadPolicy(true, true, true, 0x8001, 75);
        sim.sweep(2).hardware(port).omniPath().raise(ErrorCause.uncorrectable(4));
        sim.sweep(2).stop();
        sim.hardware(port).omniPath().raise(ErrorCause.uncorrectable(2));
        sim.hardware(port).omniPath().raise(ErrorCause.bufferOverrun(3));
        sim.sweep(2).stop();
        sim.tuning.clearCounters = true;
        sim.sweep(3).stop();
        assertThat(causes()).containsExactly("internal fault", "no room on SC 3");

        sim.tuning.clearCounters = false;
        sim.hardware(port).omniPath().raise(ErrorCause.uncorrectable(4));
        sim.sweep(2).assertExact();
        assertThat(causes()).containsExactly("internal fault", "no room on SC 3", "internal fault");
    }

    @Test
    void aRecordFromBeforeThePortsFirstReadingSaysSo() {
        sim.hardware(FACING_CN1).omniPath().raise(ErrorCause.uncorrectable(4));
        sim.sweep(1).hardware(FACING_CN1).omniPath().raise(ErrorCause.bufferOverrun(3));
        List<Event> told = sim.sweep(1).events(Event.Kind.ERROR_INFO);

        assertThat(told.get(0).text())
                .isEqualTo("Uncorrectable error on leaf1 port 2, from before its first reading: internal fault.");
        assertThat(told).map(ErrorRecord::isOfUnknownAge).containsExactly(true, false);
        assertThat(causes()).containsExactly("internal fault", "no room on SC 3");
    }

    @Test
    void nothingIsWrittenUntilItIsOnDisk() {
        List<Boolean> syncedAtSet = new ArrayList<>();
        sim.fabric
                .network()
                .dropRequests(
                        request -> isSet(request) && !syncedAtSet.add(sim.recorder.synced && !causes().isEmpty()));
        sim.tuning.clearCounters = true;
        sim.recorder.paused = true;
        sim.fabric.add(FACING_CN1, UNCORRECTABLE_ERRORS, 200);
        sim.sweep(3);
        assertThat(syncedAtSet).isEmpty();

        sim.recorder.paused = false;
        sim.sweep(3);
        assertThat(syncedAtSet).containsExactly(true, true);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anUnansweredClearIsNotSentAgainAndCountsNothingTwice(boolean worked) {
        sim.tuning.clearCounters = true;
        sim.fabric.add(FACING_CN1, UNCORRECTABLE_ERRORS, 200);
        sim.fabric
                .network()
                .dropReplies(request -> worked && isSet(request))
                .dropRequests(request -> !worked && isSet(request));
        sim.sweep(1);
        assertThat(sets(Request.CLEAR_PORT_STATUS)).isOne();

        sim.fabric.add(FACING_CN1, UNCORRECTABLE_ERRORS, 20);
        assertThat(sim.sweep(1).total(FACING_CN1, UNCORRECTABLE_ERRORS)).isEqualTo(220);
    }

    @Test
    void errorsThatMakeUpForAClearExactlyAreStillCounted() {
        sim.tuning.clearCounters = true;
        sim.fabric.add(FACING_CN1, UNCORRECTABLE_ERRORS, 200);
        sim.sweep(1).fabric.add(FACING_CN1, Counter.TRANSMIT_DISCARDS, 200);

        sim.assertExact();
    }

    @ParameterizedTest
    @MethodSource("bothKindsOfPort")
    void everyRecordIsDecodedAndRearmed(PortKey port) {
        sim.tuning.clearCounters = true;
        sim.sweep(1);
        List.of(
                        ErrorCause.receive(5, 0x1122, 0x3344),
                        ErrorCause.bufferOverrun(19),
                        ErrorCause.transmitConstraint(0x8002, 70_000),
                        ErrorCause.receiveConstraint(2, 0x8003, 9),
                        ErrorCause.relayBadEgress(70_001, 17, 70_002),
                        ErrorCause.uncorrectable(4),
                        ErrorCause.fmConfig(3, 6))
                .forEach(sim.hardware(port).omniPath()::raise);
        sim.sweep(2);

        assertThat(causes())
                .containsExactly(
                        "bad DLID (first flits 0000000000001122 0000000000003344)",
                        "no room on SC 19",
                        "P_Key violation (P_Key 0x8002, from LID 70000)",
                        "SLID out of range (P_Key 0x8003, from LID 9)",
                        "bad egress port 17 for DLID 70002 (from LID 70001)",
                        "internal fault",
                        "bad credit acknowledgement on VL 6");
        assertThat(sim.events(Event.Kind.ERROR_INFO))
                .map(event -> ErrorRecord.of(event).orElseThrow())
                .containsExactly(ErrorRecord.values());
        assertThat(ErrorSlot.values()).noneMatch(sim.hardware(port).omniPath()::isLatched);
        assertThat(sets(Request.ERROR_INFO)).isOne();

        sim.hardware(port).omniPath().raise(ErrorCause.uncorrectable(4));
        sim.hardware(port).omniPath().raise(ErrorCause.relayDlidOutOfRange(3, 2, 99));
        sim.sweep(1);
        assertThat(causes()).endsWith("DLID 99 out of range on SC 2 (from LID 3)", "internal fault");
    }

    @Test
    void aRecordThatComesJustBeforeTheRearmingIsKept() {
        sim.tuning.clearCounters = true;
        sim.sweep(1).hardware(CN1).omniPath().raise(ErrorCause.uncorrectable(0));
        sim.fabric.network().dropRequests(request -> {
            if (isSet(request) && causes().size() == 1) {
                sim.hardware(CN1).omniPath().raise(ErrorCause.fmConfig(1, 4));
            }
            return false;
        });
        sim.sweep(3);

        assertThat(causes()).containsExactly("bad head flit", "bad tail distance 4");
    }

    @Test
    void aRecordIsNotPinnedOnTheNodeWhoseLidItsOwnerTook() {
        sim.fabric.stopTraffic();
        sim.sweep(2).hardware(CN2).omniPath().raise(ErrorCause.uncorrectable(1));
        sim.fabric.subnetManager().swapLids(sim.hardware(CN1), sim.hardware(CN2));
        sim.sweep(4);

        assertThat(sim.events(Event.Kind.ERROR_INFO)).extracting(Event::guid).containsExactly(CN2.guid());
    }

    @Test
    void countersAreReadThoughErrorInfoIsNeverAnswered() {
        sim.fabric.network().dropRequests(request -> request.isPerfMgt() && request.attribute() == Request.ERROR_INFO);
        sim.sweep(1).fabric.add(FACING_CN1, UNCORRECTABLE_ERRORS, 3);
        sim.sweep(5);

        assertThat(sim.recorder.flags.get(FACING_CN1).isClean()).isTrue();
        assertThat(sim.count("timeouts")).isEqualTo(2);
        sim.assertExact();
    }
}
