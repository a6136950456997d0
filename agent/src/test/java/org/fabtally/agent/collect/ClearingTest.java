package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.collect.Simulation.CN1;
import static org.fabtally.agent.collect.Simulation.CN2;
import static org.fabtally.model.Counter.LOCAL_LINK_INTEGRITY_ERRORS;
import static org.fabtally.model.Counter.RECEIVE_ERRORS;
import static org.fabtally.model.Counter.SYMBOL_ERROR;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.fabtally.emulator.Audit;
import org.fabtally.emulator.Capabilities;
import org.fabtally.emulator.Redirect;
import org.fabtally.emulator.Request;
import org.fabtally.model.Counter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClearingTest {
    private final Simulation sim = Simulation.small();

    @BeforeEach
    void giveOneHostNarrowErrorCounters() {
        sim.node(CN1)
                .setCapabilities(Capabilities.EXTENDED.withoutTransmitWait().withSharedRegisters());
        sim.tuning.clearCounters = true;
    }

    private static boolean isSet(Request request) {
        return request.method() == Request.SET;
    }

    private long setsSent() {
        return sim.fabric.audit().mads(Request.PERFMGT, Request.PORT_COUNTERS, Request.SET);
    }

    @Test
    void onlyTheCounterThatIsThreeQuartersFullIsCleared() {
        sim.fabric.add(CN1, SYMBOL_ERROR, 49_152);
        sim.fabric.add(CN1, RECEIVE_ERRORS, 49_151);
        sim.fabric.add(CN1, LOCAL_LINK_INTEGRITY_ERRORS, 9);
        sim.fabric.add(CN2, SYMBOL_ERROR, 60_000);
        sim.sweep(2);

        assertThat(sim.fabric.audit().clears())
                .singleElement()
                .extracting(Audit.Clear::counters)
                .isEqualTo(Set.of(SYMBOL_ERROR));
        assertThat(sim.quality(CN1).words()).isEqualTo("cleared:symbol_error");
        sim.assertExact();
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "SYMBOL_ERROR",
                "LINK_ERROR_RECOVERY",
                "EXCESSIVE_BUFFER_OVERRUN_ERRORS",
                "QP1_DROPPED",
                "TRANSMIT_WAIT"
            })
    void aCounterPushedPastItsWidthSeveralTimesHasTheRightTotal(Counter counter) {
        Simulation fresh = Simulation.small();
        fresh.fabric.stopTraffic();
        fresh.node(CN1).setCapabilities(Capabilities.EXTENDED);
        fresh.hardware(CN1).clearCounters();
        fresh.tuning.clearCounters = true;
        long step = (1L << counter.narrowWidthBits()) / 8 * 7;
        fresh.sweep(1);
        for (int push = 0; push < 5; push++) {
            fresh.fabric.add(CN1, counter, step);
            fresh.sweep(1);
        }
        fresh.sweep(1);

        assertThat(fresh.total(CN1, counter)).isEqualTo(5 * step);
        assertThat(fresh.fabric.audit().clears())
                .hasSize(5)
                .allMatch(clear -> clear.counters().equals(Set.of(counter)));
    }

    @Test
    void theReadingIsOnDiskFirstAndWhatCameAfterItIsKept() {
        List<Boolean> syncedAtSet = new ArrayList<>();
        sim.fabric.add(CN1, SYMBOL_ERROR, 50_000);
        sim.fabric.network().dropReplies(request -> {
            if (isSet(request)) {
                syncedAtSet.add(sim.recorder.synced);
            } else if (sim.recorder.last == null
                    && request.isPerfMgt()
                    && request.attribute() == Request.PORT_COUNTERS) {
                sim.fabric.add(CN1, SYMBOL_ERROR, 11);
            }
            return false;
        });
        sim.sweep(2);

        assertThat(syncedAtSet).containsExactly(true);
        assertThat(sim.total(CN1, SYMBOL_ERROR)).isEqualTo(50_011);
    }

    @Test
    void nothingIsClearedWhileRecordingIsPaused() {
        sim.fabric.add(CN1, SYMBOL_ERROR, 50_000);
        sim.recorder.paused = true;
        sim.sweep(3);
        assertThat(setsSent()).isZero();
        assertThat(sim.quality(CN1).isClean()).isTrue();

        sim.recorder.paused = false;
        sim.sweep(1);
        assertThat(setsSent()).isEqualTo(1);
    }

    @Test
    void anUnansweredSetThatWorkedIsNotSentAgain() {
        sim.fabric.add(CN1, SYMBOL_ERROR, 50_000);
        sim.fabric.network().dropReplies(ClearingTest::isSet);
        sim.sweep(1);
        sim.fabric.add(CN1, SYMBOL_ERROR, 20);
        sim.sweep(1);

        assertThat(setsSent()).isEqualTo(1);
        assertThat(sim.quality(CN1).words()).isEqualTo("cleared:symbol_error");
        sim.assertExact();
    }

    @Test
    void anUnansweredSetThatDidNotWorkCountsNothingTwice() {
        sim.fabric.add(CN1, SYMBOL_ERROR, 50_000);
        sim.fabric.network().dropRequests(ClearingTest::isSet);
        sim.sweep(1);
        assertThat(setsSent()).isEqualTo(1);
        sim.fabric.add(CN1, SYMBOL_ERROR, 20);
        sim.sweep(1);

        assertThat(sim.total(CN1, SYMBOL_ERROR)).isEqualTo(50_020);
    }

    @Test
    void aKillJustAfterTheSetStillShowsAsOurClear() {
        sim.fabric.add(CN1, SYMBOL_ERROR, 50_000);
        sim.sweep(1).kill();
        sim.fabric.add(CN1, SYMBOL_ERROR, 20);
        sim.sweep(1);

        assertThat(sim.quality(CN1).words()).isEqualTo("cleared:symbol_error gap");
        sim.assertExact();
    }

    @Test
    void aClearGoesToTheRedirectedAddress() {
        sim.hardware(CN1).redirect(Redirect.to(sim.fabric.subnetManager().spareLid(), 5));
        sim.sweep(2);
        sim.fabric.add(CN1, SYMBOL_ERROR, 50_000);
        sim.sweep(1);

        assertThat(sim.fabric.hardwareValue(CN1, SYMBOL_ERROR)).hasValue(0);
        assertThat(setsSent()).isEqualTo(1);
        sim.assertExact();
    }

    @Test
    void aStrangerAtTheLidIsNeverCleared() {
        sim.node(CN2).setCapabilities(sim.node(CN1).capabilities());
        sim.sweep(2);
        sim.fabric.add(CN2, SYMBOL_ERROR, 50_000);
        sim.fabric.after(
                Duration.ofSeconds(1), () -> sim.fabric.subnetManager().swapLids(sim.hardware(CN1), sim.hardware(CN2)));
        sim.sweep(1);
        assertThat(setsSent()).isZero();

        sim.sweep(2);
        assertThat(sim.total(CN1, SYMBOL_ERROR)).isZero();
        sim.assertExact();
    }
}
