package org.fabtally.analysis.check;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;

/** Links that rate their own signal too low, from 5, excellent, to 1, bad. Only some fabrics do. */
final class QualityFindings {
    private static final Counter QUALITY = Counter.LINK_QUALITY;
    private static final List<String> WORDS = List.of("bad", "poor", "good", "very good", "excellent");

    /** "Good" is the lowest level that is still acceptable, and where the integrity score passes its threshold. */
    private static final int WARNING_AT = 3;

    private static final int CRITICAL_AT = 2;

    private record Dip(long quality, long fromMs, long toMs) {}

    private final Scene scene;
    private final Sheet sheet;
    private int followed;

    QualityFindings(Scene scene, Sheet sheet) {
        this.scene = scene;
        this.sheet = sheet;
    }

    void find() {
        if ((scene.topology.fabric().columnBits() & QUALITY.bit()) == 0) {
            return;
        }
        Map<Integer, Dip> dips = scene.withEnded ? dips() : Map.of();
        for (Cable cable : scene.cables) {
            for (int id : cable.ends()) {
                long quality = scene.level(id, QUALITY);
                Dip dip = dips.get(id);
                if (isLow(quality)
                        && scene.stateOf(cable).isUp()
                        && scene.totals.readAtMs(id) > scene.marks.repairedMs(id)) {
                    sheet.symptoms.add(describe(id, quality, onset(id)));
                } else if (dip != null) {
                    sheet.symptoms.add(describe(id, dip.quality, new Period(dip.fromMs, false, dip.toMs)));
                }
            }
        }
    }

    /** Zero says that the link is down. */
    private static boolean isLow(long quality) {
        return quality > 0 && quality <= WARNING_AT;
    }

    /** Each change is an event, so only the ports that had one are read. */
    private Map<Integer, Dip> dips() {
        BitSet changed = new BitSet();
        scene.history.events(scene.range, event -> {
            int id = event.kind() == Event.Kind.LINK_QUALITY_CHANGED
                    ? scene.topology.idOf(new PortKey(event.guid(), event.port()))
                    : Topology.NO_PORT;
            if (id != Topology.NO_PORT) {
                changed.set(id);
            }
        });
        Map<Integer, Dip> dips = new HashMap<>();
        long stepMs = Steps.finest(scene.range.lengthMs(), scene.intervalMs, changed);
        Steps.read(scene.history, scene.range, stepMs, changed, QUALITY.bit(), row -> {
            if (row.has(QUALITY) && isLow(row.total(QUALITY)) && counts(row.portId(), row.timeMs())) {
                dips.merge(
                        row.portId(),
                        new Dip(row.total(QUALITY), row.timeMs(), row.timeMs()),
                        (first, last) -> new Dip(Math.min(first.quality, last.quality), first.fromMs, last.toMs));
            }
        });
        return dips;
    }

    private boolean counts(int portId, long timeMs) {
        return timeMs > scene.marks.repairedMs(portId)
                && scene.marks.endedMaintenance(portId).stream()
                        .filter(work -> scene.marks.excusesErrors(work, portId))
                        .noneMatch(work -> work.timeMs() <= timeMs && timeMs <= work.untilMs());
    }

    private Period onset(int portId) {
        return followed++ < Onset.FOLLOWED_MAX
                ? new Onset(scene, portId, QUALITY.bit(), row -> row.has(QUALITY) && isLow(row.total(QUALITY)))
                        .before(scene.endMs())
                : Period.since(scene.endMs(), true);
    }

    private Finding describe(int portId, long quality, Period period) {
        Draft draft = scene.draft(Kind.ERRORS, quality <= CRITICAL_AT ? Severity.CRITICAL : Severity.WARNING)
                .onCable(portId)
                .weighing(-1.0 * quality)
                .saying(
                        "Link quality %d of 5 on %s".formatted(quality, scene.cableLabel(portId)),
                        (quality <= CRITICAL_AT ? "Reseat" : "At the next maintenance, reseat")
                                + " and clean both ends; if the quality stays low, replace the cable."
                                + Advice.thenMark(scene, portId))
                .evidence("%s rated the signal that it receives as %s%s."
                        .formatted(
                                scene.label(portId),
                                WORDS.get((int) quality - 1),
                                quality == WARNING_AT ? ", the lowest level that is acceptable" : ""));
        long replays = scene.increase(portId, Counter.LOCAL_LINK_INTEGRITY_ERRORS);
        if (replays > 0 && scene.marks.repairedMs(portId) <= scene.range.fromMs()) {
            draft.evidence("It counted %s local_link_integrity_errors in %s, which the link mends by replay."
                    .formatted(Words.grouped(replays), Words.span(scene.increases.elapsedMs(portId))));
        }
        return draft.during(period);
    }
}
