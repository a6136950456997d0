package org.fabtally.agent.query.history;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.export.Values;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.JsonRows;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Rates;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.text.Times;
import org.fabtally.model.Counter;
import org.fabtally.model.Guids;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;

/** Some ports' counters over a range: as charts, or a row per port and reading. */
public final class HistoryQuery implements Query {
    private static final long TRAFFIC = Counter.TRANSMIT_DATA_BYTES.bit() | Counter.RECEIVE_DATA_BYTES.bit();

    @Override
    public Set<String> parameters() {
        return Set.of("from", "to", "step", "select", "counter", "vl", "values", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Format format = Output.format(request);
        Values values = request.choice("values", Values.RATE);
        long bits = request.counters(TRAFFIC);
        History history = RecordedLanes.historyOfOne(request);
        long stepMs = request.stepMs();
        TimeRange range = request.range();
        BitSet ports = request.ports(range);
        if (format == Format.TABLE) {
            new HistoryCharts(request, history, values, Counter.in(bits)).draw(range, stepMs, ports, answer);
            return;
        }
        TimeRange read = values == Values.DELTA ? request.summable(range) : range;
        try (Readings readings = history.readings(read, stepMs, ports, bits, values == Values.RATE)) {
            Coverage coverage = new Coverage(range, readings.resolutionMs());
            coverage.noteUnevenSteps(stepMs, request.zone(), answer);
            Rows rows;
            if (format == Format.CSV) {
                coverage.announce(request, answer);
                rows = Output.csv(answer, columns(values, bits));
            } else {
                Json json = Output.json(answer).object();
                coverage.writeTo(json);
                json.field("values", values.name().toLowerCase(Locale.ROOT));
                rows = new JsonRows(json.array("rows"), columns(values, bits));
            }
            Topology named = request.history().topologyAt(range.toMs());
            List<Counter> counters = Counter.in(bits);
            while (readings.next()) {
                Topology topology = readings.portId() < named.portCount()
                        ? named
                        : request.history().topology();
                rows.add(cells(readings, topology, values, counters));
            }
            rows.finish();
        }
    }

    private static List<String> columns(Values values, long bits) {
        List<String> columns = new ArrayList<>(List.of("time", "guid", "port", "node"));
        Counter.in(bits).forEach(counter -> columns.add(counter.label()));
        if (values == Values.RATE) {
            Counter.in(bits).forEach(counter -> columns.add("peak_" + counter.label()));
        }
        Collections.addAll(columns, "elapsed_ms", "quality");
        return columns;
    }

    private static List<@Nullable Object> cells(
            Readings row, Topology topology, Values values, List<Counter> counters) {
        PortKey port = topology.port(row.portId()).key();
        List<@Nullable Object> cells = new ArrayList<>();
        Collections.addAll(
                cells, Times.utc(row.timeMs()), Guids.format(port.guid()), port.number(), topology.nameOf(port.guid()));
        counters.forEach(counter -> cells.add(Rates.valueOf(values, row, counter)));
        if (values == Values.RATE) {
            for (Counter counter : counters) {
                cells.add(
                        counter.isGauge() || Rates.valueOf(values, row, counter) == null
                                ? null
                                : Rates.rounded(row.peakPerSecond(counter)));
            }
        }
        cells.add(row.elapsedMs());
        cells.add(row.quality().about(Counter.bitsOf(counters)).words());
        return cells;
    }
}
