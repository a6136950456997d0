package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.collect.Simulation.CN1;
import static org.fabtally.agent.collect.Simulation.CN2;
import static org.fabtally.agent.collect.Simulation.CN3;
import static org.fabtally.model.Counter.SYMBOL_ERROR;

import org.fabtally.model.Event;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** cn002 has more of everything than cn001, so under cn001's LID it looks like nothing worse than a few errors. */
class LidMoveTest {
    private static Simulation start(boolean withoutQp0) {
        Simulation sim = Simulation.small();
        sim.withoutQp0 = withoutQp0;
        sim.fabric.stopTraffic();
        sim.hardware(CN1).clearCounters();
        sim.hardware(CN2).clearCounters();
        sim.fabric.add(CN2, SYMBOL_ERROR, 5);
        return sim.sweep(2);
    }

    private static void assertNothingStrayed(Simulation sim) {
        sim.sweep(4);
        assertThat(sim.total(CN1, SYMBOL_ERROR)).isZero();
        assertThat(sim.total(CN2, SYMBOL_ERROR)).isEqualTo(5);
        assertThat(sim.info().portsFailed()).isZero();
        assertThat(sim.count("readings_discarded")).isPositive();
        assertThat(sim.events(Event.Kind.COUNTER_RESET)).isEmpty();
        sim.assertTopologyIsTrue();
    }

    @ParameterizedTest(name = "without QP0: {0}")
    @ValueSource(booleans = {false, true})
    void aSwapSeenAtOneEndProtectsTheOther(boolean withoutQp0) {
        Simulation sim = start(withoutQp0);
        sim.fabric.subnetManager().swapLids(sim.hardware(CN1), sim.hardware(CN2));

        assertNothingStrayed(sim);
        assertThat(sim.events(Event.Kind.LID_CHANGED)).hasSize(2);
    }

    @ParameterizedTest(name = "without QP0: {0}")
    @ValueSource(booleans = {false, true})
    void aLidTakenOverIsNoticedByTheSilenceLeftBehind(boolean withoutQp0) {
        Simulation sim = start(withoutQp0);
        int lidOfCn1 = sim.hardware(CN1).lid();
        sim.fabric
                .subnetManager()
                .setLid(sim.hardware(CN1), sim.fabric.subnetManager().spareLid());
        sim.fabric.subnetManager().setLid(sim.hardware(CN2), lidOfCn1);

        assertNothingStrayed(sim);
    }

    @ParameterizedTest(name = "without QP0: {0}")
    @ValueSource(booleans = {false, true})
    void afterAnotherSubnetManagerTakesOverEveryLidIsConfirmed(boolean withoutQp0) {
        Simulation sim = start(withoutQp0);
        long confirmed = sim.count("lids_confirmed");
        sim.fabric.subnetManager().moveTo(sim.hardware(CN3));
        sim.sweep(1);

        assertThat(sim.count("lids_confirmed") - confirmed).isEqualTo(8);
        assertThat(sim.events(Event.Kind.SM_CHANGED)).hasSize(1);
        sim.fabric.subnetManager().renumber();
        assertNothingStrayed(sim);
    }
}
