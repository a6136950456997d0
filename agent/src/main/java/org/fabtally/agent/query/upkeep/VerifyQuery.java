package org.fabtally.agent.query.upkeep;

import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.JsonRows;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.text.Times;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.VerifyReport;

/** Reads every checksum, and names what is damaged. */
public final class VerifyQuery implements Query {
    private static final List<String> COLUMNS = List.of("part", "from", "to", "ports", "cause");

    @Override
    public Set<String> parameters() {
        return Set.of("format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Format format = Output.format(request);
        VerifyReport report = request.source().store().verify(answer::progress);
        answer.exitStatus(report.isClean() ? 0 : 1);
        switch (format) {
            case TABLE -> describe(report, request.zone(), Output.text(answer));
            case CSV -> list(report, Output.csv(answer, COLUMNS));
            case JSON -> {
                Json json = Output.json(answer).object().field("intact", report.isClean());
                json.field("bytes_read", report.bytesRead()).field("windows", report.windows());
                list(report, new JsonRows(json.array("damage"), COLUMNS));
            }
        }
    }

    private static void list(VerifyReport report, Rows rows) throws IOException {
        for (VerifyReport.Damage damage : report.damage()) {
            TimeRange range = damage.range();
            rows.add(
                    damage.part(),
                    range == null ? null : Times.utc(range.fromMs()),
                    range == null ? null : Times.utc(range.toMs()),
                    damage.ports() == 0 ? null : damage.ports(),
                    damage.cause());
        }
        rows.finish();
    }

    private static void describe(VerifyReport report, ZoneId zone, Text text) {
        String read = "Read %s in %,d window%s"
                .formatted(
                        Units.scaled((double) report.bytesRead(), "B"),
                        report.windows(),
                        report.windows() == 1 ? "" : "s");
        if (report.isClean()) {
            text.line(read + ": no damage.");
            return;
        }
        text.line(read + ", and found damage. Times are in " + Times.zoneName(zone) + ".");
        Table table = text.table("PART", "FROM", "TO", ">PORTS", "CAUSE");
        for (VerifyReport.Damage damage : report.damage()) {
            TimeRange range = damage.range();
            table.add(
                    damage.part(),
                    range == null ? null : Times.local(range.fromMs(), zone),
                    range == null ? null : Times.local(range.toMs(), zone),
                    damage.ports() == 0 ? null : damage.ports(),
                    damage.cause());
        }
        table.finish();
        text.line(
                "Queries show these parts as gaps, and the rest is sound. Check the disk; a backup can restore them.");
    }
}
