package org.fabtally.analysis.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.fabtally.analysis.check.ErrorRule.Cause;
import org.fabtally.analysis.wait.Detail;
import org.fabtally.model.Counter;
import org.fabtally.model.Topology;
import org.fabtally.model.history.Readings;

/** Cables that count errors faster than their speed allows. */
final class ErrorFindings {
    private static final long QUIET_MS = 10 * Words.MINUTE_MS;

    private static final Comparator<Excess> WORST_FIRST = Comparator.comparing(Excess::severity)
            .reversed()
            .thenComparing(excess -> excess.rule().cause())
            .thenComparing(Comparator.comparingLong(Excess::count).reversed());

    private final Scene scene;
    private final ErrorCauses causes;

    ErrorFindings(Scene scene) {
        this.scene = scene;
        this.causes = new ErrorCauses(scene);
    }

    /** Whether the range's totals leave room for a finding, so that the series is worth reading. */
    boolean isSuspect(Cable cable) {
        for (int id : cable.ends()) {
            if (!scene.increases.mayHaveErrors(id)) {
                continue;
            }
            for (ErrorRule rule : scene.rules) {
                long count = scene.increase(id, rule.counter());
                if (count > 0 && count > mostWithoutFinding(id, rule)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Worst first. */
    List<Excess> excessesOf(CableSeries series) {
        List<Excess> found = new ArrayList<>();
        for (int id : series.cable.ends()) {
            for (ErrorRule rule : scene.rules) {
                Excess excess = Excess.find(scene, series, id, rule);
                if (excess != null) {
                    found.add(excess);
                }
            }
        }
        found.sort(WORST_FIRST);
        return found;
    }

    void find(List<CableSeries> suspects, Sheet sheet) {
        List<List<Excess>> cables = new ArrayList<>();
        suspects.forEach(series -> cables.add(excessesOf(series)));
        // A packet spoilt on one cable is counted again on each that it crosses afterwards. Those are innocent.
        if (cables.stream()
                .flatMap(List::stream)
                .anyMatch(excess -> excess.rule().cause() == Cause.SIGNAL)) {
            cables.forEach(excesses -> excesses.removeIf(excess -> excess.rule().cause() == Cause.UPSTREAM));
        }
        cables.removeIf(List::isEmpty);
        cables.sort(Comparator.comparing(excesses -> excesses.get(0), WORST_FIRST));
        for (int i = 0; i < cables.size(); i++) {
            sheet.symptoms.add(describe(cables.get(i), i < Onset.FOLLOWED_MAX));
        }
    }

    private double mostWithoutFinding(int portId, ErrorRule rule) {
        Long threshold = scene.settings.thresholds().get(rule.counter());
        return threshold != null
                ? threshold
                : rule.warning(scene.rateAt(portId)).burst();
    }

    private Finding describe(List<Excess> excesses, boolean followBack) {
        Excess worst = excesses.get(0);
        int id = worst.portId();
        Draft draft = scene.draft(Kind.ERRORS, worst.severity()).onCable(id).weighing((double) worst.count());
        for (Excess excess : excesses) {
            draft.evidence(evidence(excess));
            causes.evidenceOf(excess).ifPresent(draft::evidence);
        }
        int peerId = scene.peerOf(id);
        boolean bothWays = excesses.stream()
                .anyMatch(excess -> excess.portId() != id && excess.rule().cause() == Cause.SIGNAL);
        if (worst.rule().cause() == Cause.SIGNAL && !bothWays && peerId != Topology.NO_PORT) {
            draft.evidence(
                    scene.increases.has(peerId, worst.rule().counter())
                            ? "The other direction is within its limits."
                            : scene.label(peerId) + " gave no readings, so the other direction is not known.");
        }
        Clues clues = new Clues(scene, id);
        clues.addTo(draft, Detail.Group.RECEIVE_ERRORS, Detail.Group.DISCARDS, Detail.Group.FEC);
        draft.saying(
                "%s %s on %s"
                        .formatted(
                                Words.grouped(worst.count()),
                                worst.rule().counter().label(),
                                scene.cableLabel(id)),
                causes.blamesTheSender(worst)
                        ? Advice.forMisaddressed(scene, id)
                        : Advice.forErrors(scene, worst, bothWays, clues));
        Period period = followBack ? onset(worst) : Onset.within(scene, worst.firstMs());
        long lastMs = excesses.stream().mapToLong(Excess::lastMs).max().orElseThrow();
        boolean stopped = scene.endMs() - lastMs > Math.max(QUIET_MS, 3 * scene.intervalMs);
        return draft.during(stopped ? period.until(lastMs) : period);
    }

    private String evidence(Excess excess) {
        Counter counter = excess.rule().counter();
        boolean full = excess.filled() || (scene.totals.quality(excess.portId()).saturated() & counter.bit()) != 0;
        String rate = excess.spanMs() < 5 * Words.MINUTE_MS ? "" : ", " + Words.rounded(excess.perHour()) + " an hour";
        return "%s counted %s%s %s in %s%s; %s."
                .formatted(
                        scene.label(excess.portId()),
                        full ? "at least " : "",
                        Words.grouped(excess.count()),
                        counter.label(),
                        Words.span(excess.spanMs()),
                        rate,
                        excess.allowed());
    }

    private Period onset(Excess excess) {
        Counter counter = excess.rule().counter();
        double perHour = excess.rule().warning(scene.rateAt(excess.portId())).perHour();
        return new Onset(scene, excess.portId(), counter.bit(), row -> isAbove(row, counter, perHour))
                .before(excess.firstMs());
    }

    private static boolean isAbove(Readings row, Counter counter, double perHour) {
        return row.hasIncrease(counter)
                && Scene.capped(row.increase(counter)) > perHour * row.elapsedMs() / Words.HOUR_MS;
    }
}
