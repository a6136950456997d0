package org.fabtally.agent.query.counters;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.JsonRows;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Lanes;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Ports;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Subject;
import org.fabtally.agent.text.Times;
import org.fabtally.model.Counter;
import org.fabtally.model.Guids;
import org.fabtally.model.Port;
import org.fabtally.model.Topology;
import org.fabtally.model.history.Totals;
import org.jspecify.annotations.Nullable;

/** Each port's totals or raw values at one time, or its increases over an image. */
public final class CountersQuery implements Query {
    /** Up to this many ports stand side by side, with a line for each counter. */
    private static final int FEW_PORTS = 4;

    /** A reading this much older than the answer's time is pointed out. */
    private static final long STALE_MS = 1000;

    @Override
    public Set<String> parameters() {
        return Subject.parametersAnd("values", "select", "counter", "vl", "vf", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Format format = Output.format(request);
        long bits = request.counters(
                Subject.names(request, List.of("vl", "vf"))
                        ? request.fabric().vlCounterBits()
                        : request.fabric().columnBits());
        CounterValues values = CounterValues.of(request, bits);
        Totals totals = values.totals();
        Topology topology = values.topology();
        // A live port that never answered is shown, so that silence is not taken for health.
        int[] ids = Arrays.stream(Ports.inOrder(topology, values.ports()))
                .filter(id -> totals.readAtMs(id) != 0 || isLive(topology.port(id)))
                .toArray();
        View view = new View(request, topology, totals, values, ids, bits, Counter.in(bits));
        Coverage coverage = values.coverage();
        String nothing = "None of these ports had a reading by then.";
        if (format == Format.TABLE) {
            Text text = Output.text(answer);
            text.line(values.title()
                    + coverage.describe(request.zone())
                    + (values.lanes() == null ? "" : ", of " + values.lanes().describe())
                    + (totals.unstored() ? " (unstored: recording is paused)" : ""));
            if (ids.length == 0) {
                text.line(nothing);
            } else if (ids.length <= FEW_PORTS) {
                view.sideBySide(text);
            } else {
                view.portByPort(text, request.parameters().all("counter").isEmpty());
            }
            return;
        }
        if (ids.length == 0) {
            answer.note(nothing);
        }
        if (format == Format.CSV) {
            coverage.announce(request, answer);
            view.write(Output.csv(answer, view.columns()));
        } else {
            Json json = Output.json(answer).object().field("time", Times.utc(totals.timeMs()));
            json.field("resolution_ms", coverage.resolutionMs()).field("unstored", totals.unstored());
            json.field("values", values.kind().label());
            Lanes.writeTo(json, values.lanes());
            json.field(
                    "from",
                    values.increases() == null
                            ? null
                            : Times.utc(coverage.range().fromMs()));
            json.field(
                    "to",
                    values.increases() == null
                            ? null
                            : Times.utc(coverage.range().toMs()));
            view.write(new JsonRows(json.array("ports"), view.columns()));
        }
    }

    private static boolean isLive(Port port) {
        return port.state().isLinkUp() && port.peer() != null;
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record View(
            Request request,
            Topology topology,
            Totals totals,
            CounterValues values,
            int[] ids,
            long counterBits,
            List<Counter> counters) {
        List<String> columns() {
            List<String> columns = new ArrayList<>(List.of("time", "guid", "port", "node", "peer_guid", "peer_port"));
            counters.forEach(counter -> columns.add(counter.label()));
            Collections.addAll(columns, "quality", "cleared", "elapsed_ms");
            return columns;
        }

        void write(Rows rows) throws IOException {
            for (int id : ids) {
                Port port = topology.port(id);
                List<@Nullable Object> cells = new ArrayList<>();
                Collections.addAll(
                        cells,
                        totals.readAtMs(id) == 0 ? null : Times.utc(totals.readAtMs(id)),
                        Guids.format(port.key().guid()),
                        port.key().number(),
                        topology.nameOf(port.key().guid()),
                        Ports.guidOf(port.peer()),
                        Ports.numberOf(port.peer()));
                counters.forEach(counter -> cells.add(total(id, counter)));
                long clearedMs = clearedMs(id);
                Collections.addAll(
                        cells, quality(id), clearedMs == 0 ? null : Times.utc(clearedMs), values.elapsedMs(id));
                rows.add(cells);
            }
            rows.finish();
        }

        void sideBySide(Text text) {
            String[] headings = new String[ids.length + 1];
            Arrays.setAll(
                    headings,
                    i -> i == 0
                            ? "PORT"
                            : ">" + Ports.label(topology, port(i - 1).key()));
            Table table = text.table(headings);
            row(table, "guid", id -> Guids.format(topology.port(id).key().guid()));
            row(table, "far end", id -> Ports.peerLabel(topology, id));
            row(
                    table,
                    "link",
                    id -> topology.port(id).rate() + ", "
                            + topology.port(id).state().label());
            row(
                    table,
                    "read",
                    id -> totals.readAtMs(id) == 0 ? "never" : Times.local(totals.readAtMs(id), request.zone()));
            if (Arrays.stream(ids).anyMatch(id -> clearedMs(id) != 0)) {
                row(table, "cleared", id -> clearedMs(id) == 0 ? null : Times.local(clearedMs(id), request.zone()));
            }
            counters.forEach(counter -> row(table, counter.label(), id -> total(id, counter)));
            if (Arrays.stream(ids).anyMatch(id -> !quality(id).isEmpty())) {
                row(table, "quality", this::quality);
            }
            table.finish();
        }

        void portByPort(Text text, boolean summary) {
            List<Counter> shown = summary
                    ? List.of(Counter.TRANSMIT_DATA_BYTES, Counter.RECEIVE_DATA_BYTES, Counter.TRANSMIT_WAIT)
                    : counters;
            List<String> headings = new ArrayList<>(List.of("PORT", "GUID", "FAR END"));
            if (summary) {
                Collections.addAll(headings, ">SENT", ">RECEIVED", ">WAIT", "ERRORS");
            } else {
                shown.forEach(counter -> headings.add(">" + counter.label().toUpperCase(Locale.ROOT)));
            }
            headings.add("NOTES");
            Table table = text.table(headings.toArray(String[]::new));
            for (int id : ids) {
                List<@Nullable Object> cells = new ArrayList<>();
                cells.add(Ports.label(topology, topology.port(id).key()));
                cells.add(Guids.format(topology.port(id).key().guid()));
                cells.add(Ports.peerLabel(topology, id));
                for (Counter counter : shown) {
                    Number total = total(id, counter);
                    cells.add(summary && total != null ? Units.amount(counter.unit(), total) : total);
                }
                if (summary) {
                    cells.add(errors(id));
                }
                String cleared =
                        clearedMs(id) == 0 ? "" : "cleared " + Times.local(clearedMs(id), request.zone()) + " ";
                cells.add((cleared + (staleness(id) + " " + quality(id)).strip()).strip());
                table.add(cells);
            }
            table.finish();
        }

        private Port port(int index) {
            return topology.port(ids[index]);
        }

        private void row(Table table, String name, PortCell cell) {
            List<@Nullable Object> cells = new ArrayList<>();
            cells.add(name);
            Arrays.stream(ids).forEach(id -> cells.add(cell.of(id)));
            table.add(cells);
        }

        private @Nullable Number total(int id, Counter counter) {
            return values.has(id, counter) ? Units.unsigned(values.value(id, counter)) : null;
        }

        private long clearedMs(int id) {
            return values.clearedMs(id, counterBits);
        }

        private @Nullable String errors(int id) {
            StringJoiner nonZero = new StringJoiner(" ").setEmptyValue("0");
            boolean any = false;
            for (Counter counter : Counter.in(topology.fabric().errorBits())) {
                any |= values.has(id, counter);
                if (values.has(id, counter) && values.value(id, counter) != 0) {
                    nonZero.add(counter.label() + "=" + Units.grouped(Units.unsigned(values.value(id, counter))));
                }
            }
            return any ? nonZero.toString() : null;
        }

        private String staleness(int id) {
            long readAtMs = totals.readAtMs(id);
            if (readAtMs == 0) {
                return "no reading";
            }
            return totals.timeMs() - readAtMs > Math.max(STALE_MS, totals.resolutionMs())
                    ? "last read " + Times.local(readAtMs, request.zone())
                    : "";
        }

        private String quality(int id) {
            String words = values.quality(id).about(counterBits).words();
            return (words + (totals.unstored() ? " unstored" : "")).strip();
        }
    }

    private interface PortCell {
        @Nullable
        Object of(int portId);
    }
}
