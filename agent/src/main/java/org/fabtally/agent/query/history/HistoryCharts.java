package org.fabtally.agent.query.history;

import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.export.Values;
import org.fabtally.agent.output.Chart;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Census;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Ports;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.status.SweepsQuery;
import org.fabtally.agent.text.Durations;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.Counter;
import org.fabtally.model.Guids;
import org.fabtally.model.PortKey;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.TimeRange;

/** A history for a person: a chart for each of a few series, or a line for each of many. */
final class HistoryCharts {
    private static final int FEW_SERIES = 4;
    private static final int MOST_SERIES = 2048;
    private static final int MOST_BARS = 500_000;
    private static final int HEIGHT = 8;
    private static final int WIDEST_BAR = 4;

    /** What a line needs beside its bars, for the port, the counter and the figures. */
    private static final int LINE_MARGIN = 70;

    private static final int LEAST_COLUMNS = 24;
    private static final long DAY_S = 86_400;

    /** Each is a whole number of minutes or hours where those are what storage keeps. */
    private static final long[] ROUND_STEPS_S = {
        1, 2, 5, 10, 15, 20, 30, 60, 120, 180, 300, 600, 900, 1200, 1800, 3600, 7200, 10_800, 21_600, 43_200
    };

    private final Request request;
    private final History history;
    private final Values values;
    private final List<Counter> counters;

    /** @param history of the ports, or of one of their virtual lanes */
    HistoryCharts(Request request, History history, Values values, List<Counter> counters) {
        this.request = request;
        this.history = history;
        this.values = values;
        this.counters = counters;
    }

    void draw(TimeRange asked, long askedStepMs, BitSet ports, Answer answer) throws IOException {
        long seriesCount = (long) ports.cardinality() * counters.size();
        if (seriesCount > MOST_SERIES) {
            throw new UsageException(("That would draw %,d charts, and the limit is %,d. Name the ports, as in"
                            + " 'fabtally history leaf1:7'; 'fabtally top' finds the ones worth a look.")
                    .formatted(seriesCount, MOST_SERIES));
        }
        TimeRange extent = request.history().extent().orElse(null);
        if (extent == null || extent.toMs() < asked.fromMs() || extent.fromMs() > asked.toMs()) {
            sayEmpty(asked, answer);
            return;
        }
        long intervalMs = SweepsQuery.lastBy(request.history(), Math.min(extent.toMs(), asked.toMs()))
                .map(SweepInfo::intervalMs)
                .orElse(0L);
        // Time before the first reading is no gap, and neither is the wait for the next one.
        long toMs = Math.min(asked.toMs(), request.nowMs());
        TimeRange range = new TimeRange(
                Math.max(asked.fromMs(), extent.fromMs()),
                toMs - extent.toMs() < 2 * intervalMs ? Math.min(toMs, extent.toMs()) : toMs);
        boolean tall = seriesCount <= FEW_SERIES;
        int room = Math.max(LEAST_COLUMNS, request.width() - (tall ? Chart.MARGIN : LINE_MARGIN));
        long stepMs =
                askedStepMs > 0 ? askedStepMs : Math.max(intervalMs, roundStep(range.lengthMs() / (room - 2) + 1));
        TimeRange read = request.summable(range);
        Series.Steps steps = Series.Steps.covering(read.fromMs(), read.toMs(), stepMs);
        if (steps.count() * seriesCount > MOST_BARS) {
            throw new UsageException("That would draw more than %,d bars. Give a longer --step, or use --format csv."
                    .formatted(MOST_BARS));
        }

        Map<Integer, List<Series>> byPort = new HashMap<>();
        long resolutionMs;
        boolean sparse = false;
        try (Readings rows = history.readings(read, stepMs, ports, Counter.bitsOf(counters), values == Values.RATE)) {
            while (rows.next()) {
                answer.progress(rows.timeMs() - range.fromMs(), range.lengthMs() + 1);
                sparse |= rows.elapsedMs() > 2 * stepMs && !rows.quality().gap();
                byPort.computeIfAbsent(rows.portId(), id -> seriesFor(steps)).forEach(series -> series.add(rows));
            }
            resolutionMs = rows.resolutionMs();
        }
        if (byPort.isEmpty()) {
            sayEmpty(asked, answer);
            return;
        }
        Text text = Output.text(answer);
        text.line(title(stepMs, sparse) + ", " + new Coverage(range, resolutionMs).describe(request.zone()));
        Topology topology = request.history().topologyAt(range.toMs());
        if (tall) {
            charts(text, topology, ports, byPort, steps, room);
        } else {
            lines(text, topology, ports, byPort);
        }
        text.line("");
        text.line(Series.LEGEND);
    }

    private void charts(
            Text text,
            Topology topology,
            BitSet ports,
            Map<Integer, List<Series>> byPort,
            Series.Steps steps,
            int room) {
        int barWidth = Math.max(1, Math.min(WIDEST_BAR, room / steps.count()));
        for (int id : Ports.inOrder(topology, ports)) {
            PortKey port = topology.port(id).key();
            String peer = Ports.peerLabel(topology, id);
            text.line("");
            text.line("%s (%s)%s"
                    .formatted(
                            Ports.label(topology, port), Guids.format(port.guid()), peer == null ? "" : " to " + peer));
            for (Series series : byPort.getOrDefault(id, seriesFor(steps))) {
                text.line("");
                text.line(series.counter().label() + ": " + summary(series, byPort.containsKey(id)));
                for (int from = 0; series.wasRead() && from < steps.count(); from += room) {
                    int to = Math.min(steps.count(), from + room);
                    series.chart().draw(text, from, to, barWidth, HEIGHT, series::scaleLabel);
                    text.line(timeAxis(steps.endOf(from - 1), steps.endOf(to - 1), (to - from) * barWidth));
                }
            }
        }
    }

    private static void lines(Text text, Topology topology, BitSet ports, Map<Integer, List<Series>> byPort) {
        Table table = text.table("PORT", "GUID", "COUNTER", "EACH ON ITS OWN SCALE", "");
        int unread = 0;
        for (int id : Ports.inOrder(topology, ports)) {
            PortKey port = topology.port(id).key();
            unread += byPort.containsKey(id) || topology.port(id).peer() == null ? 0 : 1;
            for (Series series : byPort.getOrDefault(id, List.of())) {
                table.add(
                        Ports.label(topology, port),
                        Guids.format(port.guid()),
                        series.counter().label(),
                        series.wasRead() ? series.chart().line() : "",
                        summary(series, true));
            }
        }
        table.finish();
        if (unread > 0) {
            text.line(Census.counted(unread, "cabled port has", "cabled ports have") + " no reading in this range.");
        }
    }

    private static String summary(Series series, boolean portWasRead) {
        if (!series.wasRead()) {
            return portWasRead ? "not supported by this port" : "no reading in this range";
        }
        return series.summary()
                + (series.quality().isClean() ? "" : " (" + series.quality().words() + ")");
    }

    private List<Series> seriesFor(Series.Steps steps) {
        return counters.stream()
                .map(counter -> new Series(counter, values, steps))
                .toList();
    }

    /** @param sparse whether readings lie several steps apart, so that a bar holds more than its step */
    private String title(long stepMs, boolean sparse) {
        String lane =
                request.parameters().get("vl").map(vl -> " of VL " + vl.strip()).orElse("");
        return counters.stream().allMatch(Counter::isGauge)
                ? "Levels" + lane
                : switch (values) {
                            case TOTAL -> "Totals";
                            case DELTA ->
                                sparse
                                        ? "Increases since the reading before"
                                        : "Increases per " + Durations.format(stepMs);
                            case RATE -> "Rates";
                        }
                        + lane;
    }

    private String timeAxis(long startMs, long endMs, int width) {
        String start = Times.local(startMs, request.zone());
        String end = Times.local(endMs, request.zone());
        int between = width - start.length() - end.length();
        return " ".repeat(Chart.MARGIN) + start + (between < 4 ? " to " : " ".repeat(between)) + end;
    }

    private void sayEmpty(TimeRange range, Answer answer) throws IOException {
        Text text = Output.text(answer);
        text.line("History, " + new Coverage(range, 0).describe(request.zone()));
        text.line("These ports have no readings in this range.");
    }

    private static long roundStep(long leastMs) {
        long leastSeconds = (leastMs + 999) / 1000;
        return 1000
                * LongStream.of(ROUND_STEPS_S)
                        .filter(step -> step >= leastSeconds)
                        .findFirst()
                        .orElse((leastSeconds + DAY_S - 1) / DAY_S * DAY_S);
    }
}
