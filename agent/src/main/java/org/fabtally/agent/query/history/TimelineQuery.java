package org.fabtally.agent.query.history;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.query.Census;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Measures;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.text.Times;
import org.fabtally.analysis.group.LoadScan;
import org.fabtally.analysis.group.Timeline;
import org.fabtally.analysis.image.Image;
import org.fabtally.analysis.image.Images;
import org.fabtally.analysis.score.Activity;
import org.fabtally.analysis.score.Measure;
import org.fabtally.model.Counter;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;

/** The traffic, wait and errors of some ports, added up, over time. */
public final class TimelineQuery implements Query {
    private static final List<String> COLUMNS = List.of(
            "time",
            "elapsed_ms",
            "ports",
            "ports_after_gap",
            "transmit_bytes_per_second",
            "receive_bytes_per_second",
            "peak_transmit_bytes_per_second",
            "peak_receive_bytes_per_second",
            "capacity_bytes_per_second",
            "wait_share",
            "wait_approximate",
            "errors_per_second",
            "quality",
            "link_quality");

    private static final long[] ROUND_SECONDS = {
        1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400, 172_800, 604_800
    };

    /** A chart is redrawn every few seconds, so it may read only this part of what a report may. */
    private static final int THRIFT = 8;

    private enum Part {
        TRAFFIC,
        WAIT,
        ERRORS,
        LINK_QUALITY
    }

    private enum Ends {
        OWN,
        BOTH
    }

    @Override
    public Set<String> parameters() {
        return Set.of("from", "to", "select", "only", "ends", "step", "points", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Format format = Output.format(request);
        TimeRange range = request.range();
        BitSet ports = request.ports(range);
        Image image = new Images(request.history()).over(range);
        BitSet watched = (BitSet) ports.clone();
        if (request.choice("ends", Ends.OWN) == Ends.BOTH) {
            watched.or(image.wiring().withFarEnds(ports));
        }
        Timeline.Scope scope = new Timeline.Scope(ports, watched, counters(request));
        long stepMs = stepMs(request, image, watched.cardinality(), format == Format.TABLE ? 30 : 400);
        try (Timeline timeline = new Timeline(
                request.history(),
                request.summable(range),
                stepMs,
                scope,
                request.source().waitTicks())) {
            Steps steps = new Steps(timeline, new Coverage(range, timeline.resolutionMs()), answer);
            switch (format) {
                case TABLE -> steps.table(request, ports.cardinality());
                case JSON -> steps.json(ports.cardinality());
                case CSV -> steps.csv(request);
            }
        }
    }

    private static long counters(Request request) {
        long bits = 0;
        for (Part part : Request.choices(request.parameters(), "only", Part.class)) {
            bits |= switch (part) {
                case TRAFFIC -> Activity.DATA;
                case WAIT -> Counter.TRANSMIT_WAIT.bit();
                case ERRORS -> request.history().topology().fabric().errorBits();
                case LINK_QUALITY ->
                    request.history().topology().fabric().gauges().contains(Counter.LINK_QUALITY)
                            ? Counter.LINK_QUALITY.bit()
                            : 0;
            };
        }
        return bits;
    }

    /** The shortest round step that gives no more than {@code points} rows, and is quick to read for so many ports. */
    private static long stepMs(Request request, Image image, int ports, int usualPoints) {
        long wantedMs = request.range().lengthMs() / request.number("points", usualPoints, 1, 100_000);
        if (request.parameters().get("step").isPresent()) {
            return request.stepMs();
        }
        long leastMs = Math.max(wantedMs, LoadScan.stepFor(image, ports * THRIFT));
        return leastMs < 1000
                ? 0
                : LongStream.of(ROUND_SECONDS)
                        .map(seconds -> seconds * 1000)
                        .filter(roundMs -> roundMs >= leastMs)
                        .findFirst()
                        .orElse((leastMs / 86_400_000 + 1) * 86_400_000);
    }

    private record Steps(Timeline timeline, Coverage coverage, Answer answer) {
        void json(int ports) throws IOException {
            Json json = Output.json(answer).object();
            coverage.writeTo(json);
            json.field("ports", ports).array("rows");
            while (timeline.hasNext()) {
                Timeline.Step step = next();
                json.object().fields(COLUMNS, cells(step)).object("errors");
                for (Map.Entry<Counter, Double> rate : step.errorsPerSecond().entrySet()) {
                    json.field(rate.getKey().label(), Measures.plain(rate.getValue()));
                }
                json.end().end();
            }
            json.finish();
        }

        void csv(Request request) throws IOException {
            coverage.announce(request, answer);
            Rows rows = Output.csv(answer, COLUMNS);
            while (timeline.hasNext()) {
                rows.add(cells(next()));
            }
            rows.finish();
        }

        void table(Request request, int ports) throws IOException {
            Text text = Output.text(answer);
            text.line(Census.counted(ports, "port", "ports") + " added up, " + coverage.describe(request.zone()));
            Table table = text.table("UP TO", ">PORTS", ">SENT", ">RECEIVED", ">HIGHEST WAIT", ">ERRORS", "NOTES");
            while (timeline.hasNext()) {
                Timeline.Step step = next();
                String wait = Measures.shown(Measure.Unit.SHARE, step.waitShare());
                double errors = step.allErrorsPerSecond();
                table.add(
                        Times.local(step.timeMs(), request.zone()),
                        step.ports(),
                        Measures.shown(Measure.Unit.BYTES_PER_SECOND, step.sent()),
                        Measures.shown(Measure.Unit.BYTES_PER_SECOND, step.received()),
                        step.waitIsApproximate() ? "~" + wait : wait,
                        Double.isNaN(errors) ? null : Units.rate(Counter.Unit.ERRORS, errors),
                        notes(step));
            }
            table.finish();
            if (table.isEmpty()) {
                text.line("None of them was read in this range.");
            }
        }

        private static String notes(Timeline.Step step) {
            String level = Double.isNaN(step.linkQuality()) ? "" : "link quality %.0f ".formatted(step.linkQuality());
            return (level + step.quality().words()).strip();
        }

        private Timeline.Step next() {
            Timeline.Step step = timeline.next();
            answer.progress(
                    step.timeMs() - coverage.range().fromMs(), coverage.range().lengthMs());
            return step;
        }

        private static List<@Nullable Object> cells(Timeline.Step step) {
            return new ArrayList<>(Arrays.asList(
                    Times.utc(step.timeMs()),
                    step.elapsedMs(),
                    step.ports(),
                    step.portsAfterGap(),
                    Measures.plain(step.sent()),
                    Measures.plain(step.received()),
                    Measures.plain(step.sentPeak()),
                    Measures.plain(step.receivedPeak()),
                    Measures.plain(step.capacity()),
                    Measures.plain(step.waitShare()),
                    step.waitIsApproximate(),
                    Measures.plain(step.allErrorsPerSecond()),
                    step.quality().words(),
                    Measures.plain(step.linkQuality())));
        }
    }
}
