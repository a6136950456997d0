package org.fabtally.analysis.check;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.model.PortKey;
import org.fabtally.model.history.History;
import org.fabtally.model.history.TimeRange;

/**
 * Judges a fabric's cables from its history. The whole fabric is always judged, since the cause of one port's trouble
 * may lie at another; {@link Report#about} narrows the result. Any thread may call.
 */
public final class Check {
    private enum Mode {
        NOW,
        PAST,
        SCAN
    }

    private final History history;
    private final CheckSettings settings;

    public Check(History history, CheckSettings settings) {
        this.history = history;
        this.settings = settings;
    }

    /** What is wrong at the range's end. Errors and drops count from its start; whatever else has ended is left out. */
    public Report now(TimeRange range) {
        return judge(range, Mode.NOW);
    }

    /** What was wrong at any time in the range. */
    public Report over(TimeRange range) {
        return judge(range, Mode.PAST);
    }

    /** For a history of a few sweeps. A site's thresholds also apply to what the hardware held at the first. */
    public Report scan(TimeRange range) {
        return judge(range, Mode.SCAN);
    }

    private Report judge(TimeRange asked, Mode mode) {
        TimeRange stored = history.extent().orElse(null);
        if (stored == null || asked.toMs() < stored.fromMs() || asked.fromMs() > stored.toMs()) {
            return Report.empty(asked, history.topologyAt(asked.toMs()));
        }
        TimeRange range =
                new TimeRange(Math.max(asked.fromMs(), stored.fromMs()), Math.min(asked.toMs(), stored.toMs()));
        Scene scene = new Scene(history, settings, range, asked.toMs(), mode == Mode.PAST);
        Sheet sheet = new Sheet();
        try (Aside<List<Finding>> jams = new Aside<>(() -> findJams(scene))) {
            LostNodes lost = new LostNodes(scene);
            lost.find(sheet);
            new DownFindings(scene, sheet).find(lost);
            new SilentPorts(scene, sheet).find(lost);
            new SlowFindings(scene, sheet).find();
            findInSeries(scene, sheet);
            new QualityFindings(scene, sheet).find();
            new FullCounters(scene).find(sheet);
            sheet.symptoms.addAll(jams.get());
        }
        EarlierCounts earlier = new EarlierCounts(scene);
        if (mode == Mode.SCAN) {
            earlier.judgeByThresholds(sheet);
        }
        return report(scene, sheet, asked.fromMs() <= stored.fromMs() ? earlier.list() : List.of());
    }

    private static List<Finding> findJams(Scene scene) {
        Sheet own = new Sheet();
        new Congestion(scene, own).find();
        return own.symptoms;
    }

    private static void findInSeries(Scene scene, Sheet sheet) {
        ErrorFindings errors = new ErrorFindings(scene);
        FlapFindings flaps = new FlapFindings(scene);
        List<Cable> suspects = scene.cables.stream()
                .filter(cable -> errors.isSuspect(cable) || flaps.isSuspect(cable))
                .toList();
        List<CableSeries> series = CableSeries.read(scene, suspects, scene.range.fromMs());
        errors.find(series, sheet);
        flaps.find(series, sheet);
        noteExcuses(scene, series, sheet);
    }

    /** Or a mark made by mistake would hide a bad cable without a trace. */
    private static void noteExcuses(Scene scene, List<CableSeries> all, Sheet sheet) {
        Map<Long, List<Integer>> portsByMark = new TreeMap<>();
        for (CableSeries series : all) {
            series.excusedBy.forEach(id ->
                    portsByMark.computeIfAbsent(id, unused -> new ArrayList<>()).add(series.cable.a()));
        }
        portsByMark.forEach((id, ports) -> sheet.note(
                scene,
                "Errors or drops during maintenance (mark %d) are left out. 'fabtally mark undo %<d' would count them."
                        .formatted(id),
                ports));
    }

    private static Report report(Scene scene, Sheet sheet, List<EarlierCount> earlier) {
        sheet.symptoms.sort(Finding.WORST_FIRST);
        List<Finding> audible = new ArrayList<>();
        List<Report.Silenced> silenced = new ArrayList<>();
        Set<PortKey> faulty = new HashSet<>();
        for (Finding symptom : sheet.symptoms) {
            Optional<Mark> mark = scene.marks.silencing(symptom);
            mark.ifPresentOrElse(by -> silenced.add(new Report.Silenced(symptom, by)), () -> audible.add(symptom));
            if (symptom.kind() != Kind.CONGESTED && !symptom.mayBeReboot()) {
                symptom.ends().forEach(end -> faulty.add(end.key()));
            }
        }
        sheet.pending.removeIf(finding -> scene.marks.silencing(finding).isPresent());
        BitSet judged = new BitSet();
        for (Cable cable : scene.cables) {
            for (int id : cable.ends()) {
                if (scene.increases.elapsedMs(id) > 0) {
                    judged.set(cable.a());
                }
            }
        }
        return new Report(
                scene.increases.range(),
                scene.increases.resolutionMs(),
                scene.topology,
                judged,
                audible,
                sheet.pending,
                silenced,
                new Repairs(scene).judge(faulty),
                earlier,
                sheet.notes);
    }
}
