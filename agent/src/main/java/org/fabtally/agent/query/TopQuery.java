package org.fabtally.agent.query;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.RankedLink;
import org.fabtally.analysis.Ranking;
import org.fabtally.model.Counter;
import org.fabtally.model.Guids;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Topology;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;

/** The cables on which a counter rose most. */
public final class TopQuery implements Query {
    private static final List<String> END_FIELDS =
            List.of("guid", "port", "name", "value", "per_second", "utilization", "quality");
    private static final int MOST_LINKS = 1_000_000;

    @Override
    public Set<String> parameters() {
        return Set.of("by", "limit", "from", "to", "select", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        long bits = CounterNames.bitsOf(request.parameters().get("by").orElse(Counter.TRANSMIT_DATA_BYTES.label()));
        List<Counter> counters = Counter.in(bits);
        if (counters.stream()
                .anyMatch(counter -> counter.unit() != counters.get(0).unit())) {
            throw new UsageException(
                    "--by adds its counters up, so they must count the same thing: bytes, packets or errors.");
        }
        int limit = (int) request.number("limit", 10, 1, MOST_LINKS);
        Format format = Output.format(request);
        TimeRange range = request.range();
        Ranking ranking = Ranking.of(request.history(), range, request.ports(range), bits, limit);
        Coverage coverage =
                new Coverage(ranking.increases().range(), ranking.increases().resolutionMs());
        View view = new View(ranking, counters, request.history().topologyAt(range.fromMs()));
        if (format == Format.TABLE) {
            Text text = Output.text(answer);
            text.line("Top links by %s, %s".formatted(CounterNames.label(bits), coverage.describe(request.zone())));
            view.table(text);
            if (ranking.links().isEmpty()) {
                text.line(whyEmpty(request, ranking));
            }
            return;
        }
        coverage.announce(request, answer);
        if (ranking.links().isEmpty()) {
            answer.note(whyEmpty(request, ranking));
        }
        if (format == Format.JSON) {
            view.json(Output.json(answer), coverage);
        } else {
            view.csv(answer);
        }
    }

    private static String whyEmpty(Request request, Ranking ranking) {
        return ranking.portsCompared() == 0
                ? "No port has two readings of that in this range. " + Coverage.whatIsStored(request)
                : "It did not rise on any of the %,d ports that were read.".formatted(ranking.portsCompared());
    }

    private record View(Ranking ranking, List<Counter> counters, Topology atStart) {
        void json(Json json, Coverage coverage) throws IOException {
            json.array();
            for (RankedLink link : ranking.links()) {
                json.object().field("value", Units.unsigned(link.value())).array("ends");
                for (RankedLink.End end : link.ends()) {
                    json.object().fields(END_FIELDS, cells(end)).end();
                }
                coverage.writeTo(json.end());
                json.end();
            }
            json.finish();
        }

        void csv(Answer answer) throws IOException {
            List<String> columns = new ArrayList<>();
            for (String side : List.of("", "peer_")) {
                END_FIELDS.forEach(field -> columns.add(side + (field.equals("name") ? "node" : field)));
            }
            Rows rows = Output.csv(answer, columns);
            for (RankedLink link : ranking.links()) {
                List<@Nullable Object> cells = new ArrayList<>();
                link.ends().forEach(end -> cells.addAll(cells(end)));
                rows.add(Arrays.copyOf(cells.toArray(), columns.size()));
            }
            rows.finish();
        }

        void table(Text text) {
            Counter.Unit unit = counters.get(0).unit();
            Table table = text.table(">#", ">INCREASE", ">RATE", "PORT", "GUID", "FAR END", ">THERE", "LINK", "NOTES");
            int rank = 0;
            for (RankedLink link : ranking.links()) {
                RankedLink.End near = link.ends().get(0);
                RankedLink.End far = link.ends().size() > 1 ? link.ends().get(1) : null;
                Double rate = perSecond(near);
                Double share = utilization(near);
                table.add(
                        ++rank,
                        amount(near),
                        rate == null
                                ? null
                                : Units.rate(unit, rate) + (share == null ? "" : " (" + Units.percent(share) + ")"),
                        Ports.label(ranking.topology(), near.port().key()),
                        Guids.format(near.port().key().guid()),
                        far == null
                                ? null
                                : Ports.label(ranking.topology(), far.port().key()),
                        far == null ? null : amount(far),
                        near.port().rate().isKnown() ? near.port().rate() : null,
                        notes(near, far));
            }
            table.finish();
            // One restart of the agent leaves a gap on every link, which would drown the other notes.
            long gaps = ranking.links().stream()
                    .filter(link ->
                            link.ends().stream().anyMatch(end -> end.quality().gap()))
                    .count();
            if (gaps > 0) {
                text.line(
                        "Readings were missed on %,d of these links. The increases include that time.".formatted(gaps));
            }
        }

        private List<@Nullable Object> cells(RankedLink.End end) {
            long guid = end.port().key().guid();
            return Arrays.asList(
                    Guids.format(guid),
                    end.port().key().number(),
                    ranking.topology().nameOf(guid),
                    end.increase() == null ? null : Units.unsigned(end.increase()),
                    perSecond(end),
                    utilization(end),
                    end.quality().words());
        }

        private @Nullable String amount(RankedLink.End end) {
            return end.increase() == null
                    ? null
                    : (end.quality().saturated() != 0 ? ">= " : "")
                            + Units.amount(counters.get(0).unit(), Units.unsigned(end.increase()));
        }

        private String notes(RankedLink.End near, RankedLink.@Nullable End far) {
            StringJoiner notes = new StringJoiner(" ");
            for (Counter counter : counters) {
                if (counters.size() > 1 && ranking.increases().has(near.portId(), counter)) {
                    long increase = ranking.increases().increase(near.portId(), counter);
                    if (increase != 0) {
                        notes.add(counter.label() + "=" + Units.amount(counter.unit(), Units.unsigned(increase)));
                    }
                }
            }
            Double share = utilization(near);
            if (share != null && share > 1) {
                notes.add("above the link's rate");
            }
            if (near.quality().flaggedCounters() != 0) {
                notes.add(near.quality().words());
            }
            if (far != null && far.quality().flaggedCounters() != 0) {
                notes.add("(far end: " + far.quality().words() + ")");
            }
            return notes.toString();
        }

        private static @Nullable Double perSecond(RankedLink.End end) {
            return end.increase() == null ? null : Rates.perSecond(end.increase(), end.elapsedMs());
        }

        /** Only for data in one direction, on a link with the same rate at both ends of the range. */
        private @Nullable Double utilization(RankedLink.End end) {
            LinkRate rate = end.port().rate();
            LinkRate before = end.portId() < atStart.portCount()
                    ? atStart.port(end.portId()).rate()
                    : rate;
            Double perSecond = perSecond(end);
            boolean oneWay = counters.size() == 1 && counters.get(0).unit() == Counter.Unit.BYTES;
            return oneWay && perSecond != null && rate.isKnown() && (rate.equals(before) || !before.isKnown())
                    ? Double.valueOf(Rates.rounded(perSecond / rate.bytesPerSecond()))
                    : null;
        }
    }
}
