package org.fabtally.agent.query.group;

import static org.fabtally.analysis.score.Measure.Unit.BYTES_PER_SECOND;
import static org.fabtally.analysis.score.Measure.Unit.PACKETS_PER_SECOND;
import static org.fabtally.analysis.score.Measure.Unit.SCORE;
import static org.fabtally.analysis.score.Measure.Unit.SHARE;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Facts;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Listing;
import org.fabtally.agent.query.Measures;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.query.Subject;
import org.fabtally.agent.text.Durations;
import org.fabtally.analysis.group.CategoryBlock;
import org.fabtally.analysis.group.Group;
import org.fabtally.analysis.group.LoadScan;
import org.fabtally.analysis.group.Members;
import org.fabtally.analysis.group.TrafficBlock;
import org.fabtally.analysis.image.Statuses;
import org.fabtally.analysis.score.Activity;
import org.fabtally.analysis.score.Profile;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;
import org.jspecify.annotations.Nullable;

/** One group's traffic and health. */
final class GroupReport {
    private static final List<Members.Direction> DIRECTIONS = List.of(Members.Direction.values());

    private final Subject subject;
    private final Group group;
    private final Members members;
    private final List<TrafficBlock> traffic;
    private final Map<String, CategoryBlock> health = new LinkedHashMap<>();
    private final LoadScan.@Nullable Result load;

    GroupReport(Subject subject, Group group, Answer answer) {
        this.subject = subject;
        this.group = group;
        Source source = subject.request().source();
        Activity activity = Activity.of(subject.image(), group.ports(), Counter.ALL_BITS, source.waitTicks());
        members = Members.of(group, activity);
        Statuses statuses = new Statuses(subject.image(), activity.wiring().withFarEnds(members.all()));
        List<BitSet> senders = DIRECTIONS.stream().map(members::senders).toList();
        traffic = senders.stream()
                .map(ports -> TrafficBlock.of(ports, activity, statuses))
                .toList();
        Profile profile = source.profile();
        health.put("internal", CategoryBlock.of(members.internal(), false, profile, activity, statuses));
        health.put("external", CategoryBlock.of(members.external(), true, profile, activity, statuses));
        GroupLoads loads = new GroupLoads(subject, answer);
        load = loads.isAvailable() ? loads.scan(senders) : null;
    }

    void write(Answer answer) throws IOException {
        Format format = Output.format(subject.request());
        if (format == Format.TABLE) {
            table(Output.text(answer));
            return;
        }
        Facts facts = Listing.about(subject)
                .put("name", group.name())
                .put("kind", group.kind().label())
                .put("internal_ports", members.internal().cardinality())
                .put("external_ports", members.external().cardinality());
        Facts directions = facts.branch("traffic");
        for (int i = 0; i < DIRECTIONS.size(); i++) {
            describe(directions.branch(label(i)), i);
        }
        Facts sides = facts.branch("health");
        health.forEach((side, block) -> describe(sides.branch(side), block));
        Listing.write(facts, format, answer);
    }

    private void describe(Facts facts, int direction) {
        TrafficBlock block = traffic.get(direction);
        facts.put("ports", block.ports()).put("utilization", Measures.plain(block.utilization()));
        describe(facts.branch("bytes_per_second"), block.bytesPerSecond());
        describe(facts.branch("packets_per_second"), block.packetsPerSecond());
        facts.put("buckets", block.buckets())
                .put("no_response_ports", block.noResponsePorts())
                .put("no_neighbour_ports", block.noNeighbourPorts())
                .put("lower_bound", block.lowerBound())
                .put("load", null);
        if (load != null) {
            Facts overTime = facts.branch("load").put("resolution_ms", load.resolutionMs());
            List<@Nullable Object> values = GroupLoads.values(load.loads().get(direction));
            for (int i = 0; i < values.size(); i++) {
                overTime.put(GroupLoads.FIELDS.get(i), values.get(i));
            }
        }
    }

    private static void describe(Facts facts, DoubleSummaryStatistics values) {
        boolean any = values.getCount() > 0;
        facts.put("total", any ? Measures.plain(values.getSum()) : null)
                .put("mean", any ? Measures.plain(values.getAverage()) : null)
                .put("min", Measures.plain(values.getMin()))
                .put("max", Measures.plain(values.getMax()));
    }

    private static void describe(Facts facts, CategoryBlock block) {
        facts.put("highest_utilization", Measures.plain(block.highestUtilization()))
                .put("highest_discard_share", Measures.plain(block.highestDiscardShare()))
                .put("slowest_link", block.slowest().orElse(null))
                .put("fastest_link", block.fastest().orElse(null))
                .put(
                        "top_bytes_per_second",
                        block.fastest().map(LinkRate::bytesPerSecond).orElse(null));
        Facts categories = facts.branch("categories");
        for (CategoryBlock.Spread spread : block.categories()) {
            boolean supported = spread.scorer().isSupported();
            categories
                    .branch(spread.scorer().label())
                    .put("supported", supported)
                    .put("threshold", supported ? Long.valueOf(spread.scorer().threshold()) : null)
                    .put("max", Measures.plain(spread.highest()))
                    .put("buckets", supported ? spread.buckets() : null)
                    .put("no_source", spread.unsupported())
                    .put("lower_bound", spread.lowerBound())
                    .put("approximate", spread.approximate());
        }
    }

    private void table(Text text) {
        text.line("Group " + group.name() + ", " + subject.describe());
        text.line("Ports: %,d internal, %,d external"
                .formatted(members.internal().cardinality(), members.external().cardinality()));
        if (group.kind() == Group.Kind.PARTITION) {
            text.line("The fabric counts by port, so the figures include other partitions' traffic on shared ports.");
        }
        if (group.kind() == Group.Kind.VIRTUAL_FABRIC && subject.lanes() == null) {
            text.line("These are whole ports. 'fabtally group --vf NAME' counts only the virtual fabric's own lanes.");
        }
        if (traffic.stream().allMatch(block -> block.bytesPerSecond().getCount() == 0)) {
            text.line("None of them has two readings of its traffic in this range.");
        }
        if (members.all().isEmpty()) {
            return;
        }
        perDirection(
                text,
                "TRAFFIC",
                List.of(">PORTS", ">USED", ">TOTAL", ">PORT MEAN", ">MIN", ">MAX", ">PACKETS", ">SILENT"),
                this::trafficCells);
        List<String> tenths = new ArrayList<>();
        for (int i = 0; i < TrafficBlock.BUCKETS; i++) {
            tenths.add(">" + 10 * i + "%+");
        }
        perDirection(
                text,
                "PORTS BY USE",
                tenths,
                i -> new ArrayList<>(traffic.get(i).buckets()));
        LoadScan.Result overTime = load;
        if (overTime != null) {
            String step = overTime.resolutionMs() == 0 ? "SWEEP" : Durations.format(overTime.resolutionMs());
            perDirection(
                    text,
                    "LOAD BY " + step,
                    GroupLoads.HEADINGS,
                    i -> GroupLoads.shown(overTime.loads().get(i)));
        }
        health.forEach((side, block) -> {
            if (!(side.equals("internal") ? members.internal() : members.external()).isEmpty()) {
                healthTable(text, side, block);
            }
        });
    }

    private void perDirection(
            Text text, String title, List<String> headings, IntFunction<List<@Nullable Object>> cells) {
        List<String> all = new ArrayList<>(headings);
        all.add(0, title);
        text.line("");
        Table table = text.table(all.toArray(String[]::new));
        for (int i = 0; i < DIRECTIONS.size(); i++) {
            if (traffic.get(i).ports() > 0) {
                List<@Nullable Object> row = new ArrayList<>(cells.apply(i));
                row.add(0, label(i));
                table.add(row);
            }
        }
        table.finish();
    }

    private List<@Nullable Object> trafficCells(int direction) {
        TrafficBlock block = traffic.get(direction);
        DoubleSummaryStatistics bytes = block.bytesPerSecond();
        boolean any = bytes.getCount() > 0;
        return Arrays.asList(
                block.ports(),
                Measures.shown(SHARE, block.utilization()),
                any ? (block.lowerBound() ? ">= " : "") + Measures.shown(BYTES_PER_SECOND, bytes.getSum()) : null,
                any ? Measures.shown(BYTES_PER_SECOND, bytes.getAverage()) : null,
                Measures.shown(BYTES_PER_SECOND, bytes.getMin()),
                Measures.shown(BYTES_PER_SECOND, bytes.getMax()),
                block.packetsPerSecond().getCount() == 0
                        ? null
                        : Measures.shown(
                                PACKETS_PER_SECOND, block.packetsPerSecond().getSum()),
                block.noResponsePorts());
    }

    private static void healthTable(Text text, String side, CategoryBlock block) {
        text.line("");
        Table table = text.table(
                side.equals("internal") ? "INTERNAL PORTS" : "EXTERNAL LINKS",
                ">WORST",
                ">THRESHOLD",
                ">0%+",
                ">25%+",
                ">50%+",
                ">75%+",
                ">100%+",
                ">NO SOURCE");
        for (CategoryBlock.Spread spread : block.categories()) {
            List<@Nullable Object> cells =
                    new ArrayList<>(List.of(spread.scorer().label()));
            String worst = Measures.shown(SCORE, spread.highest());
            if (spread.scorer().isSupported()) {
                cells.add(
                        worst == null
                                ? null
                                : (spread.lowerBound() ? ">= " : "") + (spread.approximate() ? "~" : "") + worst);
                cells.add(spread.scorer().threshold());
                cells.addAll(spread.buckets());
            } else {
                cells.add("unsupported");
                cells.addAll(Collections.nCopies(1 + spread.buckets().size(), "-"));
            }
            cells.add(spread.unsupported());
            table.add(cells);
        }
        table.finish();
        String slowest = block.slowest().map(LinkRate::toString).orElse("unknown");
        text.line("Highest utilization %s, highest share discarded %s; links %s."
                .formatted(
                        Objects.requireNonNullElse(Measures.shown(SHARE, block.highestUtilization()), "unknown"),
                        Objects.requireNonNullElse(Measures.shown(SHARE, block.highestDiscardShare()), "unknown"),
                        block.slowest().equals(block.fastest())
                                ? slowest
                                : slowest + " to " + block.fastest().orElseThrow()));
    }

    private static String label(int direction) {
        return DIRECTIONS.get(direction).name().toLowerCase(Locale.ROOT);
    }
}
