package org.fabtally.agent.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.check.Rig.brief;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.analysis.check.Finding;
import org.fabtally.analysis.check.Kind;
import org.fabtally.analysis.check.Report;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.emulator.EmulatedNode;
import org.fabtally.emulator.EmulatedPort;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.Guids;
import org.fabtally.model.LinkRate;
import org.fabtally.model.NodeType;
import org.fabtally.model.Speed;
import org.fabtally.model.history.TimeRange;
import org.junit.jupiter.api.Test;

class LinkFindingsTest {
    private static final LinkRate HDR = new LinkRate(4, Speed.HDR);
    private static final LinkRate EDR = new LinkRate(4, Speed.EDR);

    private final Rig rig = Rig.small();

    @Test
    void threeFlapsThenTwoCleanHoursClearTheAlarmAndKeepTheEvents() {
        rig.minutes(1);
        flap(rig.port("leaf1", 2), 2);
        assertThat(brief(rig.now())).isEmpty();
        flap(rig.port("leaf1", 2), 1);
        assertThat(brief(rig.now())).containsExactly("critical flapping leaf1:2 cn12:1");

        assertThat(brief(rig.minutes(120).now())).isEmpty();
        List<Event.Kind> events = new ArrayList<>();
        rig.history.events(new TimeRange(0, rig.nowMs()), event -> events.add(event.kind()));
        assertThat(events).filteredOn(Event.Kind.LINK_DOWN::equals).hasSize(3);
        assertThat(brief(rig.sinceTheStart())).containsExactly("critical flapping leaf1:2 cn12:1");
    }

    @Test
    void dropsBetweenTwoSweepsAreFlappingEvenWhileAnotherToolClearsCounters() {
        rig.sweeps(2);
        for (int i = 0; i < 3; i++) {
            rig.port("leaf1", 7).pullCable();
            rig.port("leaf1", 7).restoreCable();
            rig.sweeps(2);
            rig.port("leaf1", 7).clearCounters();
            rig.port("spine1", 1).clearCounters();
            rig.sweeps(1);
        }
        assertThat(rig.now().findings()).extracting(Finding::kind).containsExactly(Kind.FLAPPING);
    }

    @Test
    void rebootsWithTheirBouncesAndTrainingErrorsAreNoFinding() {
        rig.port("cn12", 1).setTraffic(1e9);
        for (int reboot = 0; reboot < 3; reboot++) {
            rig.minutes(16).node("cn12").reboot(Duration.ofMinutes(2), Duration.ofMinutes(1));
            rig.port("leaf1", 2).add(Counter.SYMBOL_ERROR, 20_000);
            rig.port("leaf1", 2).add(Counter.TRANSMIT_DISCARDS, 900);
            assertThat(rig.minutes(1).now().findings()).singleElement().matches(Finding::mayBeReboot);
            rig.minutes(2).port("leaf1", 2).add(Counter.SYMBOL_ERROR, 300);
            flap(rig.port("leaf1", 2), 2);
            assertThat(brief(rig.now())).isEmpty();
        }
        assertThat(brief(rig.sinceTheStart())).isEmpty();
    }

    @Test
    void aHostThatStaysOffBecomesAFindingUntilItIsDeclaredDown() {
        rig.minutes(20).node("cn12").powerOff();
        Report soon = rig.minutes(5).now();
        assertThat(brief(soon)).containsExactly("warning down leaf1:2 cn12:1");
        assertThat(soon.findings().get(0).graceEndsMs())
                .isEqualTo(soon.findings().get(0).sinceMs() + 15 * 60_000);
        assertThat(brief(rig.nowAbout("leaf1"))).isEqualTo(brief(soon));
        assertThat(brief(rig.nowAbout("cn12"))).containsExactly("critical down leaf1:2 cn12:1");
        assertThat(brief(rig.minutes(11).now())).containsExactly("critical down leaf1:2 cn12:1");
        assertThat(rig.now().findings()).noneMatch(Finding::mayBeReboot);

        Mark mark = rig.mark(Mark.Type.DOWN, rig.port("cn12", 1), Mark.NEVER);
        assertThat(brief(rig.now())).isEmpty();
        rig.marks.undo(mark.id(), rig.nowMs(), "ada");
        assertThat(brief(rig.now())).hasSize(1);
    }

    @Test
    void aRebootDoesNotHoldBackWhatWasAlreadyWrongWithTheCable() {
        rig.sweeps(3).port("leaf1", 2).add(Counter.RECEIVE_ERRORS, 50);
        rig.minutes(2).node("cn12").powerOff();
        Finding finding = rig.sweeps(3).now().findings().get(0);
        assertThat(finding.kind()).isEqualTo(Kind.ERRORS);
        assertThat(finding.also()).containsExactly(Kind.DOWN);
        assertThat(finding.mayBeReboot()).isFalse();
    }

    @Test
    void aLinkBetweenSwitchesGetsNoGraceAndClearsWhenItIsBack() {
        rig.minutes(20).port("leaf2", 8).pullCable();
        assertThat(brief(rig.sweeps(2).now()))
                .singleElement()
                .asString()
                .startsWith("critical down")
                .contains("leaf2:8", "spine2:2");
        rig.minutes(5).port("leaf2", 8).restoreCable();
        assertThat(brief(rig.sweeps(3).now())).isEmpty();
        assertThat(rig.sinceTheStart().findings().get(0).summary()).startsWith("Link down for 6 min");
    }

    @Test
    void aDeadSwitchIsOneFindingThatItsHostsShare() {
        rig.minutes(1).node("leaf2").powerOff();
        assertThat(brief(rig.sweeps(3).now())).containsExactly("critical unreachable leaf2:0 spine1:2 spine2:2");
        assertThat(rig.now().findings().get(0).advice())
                .endsWith(
                        "'fabtally mark down " + Guids.format(rig.node("leaf2").guid()) + "'.");
        assertThat(brief(rig.nowAbout("cn23"))).isEqualTo(brief(rig.now()));
        assertThat(brief(rig.nowAbout("cn12"))).isEmpty();

        rig.minutes(5).node("leaf2").powerOn();
        assertThat(brief(rig.minutes(1).now())).isEmpty();
        assertThat(brief(rig.sinceTheStart())).containsExactly("warning unreachable leaf2:0");
    }

    @Test
    void silenceIsUnreachableAndNeverDown() {
        rig.sweeps(3).node("cn13").setSilence(EmulatedNode.Silence.ALL);
        rig.node("spine2").setSilence(EmulatedNode.Silence.PERFMGT);
        assertThat(brief(rig.sweeps(1).now())).isEmpty();
        assertThat(brief(rig.sweeps(5).now()))
                .containsExactly("warning unreachable spine2:0", "warning unreachable cn13:1 leaf1:3");

        rig.node("cn13").setSilence(EmulatedNode.Silence.NONE);
        rig.node("spine2").setSilence(EmulatedNode.Silence.NONE);
        assertThat(brief(rig.minutes(2).now())).isEmpty();
    }

    @Test
    void anAggregationNodeNeedNotAnswer() {
        EmulatedNode engine =
                rig.fabric.addNode(NodePlan.of(NodeType.ADAPTER, 0x9000, "Mellanox Technologies Aggregation Node", 1));
        rig.fabric.connect(rig.port("leaf1", 6).key(), engine.port(1).key(), HDR);
        engine.setSilence(EmulatedNode.Silence.PERFMGT);
        assertThat(brief(rig.minutes(1).now())).isEmpty();
        assertThat(rig.history.topology().node(0x9000)).isNotNull();
    }

    @Test
    void aMovedCableAndASwappedAdapterLeaveNothingBehind() {
        rig.minutes(1)
                .fabric
                .connect(rig.port("leaf1", 5).key(), rig.port("cn12", 1).key(), HDR);
        EmulatedNode older = rig.fabric.addNode(NodePlan.of(NodeType.ADAPTER, 0x9000, "cn13 new", 1));
        rig.fabric.removeNode(rig.node("cn13").guid());
        rig.fabric.connect(rig.port("leaf1", 3).key(), older.port(1).key(), EDR);
        rig.port("leaf1", 3).setSupportedRate(HDR);
        assertThat(brief(rig.minutes(2).now())).isEmpty();
    }

    @Test
    void aLinkSlowerThanItHasBeenIsFoundEvenIfItsEndsNowClaimNoMore() {
        rig.minutes(1).port("leaf1", 2).setLinkRate(EDR);
        rig.port("cn12", 1).setSupportedRate(EDR);
        assertThat(brief(rig.sweeps(3).now())).containsExactly("warning slow leaf1:2 cn12:1");
        rig.mark(Mark.Type.REPAIRED, rig.port("leaf1", 2), Mark.NEVER);
        assertThat(brief(rig.sweeps(1).now())).isEmpty();
    }

    @Test
    void aFabricCabledBelowItsPortsIsANoteButOneLaneIsAFinding() {
        rig.fabric.livePorts().forEach(key -> rig.fabric.port(key).setLinkRate(EDR));
        rig.port("leaf2", 1).setLinkRate(new LinkRate(1, Speed.EDR));
        Report report = rig.sweeps(2).now();
        assertThat(brief(report)).containsExactly("warning slow leaf2:1 cn21:1");
        assertThat(report.notes()).singleElement().asString().contains("11 links");
    }

    @Test
    void backPressureIsPutDownToTheFullLinkThatDoesNotWaitItself() {
        rig.fabric.livePorts().forEach(key -> rig.fabric.port(key).setLoad(0.1, 0.2));
        rig.minutes(15).port("leaf2", 3).setLoad(0.95, 1);
        List<EmulatedPort> victims = List.of(rig.port("spine1", 2), rig.port("leaf1", 7), rig.port("cn12", 1));
        victims.forEach(port -> port.setWaitShare(0.6));
        assertThat(brief(rig.sweeps(2).now())).containsExactly("warning congested leaf2:3 cn23:1");
        assertThat(brief(rig.minutes(20).nowAbout("cn12"))).containsExactly("warning congested leaf2:3 cn23:1");
        assertThat(brief(rig.nowAbout("cn13"))).isEmpty();

        victims.forEach(port -> port.setWaitShare(0));
        assertThat(brief(rig.minutes(30).now())).isEmpty();
        assertThat(brief(rig.sinceTheStart())).containsExactly("warning congested leaf2:3 cn23:1");
        assertThat(rig.sinceTheStart().findings().get(0).period().isOngoing()).isFalse();
    }

    @Test
    void portsThatWaitForEachOtherInALoopAreOneFinding() {
        rig.fabric.livePorts().forEach(key -> rig.fabric.port(key).setLoad(0, 0.1));
        List.of(rig.port("leaf1", 7), rig.port("spine1", 2), rig.port("leaf2", 8), rig.port("spine2", 1))
                .forEach(port -> port.setWaitShare(0.9));
        assertThat(rig.minutes(1).now().findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.advice()).contains("credit loops"));
    }

    private void flap(EmulatedPort port, int times) {
        for (int i = 0; i < times; i++) {
            port.pullCable();
            rig.sweeps(2);
            port.restoreCable();
            rig.sweeps(3);
        }
    }
}
