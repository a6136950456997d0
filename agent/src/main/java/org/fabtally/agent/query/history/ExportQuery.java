package org.fabtally.agent.query.history;

import java.io.IOException;
import java.util.BitSet;
import java.util.Optional;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.export.Columns;
import org.fabtally.agent.export.Export;
import org.fabtally.agent.export.ExportFormat;
import org.fabtally.agent.export.Values;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.model.FabricKind;
import org.fabtally.model.history.TimeRange;

/** A row per port and reading, for a program. */
public final class ExportQuery implements Query {
    /** Below its header. Excel and LibreOffice open a longer file, and drop the rest. */
    private static final long SPREADSHEET_ROWS = 1_048_575;

    @Override
    public Set<String> parameters() {
        return Set.of("from", "to", "select", "counter", "vl", "step", "values", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        ExportFormat format = request.choice("format", ExportFormat.JSON);
        Values values = request.choice("values", Values.TOTAL);
        FabricKind fabric = request.history().topology().fabric();
        long counters = request.counters(fabric.columnBits());
        int vls = RecordedLanes.several(
                request, request.parameters().all("counter").isEmpty());
        Columns columns = new Columns(counters, vls, counters & fabric.vlCounterBits(), values);
        TimeRange range = request.rangeOrEverything();
        long stepMs = request.stepMs();
        BitSet ports = request.ports(range);
        TimeRange extent = request.history().extent().orElse(range);
        long startMs = Math.max(range.fromMs(), extent.fromMs());
        long lengthMs = Math.min(range.toMs(), extent.toMs()) - startMs;
        TimeRange read = values == Values.DELTA ? request.summable(range) : range;
        try (Export export = new Export(request.history(), read, stepMs, ports, columns)) {
            Coverage coverage = new Coverage(range, export.resolutionMs());
            coverage.announce(request, answer);
            coverage.noteUnevenSteps(stepMs, request.zone(), answer);
            long rows = export.writeTo(
                    answer.body(format.contentType()),
                    format,
                    request.zone(),
                    timeMs -> answer.progress(Math.max(0, timeMs - startMs), lengthMs));
            remarkOn(rows, format).ifPresent(answer::note);
        }
    }

    static Optional<String> remarkOn(long rows, ExportFormat format) {
        if (format == ExportFormat.CSV && rows > SPREADSHEET_ROWS) {
            return Optional.of(
                    "That is %,d rows, more than a spreadsheet holds. For one, give a longer --step or select fewer ports."
                            .formatted(rows));
        }
        return rows == 0 ? Optional.of("No readings in this range.") : Optional.empty();
    }
}
