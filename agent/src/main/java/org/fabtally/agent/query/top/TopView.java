package org.fabtally.agent.query.top;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.query.Lanes;
import org.fabtally.agent.query.Measures;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Ports;
import org.fabtally.agent.query.Subject;
import org.fabtally.analysis.Dialect;
import org.fabtally.analysis.image.PortStatus;
import org.fabtally.analysis.rank.Focus;
import org.fabtally.analysis.rank.Ranking;
import org.fabtally.analysis.score.Activity;
import org.fabtally.analysis.score.CounterSum;
import org.fabtally.analysis.score.Measure;
import org.fabtally.analysis.score.Scorer;
import org.fabtally.analysis.score.Traffic;
import org.fabtally.model.Counter;
import org.fabtally.model.Guids;
import org.fabtally.model.Port;
import org.fabtally.model.Quality;
import org.fabtally.model.Topology;
import org.jspecify.annotations.Nullable;

/** A ranking in the three formats. */
final class TopView {
    private static final List<String> END_FIELDS = List.of(
            "guid",
            "port",
            "name",
            "value",
            "per_second",
            "utilization",
            "quality",
            "lid",
            "status",
            "lower_bound",
            "approximate",
            "unsupported");

    private final Ranking ranking;
    private final Focus focus;
    private final Measure measure;
    private final List<Measure> tested;
    private final Activity activity;
    private final Topology topology;

    TopView(Ranking ranking, Focus focus) {
        this.ranking = ranking;
        this.focus = focus;
        this.measure = focus.measure();
        this.tested = focus.condition().measures();
        this.activity = ranking.activity();
        this.topology = activity.topology();
    }

    void json(Json json, Subject subject) throws IOException {
        Long imageId = subject.sweepId();
        json.array();
        for (Ranking.Row row : ranking.rows()) {
            json.object().field("value", value(measure, row.portId())).array("ends");
            for (int id : endsOf(row)) {
                json.object().fields(END_FIELDS, cells(id));
                details(json, id);
                json.end();
            }
            json.end().field("by", measure.label());
            json.field(
                    "unit",
                    focus.status() != null ? null : measure.unit().name().toLowerCase(Locale.ROOT));
            json.field(
                    "threshold",
                    measure instanceof Scorer scorer && scorer.threshold() > 0
                            ? Long.valueOf(scorer.threshold())
                            : null);
            json.field("link_rate", linkRate(row))
                    .field("mtu", Ports.mtuOf(topology, row.portId()))
                    .field("image", imageId);
            Lanes.writeTo(json, subject.lanes());
            subject.coverage().writeTo(json);
            json.end();
        }
        json.finish();
    }

    void csv(Answer answer) throws IOException {
        List<String> columns = new ArrayList<>();
        for (String side : List.of("", "peer_")) {
            END_FIELDS.forEach(field -> columns.add(side + (field.equals("name") ? "node" : field)));
            tested.forEach(one -> columns.add(side + "where_" + one.label()));
        }
        Rows rows = Output.csv(answer, columns);
        for (Ranking.Row row : ranking.rows()) {
            List<@Nullable Object> cells = new ArrayList<>();
            for (int id : endsOf(row)) {
                cells.addAll(cells(id));
                tested.forEach(one -> cells.add(value(one, id)));
            }
            rows.add(Arrays.copyOf(cells.toArray(), columns.size()));
        }
        rows.finish();
    }

    void table(Text text) {
        boolean counts = measure instanceof CounterSum;
        List<String> headings = new ArrayList<>(List.of(">#"));
        headings.addAll(
                counts
                        ? List.of(">INCREASE", ">RATE")
                        : List.of(
                                focus.status() != null
                                        ? "STATUS"
                                        : ">" + measure.label().toUpperCase(Locale.ROOT)));
        Collections.addAll(headings, "PORT", "GUID", "FAR END", ">THERE", "LINK", "NOTES");
        Table table = text.table(headings.toArray(String[]::new));
        int rank = focus.start();
        int gaps = 0;
        for (Ranking.Row row : ranking.rows()) {
            boolean alone = row.peerId() == Topology.NO_PORT;
            Port port = topology.port(row.portId());
            List<@Nullable Object> cells = new ArrayList<>();
            Collections.addAll(cells, ++rank, shown(row.portId()));
            if (measure instanceof CounterSum sum) {
                cells.add(rate(sum, row.portId()));
            }
            Collections.addAll(
                    cells,
                    Ports.label(topology, port.key()),
                    Guids.format(port.key().guid()),
                    alone ? null : Ports.peerLabel(topology, row.portId()),
                    alone ? null : shown(row.peerId()),
                    linkRate(row),
                    notes(row));
            table.add(cells);
            gaps += Arrays.stream(endsOf(row)).anyMatch(id -> quality(id).gap()) ? 1 : 0;
        }
        table.finish();
        // One restart of the agent leaves a gap on every link, which would drown the other notes.
        if (gaps > 0) {
            text.line("Readings were missed on %,d of these links. The increases include that time.".formatted(gaps));
        }
        if (counts
                && measure.unit() == Measure.Unit.TICKS
                && Dialect.of(topology.fabric()).waitsInFlits()) {
            text.line("A switch's tick is two to eight of an adapter's. To compare the two, use --by wait_share.");
        }
        if (!counts && !table.isEmpty()) {
            footer(text);
        }
    }

    private void footer(Text text) {
        if (measure instanceof Scorer scorer) {
            text.line("Counts are scored per 10 s."
                    + (scorer.threshold() > 0 ? " The threshold is %,d.".formatted(scorer.threshold()) : ""));
        }
        if (ranking.rows().stream().anyMatch(row -> measure.isApproximate(activity, row.portId()))) {
            text.line("~ rests on the setting wait_tick_bytes, since that node did not tell the length of its tick.");
        }
        if (ranking.matched() > ranking.rows().size() && (focus.status() != null || !tested.isEmpty())) {
            text.line("%,d links match; --limit and --start choose which are shown.".formatted(ranking.matched()));
        }
    }

    private void details(Json json, int id) throws IOException {
        json.array("terms");
        for (Measure.Part part : measure.parts(activity, id)) {
            if (part.points() > 0) {
                json.object().field("name", part.name()).field("far_end", part.atFarEnd());
                json.field("amount", part.amount())
                        .field("points", Measures.plain(part.points()))
                        .end();
            }
        }
        json.end().object("where");
        for (Measure one : tested) {
            json.field(one.label(), value(one, id));
        }
        json.end();
    }

    private List<@Nullable Object> cells(int id) {
        Port port = topology.port(id);
        return Arrays.asList(
                Guids.format(port.key().guid()),
                port.key().number(),
                topology.nameOf(port.key().guid()),
                value(measure, id),
                perSecond(id),
                utilization(id),
                quality(id).words(),
                port.lid() == 0 ? null : Integer.valueOf(port.lid()),
                ranking.statuses().of(id).label(),
                ranking.isLowerBound(measure, id),
                measure.isApproximate(activity, id),
                unsupported(id));
    }

    private @Nullable Number value(Measure of, int id) {
        double value = of.of(activity, id);
        return of instanceof CounterSum && !Double.isNaN(value) ? of.exactly(activity, id) : Measures.plain(value);
    }

    private @Nullable String shown(int id) {
        if (focus.status() != null) {
            PortStatus status = ranking.statuses().of(id);
            return status == PortStatus.OK && quality(id).gap() ? "missed readings" : status.label();
        }
        String text = Measures.shown(measure.unit(), value(measure, id));
        return text == null
                ? null
                : (ranking.isLowerBound(measure, id) ? ">= " : "")
                        + (measure.isApproximate(activity, id) ? "~" : "")
                        + text;
    }

    private @Nullable String rate(CounterSum sum, int id) {
        Double rate = perSecond(id);
        Double share = utilization(id);
        return rate == null
                ? null
                : Units.rate(sum.summed().get(0).unit(), rate)
                        + (share == null ? "" : " (" + Units.percent(share) + ")");
    }

    private String notes(Ranking.Row row) {
        int id = row.portId();
        StringJoiner notes = new StringJoiner(" ");
        for (Measure.Part part : measure.parts(activity, id)) {
            if (part.points() > 0) {
                Counter.Unit unit =
                        Counter.named(part.name()).map(Counter::unit).orElse(Counter.Unit.ERRORS);
                notes.add((part.atFarEnd() ? "far:" : "") + part.name() + "=" + Units.amount(unit, part.amount()));
            }
        }
        tested.stream().filter(one -> !one.equals(measure)).forEach(one -> {
            StringJoiner both = new StringJoiner("/", one.label() + "=", "");
            for (int end : endsOf(row)) {
                both.add(Objects.requireNonNullElse(Measures.shown(one.unit(), value(one, end)), "-"));
            }
            notes.add(both.toString());
        });
        Double share = utilization(id);
        if (share != null && share > 1) {
            notes.add("above the link's rate");
        }
        if (quality(id).flaggedCounters() != 0) {
            notes.add(quality(id).words());
        }
        if (row.peerId() != Topology.NO_PORT && quality(row.peerId()).flaggedCounters() != 0) {
            notes.add("(far end: " + quality(row.peerId()).words() + ")");
        }
        if (focus.status() == null && ranking.statuses().of(id) == PortStatus.NO_RESPONSE) {
            notes.add("(no response)");
        }
        if (!unsupported(id).isEmpty()) {
            notes.add("(no source for " + unsupported(id) + ")");
        }
        return notes.toString();
    }

    /** The terms that a score lacks. */
    private String unsupported(int id) {
        return String.join(
                " ",
                measure.parts(activity, id).stream()
                        .filter(part -> Double.isNaN(part.points()))
                        .map(Measure.Part::name)
                        .toList());
    }

    private Quality quality(int id) {
        return ranking.statuses().quality(id).about(focus.status() != null ? Counter.ALL_BITS : measure.counters());
    }

    private @Nullable Double perSecond(int id) {
        if (measure instanceof CounterSum) {
            return Measures.plain(measure.of(activity, id) * 1000 / activity.elapsedMs(id));
        }
        return measure == Traffic.UTILIZATION || measure == Traffic.THROUGHPUT
                ? Measures.plain(activity.bytesPerSecond(id))
                : null;
    }

    /** Only for data in one direction. For a counter, only on a link that kept its rate. */
    private @Nullable Double utilization(int id) {
        boolean oneWay = !(measure instanceof CounterSum sum)
                || (sum.summed().size() == 1
                        && sum.unit() == Measure.Unit.BYTES
                        && !activity.wiring().rateChanged(id));
        Double perSecond = perSecond(id);
        return oneWay && perSecond != null
                ? Measures.plain(perSecond / activity.wiring().capacity(id))
                : null;
    }

    private @Nullable String linkRate(Ranking.Row row) {
        Port port = topology.port(row.portId());
        return port.rate().isKnown() ? port.rate().toString() : null;
    }

    private static int[] endsOf(Ranking.Row row) {
        return row.peerId() == Topology.NO_PORT ? new int[] {row.portId()} : new int[] {row.portId(), row.peerId()};
    }
}
