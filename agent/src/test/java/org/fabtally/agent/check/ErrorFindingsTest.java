package org.fabtally.agent.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.check.Rig.brief;
import static org.fabtally.model.Counter.RECEIVE_REMOTE_PHYSICAL_ERRORS;
import static org.fabtally.model.Counter.SYMBOL_ERROR;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.fabtally.analysis.check.Finding;
import org.fabtally.analysis.check.Kind;
import org.fabtally.analysis.check.Note;
import org.fabtally.analysis.check.Repair;
import org.fabtally.analysis.check.Report;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.emulator.Capabilities;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Speed;
import org.fabtally.model.history.TimeRange;
import org.junit.jupiter.api.Test;

class ErrorFindingsTest {
    private final Rig rig = Rig.small();

    @Test
    void aFaultThatBeganTwoSweepsAgoIsFoundWithTheCountingEndFirst() {
        rig.minutes(70).port("cn12", 1).setCounterRate(SYMBOL_ERROR, 1);
        assertThat(brief(rig.sweeps(2).now())).containsExactly("warning errors cn12:1 leaf1:2");
    }

    @Test
    void sinceWhenComesFromBeforeTheRangeAndTheFindingClearsAfterACleanHour() {
        rig.minutes(20).port("leaf1", 2).setCounterRate(SYMBOL_ERROR, 5);
        long beganMs = rig.nowMs();
        Finding finding = rig.minutes(150).now().findings().get(0);
        assertThat(finding.sinceMs()).isBetween(beganMs, beganMs + 70_000);
        assertThat(finding.period().orEarlier()).isFalse();

        rig.port("leaf1", 2).setCounterRate(SYMBOL_ERROR, 0);
        assertThat(rig.minutes(30).now().findings().get(0).period().isOngoing()).isFalse();
        assertThat(brief(rig.minutes(31).now())).isEmpty();
        assertThat(brief(rig.sinceTheStart())).containsExactly("critical errors leaf1:2 cn12:1");
    }

    @Test
    void theSameRateIsFineWithoutErrorCorrectionAndAFaultWithIt() {
        for (var port : List.of(rig.port("leaf1", 2), rig.port("cn12", 1))) {
            port.setLinkRate(new LinkRate(4, Speed.QDR));
            port.setSupportedRate(new LinkRate(4, Speed.QDR));
        }
        rig.port("leaf1", 2).setCounterRate(SYMBOL_ERROR, 50 / 3600.0);
        rig.port("leaf1", 3).setCounterRate(SYMBOL_ERROR, 50 / 3600.0);
        assertThat(brief(rig.minutes(60).now())).containsExactly("warning errors leaf1:3 cn13:1");
    }

    @Test
    void aCableIsOneFindingWhateverIsWrongAtEitherEnd() {
        rig.sweeps(2).port("leaf1", 2).add(SYMBOL_ERROR, 20);
        rig.port("cn12", 1).add(SYMBOL_ERROR, 900);
        rig.port("cn12", 1).setLinkRate(new LinkRate(1, Speed.HDR));
        Report report = rig.sweeps(3).now();
        assertThat(brief(report)).containsExactly("critical errors cn12:1 leaf1:2");
        assertThat(report.findings().get(0).also()).containsExactly(Kind.SLOW);
        assertThat(report.findings().get(0).advice()).contains("Both directions");
        assertThat(brief(report.ofKinds(Set.of(Kind.SLOW)))).containsExactly("warning slow leaf1:2 cn12:1");
        assertThat(brief(rig.nowAbout("cn13"))).isEmpty();
    }

    @Test
    void cablesThatOnlyPassSpoiltPacketsOnAreBlamedOnlyWhenNoSourceIsKnown() {
        rig.sweeps(2).port("spine1", 1).add(RECEIVE_REMOTE_PHYSICAL_ERRORS, 500);
        assertThat(brief(rig.sweeps(1).now())).containsExactly("warning errors spine1:1 leaf1:7");
        rig.port("leaf1", 2).add(Counter.RECEIVE_ERRORS, 500);
        assertThat(brief(rig.sweeps(1).now())).containsExactly("critical errors leaf1:2 cn12:1");
    }

    @Test
    void countsFromBeforeTheFirstReadingAreListedButNotCurrent() {
        rig.port("leaf1", 2).add(SYMBOL_ERROR, 40_000);
        Report report = rig.sweeps(2).now();
        assertThat(brief(report)).isEmpty();
        assertThat(report.earlier())
                .singleElement()
                .satisfies(earlier -> assertThat(earlier.counts()).containsExactly(Map.entry(SYMBOL_ERROR, 40_000L)));

        rig.thresholds = Map.of(SYMBOL_ERROR, 10L);
        assertThat(brief(rig.now())).isEmpty();
        assertThat(rig.check().scan(new TimeRange(0, rig.nowMs())).findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.summary()).contains("40,000 symbol_error of unknown age"));
    }

    @Test
    void aThresholdIsTheHighestCountThatIsNoFinding() {
        rig.thresholds = Map.of(SYMBOL_ERROR, 1000L, Counter.VL15_DROPPED, 0L);
        rig.sweeps(2).port("leaf1", 2).add(SYMBOL_ERROR, 1000);
        assertThat(brief(rig.sweeps(1).now())).isEmpty();
        rig.port("leaf1", 2).add(SYMBOL_ERROR, 1);
        rig.port("leaf1", 3).add(Counter.VL15_DROPPED, 1);
        assertThat(brief(rig.sweeps(1).now()))
                .containsExactly("critical errors leaf1:2 cn12:1", "warning errors leaf1:3 cn13:1");
    }

    @Test
    void aFullCounterIsNeverTakenForHealthAndAFullWaitIsOnlyANote() {
        rig.fabric.setCapabilities(Capabilities.EXTENDED);
        rig.port("leaf1", 2).add(SYMBOL_ERROR, 70_000);
        rig.port("leaf1", 3).add(Counter.TRANSMIT_WAIT, 1L << 33);
        Report report = rig.sweeps(3).now();
        assertThat(brief(report)).containsExactly("warning saturated leaf1:2 cn12:1");
        assertThat(report.notes()).anyMatch(note -> note.text().startsWith("transmit_wait is full"));

        rig.port("leaf1", 2).clearCounters(SYMBOL_ERROR);
        assertThat(brief(rig.sweeps(1).now())).isEmpty();
    }

    @Test
    void aRepairHoldsAfterTwoCleanHoursWithTrafficAndNotWhileIdle() {
        rig.sweeps(2).port("leaf1", 2).add(SYMBOL_ERROR, 5000);
        rig.port("leaf1", 2).setTraffic(0);
        rig.port("cn12", 1).setTraffic(0);
        Mark mark = rig.sweeps(1).mark(Mark.Type.REPAIRED, rig.port("cn12", 1), Mark.NEVER);
        assertThat(brief(rig.now())).isEmpty();
        assertThat(rig.minutes(125).now().repairs()).containsExactly(new Repair(mark, Repair.Verdict.WATCHING, 0));

        rig.port("cn12", 1).setTraffic(1e9);
        assertThat(rig.minutes(115).now().repairs())
                .extracting(Repair::verdict)
                .containsExactly(Repair.Verdict.WATCHING);
        assertThat(rig.minutes(8).now().repairs()).extracting(Repair::verdict).containsExactly(Repair.Verdict.HELD);
    }

    @Test
    void errorsAfterARepairCountAtOnceAndUndoingItBringsTheOldOnesBack() {
        rig.sweeps(2).port("leaf1", 2).add(SYMBOL_ERROR, 5000);
        Mark mark = rig.sweeps(1).mark(Mark.Type.REPAIRED, rig.port("leaf1", 2), Mark.NEVER);
        rig.port("leaf1", 2).add(SYMBOL_ERROR, 30);
        Report report = rig.sweeps(1).now();
        assertThat(report.findings().get(0).summary()).startsWith("30 symbol_error");
        assertThat(report.repairs()).extracting(Repair::verdict).containsExactly(Repair.Verdict.FAILED);

        rig.marks.undo(mark.id(), rig.nowMs(), "ada");
        assertThat(rig.now().findings().get(0).summary()).startsWith("5,030 symbol_error");
    }

    @Test
    void detailsFromBeforeARepairAreNoEvidenceAfterIt() {
        rig.sweeps(2);
        for (int i = 0; i < 3; i++) {
            rig.port("leaf1", 2).add(Counter.RECEIVE_ERRORS, 1000);
            rig.sweeps(2);
        }
        assertThat(String.join(" ", rig.now().findings().get(0).evidence())).contains("2,000 local_physical_errors");

        rig.mark(Mark.Type.REPAIRED, rig.port("leaf1", 2), Mark.NEVER);
        rig.sweeps(2).port("leaf1", 2).add(Counter.RECEIVE_ERRORS, 20);
        assertThat(rig.sweeps(2).now().findings().get(0).evidence()).noneMatch(line -> line.contains("In detail"));
        rig.port("leaf1", 2).add(Counter.RECEIVE_ERRORS, 30);
        assertThat(String.join(" ", rig.sweeps(2).now().findings().get(0).evidence()))
                .contains("counted 30 local_physical_errors");
    }

    @Test
    void maintenanceSilencesAndIsNotHeldAgainstTheCableAfterwards() {
        rig.sweeps(2)
                .mark(
                        Mark.Type.MAINTENANCE,
                        rig.port("leaf1", 2),
                        rig.nowMs() + Duration.ofMinutes(5).toMillis());
        rig.port("cn12", 1).add(SYMBOL_ERROR, 5000);
        Report during = rig.sweeps(2).now();
        assertThat(brief(during)).isEmpty();
        assertThat(during.silenced()).hasSize(1);

        assertThat(brief(rig.minutes(6).now())).isEmpty();
        rig.port("cn12", 1).add(SYMBOL_ERROR, 50);
        assertThat(brief(rig.sweeps(1).now())).containsExactly("warning errors cn12:1 leaf1:2");
    }

    @Test
    void maintenanceThatIsEndedExcusesWithANoteAndOneThatIsUndoneExcusesNothing() {
        Mark mark = rig.sweeps(2).mark(Mark.Type.MAINTENANCE, rig.port("leaf1", 2), Mark.NEVER);
        rig.sweeps(1).port("cn12", 1).add(SYMBOL_ERROR, 5000);
        rig.marks.end(mark.id(), rig.sweeps(2).nowMs());
        Report ended = rig.sweeps(1).now();
        assertThat(brief(ended)).isEmpty();
        assertThat(ended.notes())
                .singleElement()
                .extracting(Note::text)
                .asString()
                .contains("mark undo " + mark.id());

        rig.marks.undo(mark.id(), rig.nowMs(), "ada");
        assertThat(rig.now().findings().get(0).summary()).startsWith("5,000 symbol_error");
        assertThat(rig.now().notes()).isEmpty();
    }

    @Test
    void errorsAfterARepairCountThoughTheMaintenanceAroundItWentOn() {
        Mark work = rig.sweeps(2).mark(Mark.Type.MAINTENANCE, rig.port("leaf1", 2), Mark.NEVER);
        rig.sweeps(2).mark(Mark.Type.REPAIRED, rig.port("leaf1", 2), Mark.NEVER);
        rig.sweeps(1).port("cn12", 1).add(SYMBOL_ERROR, 600);
        assertThat(rig.sweeps(2).now().repairs()).extracting(Repair::verdict).containsExactly(Repair.Verdict.FAILED);

        rig.marks.end(work.id(), rig.nowMs());
        Report after = rig.sweeps(2).now();
        assertThat(after.findings().get(0).summary()).startsWith("600 symbol_error");
        assertThat(after.repairs()).extracting(Repair::verdict).containsExactly(Repair.Verdict.FAILED);
    }
}
