package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fabtally.agent.collect.Simulation.ADMIN;
import static org.fabtally.agent.collect.Simulation.CN1;
import static org.fabtally.agent.collect.Simulation.CN2;
import static org.fabtally.agent.collect.Simulation.LEAF1;
import static org.fabtally.model.Counter.LANES_DOWN;
import static org.fabtally.model.Counter.LINK_DOWNED;
import static org.fabtally.model.Counter.LINK_QUALITY;
import static org.fabtally.model.Counter.LOCAL_LINK_INTEGRITY_ERRORS;
import static org.fabtally.model.Counter.RECEIVE_ERRORS;
import static org.fabtally.model.Counter.TRANSMIT_DISCARDS;

import java.time.Duration;
import java.util.List;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.collect.settings.ReadPolicy;
import org.fabtally.emulator.Audit;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.FabricKind;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;
import org.fabtally.model.Quality;
import org.fabtally.model.Speed;
import org.fabtally.model.VirtualLanes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Discovering and reading an Omni-Path fabric. */
class OmniPathTest {
    private static final PortKey FACING_CN1 = new PortKey(LEAF1, 2);

    private final Simulation sim = Simulation.smallOmniPath();

    private static long gets(Simulation sim, int attribute) {
        return sim.fabric.audit().mads(Request.PERFMGT, attribute, Request.GET);
    }

    private static Simulation fullSwitch(int vls) {
        Blueprint.Builder plan = Blueprint.builder().addSwitch(LEAF1, "edge", 48);
        for (int port = 1; port <= 48; port++) {
            plan.addAdapter(0x1000 + 16 * port, "cn" + port + " hfi1_0", 1).cable(LEAF1, port, 0x1000 + 16 * port, 1);
        }
        Simulation full =
                new Simulation(plan.localPort(new PortKey(0x1010, 1)).build().asOmniPath(), 1);
        full.tuning.policy = new ReadPolicy(true, true, true, vls, 75);
        return full;
    }

    @Test
    void theFabricIsRecognisedAndEveryCounterIsExact() {
        for (Counter counter : FabricKind.OMNI_PATH.counters()) {
            sim.fabric.add(CN1, counter, 8L * (1 + counter.id() % 20));
            sim.fabric.add(FACING_CN1, counter, 8L * (2 + counter.id() % 20));
        }
        sim.sweep(3);

        assertThat(sim.topology().fabric()).isEqualTo(FabricKind.OMNI_PATH);
        assertThat(Counter.ALL)
                .filteredOn(counter -> sim.supports(CN1, counter))
                .isEqualTo(FabricKind.OMNI_PATH.columns());
        assertThat(sim.port(CN1).rate()).isEqualTo(new LinkRate(4, Speed.OPA_25G));
        assertThat(sim.port(CN1).pkeys()).containsExactly(0x8001, 0x7FFF, 0xFFFF);
        assertThat(sim.port(CN1).mtu()).isGreaterThan(4096);
        assertThat(sim.topology().nameOf(LEAF1)).isEqualTo("leaf1");
        assertThat(sim.fabric.audit().count(Audit.Incident.WRONG_P_KEY)).isZero();
        assertThat(sim.count("timeouts") + sim.count("malformed_replies")).isZero();
        sim.assertTopologyIsTrue();
        sim.assertExact();
    }

    @ParameterizedTest
    @CsvSource({"off, 4", "0 15, 10", "all, 49"})
    void aFull48PortSwitchCostsFewRequestsInAQuietSweep(String vls, int requests) {
        Simulation full = fullSwitch(VirtualLanes.parse(vls));
        full.fabric.add(new PortKey(LEAF1, 7), RECEIVE_ERRORS, 3);
        full.sweep(2).fabric.audit().reset();
        full.sweep(1);

        assertThat(full.info().portsRead()).isEqualTo(49 + 48);
        assertThat(full.fabric.audit().mads(Request.PERFMGT))
                .isEqualTo(48 + requests)
                .isEqualTo(full.info().madsSent());
        assertThat(gets(full, Request.ERROR_PORT_COUNTERS)).isZero();
        full.assertExact();
    }

    @Test
    void errorsAreReadOnlyWhereTheSummaryMovedEvenByOne() {
        Simulation full = fullSwitch(0);
        full.sweep(2).fabric.audit().reset();
        full.fabric.add(new PortKey(LEAF1, 40), LOCAL_LINK_INTEGRITY_ERRORS, 1);
        full.sweep(1);

        assertThat(full.total(new PortKey(LEAF1, 40), LOCAL_LINK_INTEGRITY_ERRORS))
                .isOne();
        full.sweep(3);
        assertThat(gets(full, Request.ERROR_PORT_COUNTERS)).isOne();
    }

    @Test
    void errorsThatChangeUnderAnEqualSummaryAreFoundInTheEnd() {
        sim.fabric.add(FACING_CN1, RECEIVE_ERRORS, 5);
        sim.sweep(2);
        sim.hardware(FACING_CN1).clearCounters(RECEIVE_ERRORS);
        sim.fabric.add(FACING_CN1, TRANSMIT_DISCARDS, 5);
        sim.sweep(60);

        assertThat(sim.total(FACING_CN1, TRANSMIT_DISCARDS)).isEqualTo(5);
    }

    @Test
    void whatALinkZeroesAsItComesUpIsFlaggedButIsNoUnexpectedClear() {
        sim.fabric.add(CN1, RECEIVE_ERRORS, 50);
        sim.fabric.add(FACING_CN1, RECEIVE_ERRORS, 50);
        sim.sweep(2).hardware(CN1).pullCable();
        sim.sweep(3).hardware(CN1).restoreCable();
        sim.fabric.add(FACING_CN1, RECEIVE_ERRORS, 2);
        sim.sweep(12);

        assertThat(sim.total(FACING_CN1, RECEIVE_ERRORS)).isEqualTo(52);
        assertThat(sim.total(CN1, LINK_DOWNED)).isOne();
        assertThat(sim.events(Event.Kind.COUNTER_RESET)).isEmpty();
        for (PortKey end : List.of(CN1, FACING_CN1)) {
            Quality flags = sim.recorder.flags.get(end);
            assertThat(Counter.in(flags.reset()))
                    .containsExactlyInAnyOrder(
                            RECEIVE_ERRORS,
                            Counter.LINK_ERROR_RECOVERY,
                            LOCAL_LINK_INTEGRITY_ERRORS,
                            Counter.EXCESSIVE_BUFFER_OVERRUN_ERRORS);
            assertThat(FabricKind.OMNI_PATH.isUnexpectedClear(flags)).isFalse();
        }
        assertThat(sim.recorder.flags.get(CN2).flaggedCounters()).isZero();

        sim.hardware(FACING_CN1).clearCounters(RECEIVE_ERRORS);
        assertThat(sim.sweep(1).quality(FACING_CN1).words()).isEqualTo("reset:receive_errors");
    }

    @Test
    void errorsThatCameAndWentBetweenTwoReadingsLeaveAFlag() {
        sim.sweep(2).fabric.add(FACING_CN1, RECEIVE_ERRORS, 50);
        sim.hardware(CN1).pullCable();
        sim.hardware(CN1).restoreCable();
        sim.sweep(12);

        assertThat(sim.total(FACING_CN1, RECEIVE_ERRORS)).isZero();
        assertThat(sim.recorder.flags.get(FACING_CN1).words()).contains("reset:receive_errors");
    }

    @Test
    void aDropIsNoEventOfLinkQualityUnlessThatWasOrComesBackLow() {
        sim.sweep(2).hardware(CN1).pullCable();
        sim.sweep(3).hardware(CN1).restoreCable();
        assertThat(sim.sweep(12).events(Event.Kind.LINK_QUALITY_CHANGED)).isEmpty();

        sim.hardware(CN1).pullCable();
        sim.sweep(3).hardware(CN1).restoreCable();
        sim.hardware(FACING_CN1).omniPath().setLinkQuality(2);
        assertThat(sim.sweep(12).events(Event.Kind.LINK_QUALITY_CHANGED))
                .extracting(Event::text)
                .containsExactly("Link quality on leaf1 port 2 went from 0 to 2, of 5.");
    }

    @Test
    void gaugesFallAndRiseAndEachChangeIsAnEvent() {
        sim.hardware(FACING_CN1).setTraffic(12e9);
        sim.hardware(CN1).setTraffic(12e9);
        sim.sweep(2);
        assertThat(sim.total(CN1, LINK_QUALITY)).isEqualTo(5);
        sim.hardware(CN1).omniPath().setLinkQuality(2);
        sim.hardware(CN1).omniPath().setLanesDown(1);
        sim.sweep(4);

        assertThat(sim.total(CN1, LINK_QUALITY)).isEqualTo(2);
        assertThat(sim.total(CN1, LANES_DOWN)).isOne();
        assertThat(sim.total(FACING_CN1, LANES_DOWN)).isZero();
        assertThat(sim.port(FACING_CN1).rate().width()).isEqualTo(3);
        assertThat(sim.port(CN1).rate().width()).isEqualTo(4);
        assertThat(sim.recorder.flags.get(FACING_CN1).flaggedCounters()).isZero();
        assertThat(sim.events(Event.Kind.LINK_QUALITY_CHANGED))
                .extracting(Event::text)
                .containsExactly("Link quality on cn001 mlx5_0 port 1 went from 5 to 2, of 5.");
        assertThat(sim.events(Event.Kind.LANES_DOWN_CHANGED))
                .extracting(Event::text)
                .containsExactly("Lanes down on cn001 mlx5_0 port 1 went from 0 to 1.");
    }

    @Test
    void virtualLanesCarryOnAcrossAnOutsideClearAndARestart() {
        sim.tuning.policy = new ReadPolicy(true, true, true, 0x8003, 75);
        sim.hardware(FACING_CN1).omniPath().addOnVl(15, TRANSMIT_DISCARDS, 7);
        sim.fabric.stopTraffic();
        sim.sweep(2).hardware(FACING_CN1).clearCounters();
        sim.sweep(1).stop();
        sim.fabric.startTraffic();
        sim.hardware(FACING_CN1).omniPath().addOnVl(15, TRANSMIT_DISCARDS, 2);
        sim.sweep(2).assertExact();

        assertThat(sim.recorder.last.ofVl(15).total(sim.topology().idOf(FACING_CN1), TRANSMIT_DISCARDS))
                .isEqualTo(9);
    }

    @Test
    void onePortThatRefusesCostsTheOthersNothing() {
        sim.hardware(FACING_CN1).refuseCounters(true);
        sim.sweep(3);

        assertThat(sim.info().portsFailed()).isOne();
        assertThat(sim.wasRead(new PortKey(LEAF1, 3))).isTrue();
        assertThat(sim.events(Event.Kind.COUNTERS_UNSUPPORTED))
                .singleElement()
                .extracting(Event::port)
                .isEqualTo(2);
    }

    @Test
    void aNodeThatMayNotManageIsToldSoAndSendsNothingIntoTheFabric() {
        sim.hardware(ADMIN).setPkeys(0x8001, 0x7FFF);

        assertThatThrownBy(() -> sim.sweep(1))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContainingAll("not allowed to manage", "0xffff", "MgmtAllowed");
        assertThat(sim.fabric.audit().mads()).isOne();
    }

    @Test
    void askingTheSaForTheFabricSaysWhatToDoInstead() {
        sim.tuning.discovery = CollectorSettings.Discovery.SA;
        sim.agent().runFor(Duration.ofSeconds(30));

        assertThat(sim.agent().status().toString()).contains("On Omni-Path, set discovery to auto");
    }

    @Test
    void aKeyThatComesAMomentAfterTheLidIsWaitedFor() {
        sim.hardware(ADMIN).setPkeys(0x8001, 0x7FFF);
        sim.fabric.after(Duration.ofMillis(1500), () -> sim.hardware(ADMIN).setPkeys(0x8001, 0xFFFF, 0x7FFF));

        assertThat(sim.sweep(1).wasRead(CN2)).isTrue();
    }
}
