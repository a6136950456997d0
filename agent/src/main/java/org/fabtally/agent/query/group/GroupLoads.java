package org.fabtally.agent.query.group;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Listing;
import org.fabtally.agent.query.Measures;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Ports;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Subject;
import org.fabtally.agent.text.Durations;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.group.Group;
import org.fabtally.analysis.group.Load;
import org.fabtally.analysis.group.LoadScan;
import org.fabtally.analysis.group.Members;
import org.fabtally.analysis.image.Image;
import org.fabtally.analysis.score.Activity;
import org.fabtally.analysis.score.Measure;
import org.fabtally.analysis.wait.WaitTicks;
import org.jspecify.annotations.Nullable;

/** Groups' load over time, for capacity reports. */
record GroupLoads(Subject subject, Answer answer) {
    static final List<String> FIELDS = List.of(
            "mean",
            "p95",
            "peak",
            "above_80_percent_ms",
            "observed_ms",
            "port_peak",
            "mean_bytes_per_second",
            "p95_bytes_per_second",
            "peak_bytes_per_second");
    static final List<String> HEADINGS =
            List.of(">MEAN", ">P95", ">PEAK", ">ABOVE 80%", ">PORT PEAK", ">MEAN RATE", ">PEAK RATE");

    /** One sweep has no course over time, and a frozen copy keeps none. Lanes are not followed. */
    boolean isAvailable() {
        return subject.frozen() == null
                && subject.lanes() == null
                && !subject.image().isOneSweep();
    }

    LoadScan.Result scan(List<BitSet> sets) {
        Request request = subject.request();
        Image image = subject.image();
        BitSet ports = new BitSet();
        sets.forEach(ports::or);
        long stepMs = request.parameters().get("step").isPresent()
                ? request.stepMs()
                : LoadScan.stepFor(image, image.wiring().withFarEnds(ports).cardinality());
        return LoadScan.of(
                request.history(),
                image,
                sets,
                stepMs,
                timeMs -> answer.progress(
                        timeMs - image.range().fromMs(), image.range().lengthMs()));
    }

    void list(List<Group> groups) throws IOException {
        if (!isAvailable()) {
            throw new UsageException(
                    "The load over time needs a range of the history. Give --from and --to instead of an image, and no --vl or --vf.");
        }
        BitSet ports = new BitSet();
        groups.forEach(group -> ports.or(group.ports()));
        Activity activity = Activity.of(subject.image(), ports, 0, WaitTicks.UNKNOWN);
        List<BitSet> sets = new ArrayList<>();
        List<List<Object>> labels = new ArrayList<>();
        for (Group group : Ports.groupsInOrder(groups)) {
            Members members = Members.of(group, activity);
            for (Members.Direction direction : Members.Direction.values()) {
                BitSet senders = members.senders(direction);
                if (!senders.isEmpty()) {
                    sets.add(senders);
                    labels.add(List.of(group.name(), direction.name().toLowerCase(Locale.ROOT), senders.cardinality()));
                }
            }
        }
        LoadScan.Result result = scan(sets);
        Request request = subject.request();
        boolean table = Output.format(request) == Format.TABLE;
        Coverage coverage = new Coverage(subject.image().range(), result.resolutionMs());
        if (!table) {
            coverage.announce(request, answer);
        }
        List<String> columns = new ArrayList<>(List.of("group", "direction", ">ports"));
        columns.addAll(table ? HEADINGS : FIELDS);
        Rows rows = Listing.open(
                request, answer, "Load, " + coverage.describe(request.zone()), columns.toArray(String[]::new));
        for (int i = 0; i < sets.size(); i++) {
            List<@Nullable Object> cells = new ArrayList<>(labels.get(i));
            cells.addAll(
                    table ? shown(result.loads().get(i)) : values(result.loads().get(i)));
            rows.add(cells);
        }
        rows.finish();
    }

    /** In the order of {@link #FIELDS}. */
    static List<@Nullable Object> values(Load load) {
        List<@Nullable Object> values = new ArrayList<>(levels(load.utilization()));
        Collections.addAll(values, busyMs(load), load.observedMs(), Measures.plain(load.portPeak()));
        values.addAll(levels(load.bytesPerSecond()));
        return values;
    }

    /** In the order of {@link #HEADINGS}. */
    static List<@Nullable Object> shown(Load load) {
        Long busyMs = busyMs(load);
        return Arrays.asList(
                Measures.shown(Measure.Unit.SHARE, load.utilization().mean()),
                Measures.shown(Measure.Unit.SHARE, load.utilization().percentile95()),
                Measures.shown(Measure.Unit.SHARE, load.utilization().peak()),
                busyMs == null ? null : Durations.format(busyMs < 1000 ? busyMs : Math.round(busyMs / 1000.0) * 1000),
                Measures.shown(Measure.Unit.SHARE, load.portPeak()),
                Measures.shown(
                        Measure.Unit.BYTES_PER_SECOND, load.bytesPerSecond().mean()),
                Measures.shown(
                        Measure.Unit.BYTES_PER_SECOND, load.bytesPerSecond().peak()));
    }

    private static @Nullable Long busyMs(Load load) {
        return Double.isNaN(load.utilization().mean()) ? null : Long.valueOf(load.busyMs());
    }

    private static List<@Nullable Object> levels(Load.Levels levels) {
        return Arrays.asList(
                Measures.plain(levels.mean()), Measures.plain(levels.percentile95()), Measures.plain(levels.peak()));
    }
}
