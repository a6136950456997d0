package org.fabtally.agent.query.status;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.text.Times;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.History;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;

/** One row per sweep, oldest first. */
public final class SweepsQuery implements Query {
    static final List<String> COLUMNS = List.of(
            "id",
            "time",
            "duration_ms",
            "ports_read",
            "ports_failed",
            "mads_sent",
            "interval_ms",
            "latency_fastest_us",
            "latency_mean_us",
            "latency_p99_us",
            "latency_slowest_us");

    @Override
    public Set<String> parameters() {
        return Set.of("from", "to", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        TimeRange range = request.range();
        Format format = Output.format(request);
        if (format == Format.TABLE) {
            table(request, range, Output.text(answer));
            return;
        }
        new Coverage(range, 0).announce(request, answer);
        Rows rows = Output.rows(format, answer, COLUMNS);
        request.history().sweeps(range, sweep -> rows.add(cells(sweep)));
        rows.finish();
    }

    static List<Object> cells(SweepInfo sweep) {
        return List.of(
                sweep.id(),
                Times.utc(sweep.timeMs()),
                sweep.durationMicros() / 1000.0,
                sweep.portsRead(),
                sweep.portsFailed(),
                sweep.madsSent(),
                sweep.intervalMs(),
                sweep.latency().fastestMicros(),
                sweep.latency().meanMicros(),
                sweep.latency().p99Micros(),
                sweep.latency().slowestMicros());
    }

    /** The last sweep of the minute up to a time. */
    public static Optional<SweepInfo> lastBy(History history, long timeMs) {
        AtomicReference<SweepInfo> last = new AtomicReference<>();
        history.sweeps(new TimeRange(timeMs - 60_000, timeMs), last::set);
        return Optional.ofNullable(last.get());
    }

    private static void table(Request request, TimeRange range, Text text) {
        text.line("Sweeps, " + new Coverage(range, 0).describe(request.zone()));
        Table table = text.table(
                ">SWEEP", "TIME", ">TOOK", ">PORTS READ", ">FAILED", ">MADS", ">MEAN MAD", ">P99", ">SLOWEST");
        request.history()
                .sweeps(
                        range,
                        sweep -> table.add(
                                Long.toString(sweep.id()),
                                Times.local(sweep.timeMs(), request.zone()),
                                measured(sweep.durationMicros()),
                                sweep.portsRead(),
                                sweep.portsFailed(),
                                sweep.madsSent(),
                                measured(sweep.latency().meanMicros()),
                                measured(sweep.latency().p99Micros()),
                                measured(sweep.latency().slowestMicros())));
        table.finish();
        if (table.isEmpty()) {
            text.line("No sweeps in this range.");
        }
    }

    /** An imported sweep has no times. */
    private static @Nullable String measured(long micros) {
        return micros == 0 ? null : millis(micros);
    }

    public static String millis(long micros) {
        return String.format(Locale.ROOT, "%.2f ms", micros / 1000.0);
    }
}
