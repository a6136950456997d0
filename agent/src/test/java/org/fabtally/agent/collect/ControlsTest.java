package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.collect.Simulation.CN1;
import static org.fabtally.agent.collect.Simulation.CN2;
import static org.fabtally.agent.collect.Simulation.LEAF1;

import java.time.Duration;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.collect.loop.Controls;
import org.fabtally.agent.collect.settings.ReadPolicy;
import org.fabtally.emulator.Redirect;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.PortKey;
import org.junit.jupiter.api.Test;

class ControlsTest {
    private final Simulation sim = Simulation.small();

    @Test
    void whileDisabledNothingIsSentAndAfterwardsTotalsAreExactAndFlagTheGap() {
        sim.sweep(2).agent().controls().setEnabled(false);
        sim.agent().controls().sweepNow();
        var before = sim.agent().status().counts();
        sim.agent().runFor(Duration.ofMinutes(5));
        assertThat(sim.agent().status().counts()).isEqualTo(before);
        assertThat(sim.agent().status().state()).isEqualTo(CollectorStatus.State.WAITING);

        sim.agent().controls().setEnabled(true);
        sim.agent().runFor(Duration.ofSeconds(1));
        assertThat(sim.info().id()).isEqualTo(3);
        assertThat(sim.quality(CN1).gap()).isTrue();
        assertThat(sim.count("sweeps_missed")).isZero();
        assertThat(sim.agent().status().state()).isEqualTo(CollectorStatus.State.COLLECTING);
        sim.assertExact();
    }

    @Test
    void aSweepOnDemandComesAtOnceAndTheCadenceGoesOnFromIt() {
        sim.sweep(2).agent().controls().sweepNow();
        long askedMs = sim.clock.wallMs();
        sim.agent().runSweeps(1);
        assertThat(sim.info().timeMs()).isEqualTo(askedMs);
        assertThat(sim.quality(CN1).isClean()).isTrue();
        sim.agent().runSweeps(1);
        assertThat(sim.info().timeMs()).isEqualTo(askedMs + 10_000);
    }

    @Test
    void aNewIntervalIsInTheHistoryAtOnceAndMissesNoTurn() {
        sim.sweep(2).agent().controls().setInterval(Duration.ofMinutes(3));
        long askedMs = sim.clock.wallMs();
        sim.agent().runSweeps(1);
        assertThat(sim.info().timeMs()).isEqualTo(askedMs);
        assertThat(sim.info().intervalMs()).isEqualTo(180_000);
        sim.agent().runSweeps(1);
        assertThat(sim.info().timeMs()).isEqualTo(askedMs + 180_000);

        sim.agent().runFor(Duration.ofMinutes(1));
        sim.agent().controls().setInterval(Duration.ofSeconds(1));
        sim.agent().runFor(Duration.ofMillis(4500));
        assertThat(sim.info().id()).isEqualTo(9);
        assertThat(sim.agent().status().intervalMs()).isEqualTo(1000);
        assertThat(sim.count("sweeps_missed")).isZero();
    }

    @Test
    void aForgottenRedirectionIsLearnedAgain() {
        sim.hardware(CN1).redirect(Redirect.to(sim.fabric.subnetManager().spareLid(), 5));
        sim.hardware(CN2).redirect(Redirect.to(sim.fabric.subnetManager().spareLid(), 6));
        Controls controls = sim.sweep(2).agent().controls();
        int id = sim.topology().idOf(CN1);
        var done = controls.forgetRedirections(portId -> portId == id);
        sim.agent().runFor(Duration.ofMillis(1));
        assertThat(done).isCompleted();
        assertThat(controls.redirections()).containsOnlyKeys(sim.topology().idOf(CN2));
        sim.assertExact();
        assertThat(controls.redirections().get(id).qp()).isEqualTo(5);
    }

    @Test
    void withoutRedirectionsNotEvenAStoredOneIsUsed() {
        sim.hardware(CN1).redirect(Redirect.to(sim.fabric.subnetManager().spareLid(), 5));
        sim.sweep(2).stop();
        sim.tuning.policy = new ReadPolicy(false, true, true, 0, 75);
        assertThat(sim.sweep(2).wasRead(CN1)).isFalse();
        assertThat(sim.wasRead(CN2)).isTrue();
        assertThat(sim.events(Event.Kind.REDIRECTION_REFUSED)).hasSize(1);
    }

    @Test
    void adaptersThatAreLeftOutDoNotCountAsFailed() {
        sim.tuning.policy = new ReadPolicy(true, false, true, 0, 75);
        assertThat(sim.sweep(2).wasRead(CN1)).isFalse();
        assertThat(sim.wasRead(new PortKey(LEAF1, 2))).isTrue();
        assertThat(sim.info().portsFailed()).isZero();
    }

    @Test
    void aNodeThatMayNotBeAskedIsReadForTheBasicCountersUntilItMay() {
        sim.agent().controls().setAsksCapabilities(false);
        assertThat(sim.sweep(2).supports(CN1, Counter.SYMBOL_ERROR)).isTrue();
        assertThat(sim.supports(CN1, Counter.UNICAST_RECEIVE_PACKETS)).isFalse();
        sim.agent().controls().setAsksCapabilities(true);
        assertThat(sim.sweep(1).supports(CN1, Counter.UNICAST_RECEIVE_PACKETS)).isTrue();
    }
}
