package org.fabtally.agent.query.findings;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.text.Times;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.analysis.mark.Marks;
import org.fabtally.model.Topology;

/** Every mark ever made, oldest first. */
public final class MarksQuery implements Query {
    private static final List<String> COLUMNS = List.of(
            "id", "type", "state", "selectors", "ports", "time", "until", "author", "reason", "undone", "undone_by");

    @Override
    public Set<String> parameters() {
        return Set.of("select", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Format format = Output.format(request);
        List<Mark> marks = new Marks(request.source().shelf()).all();
        if (!request.parameters().all("select").isEmpty()) {
            BitSet ports = request.ports(request.range());
            Topology topology = request.history().topology();
            marks = marks.stream()
                    .filter(mark ->
                            mark.ports().stream().mapToInt(topology::idOf).anyMatch(id -> id >= 0 && ports.get(id)))
                    .toList();
        }
        if (format == Format.TABLE) {
            table(marks, request, Output.text(answer));
        } else {
            write(marks, request, format, answer);
        }
    }

    static void write(List<Mark> marks, Request request, Format format, Answer answer) throws IOException {
        Rows rows = Output.rows(format, answer, COLUMNS);
        for (Mark mark : marks) {
            rows.add(
                    mark.id(),
                    mark.type().label(),
                    stateOf(mark, request.nowMs()),
                    String.join(" ", mark.selectors()),
                    mark.ports().size(),
                    Times.utc(mark.timeMs()),
                    mark.untilMs() == Mark.NEVER ? null : Times.utc(mark.untilMs()),
                    mark.by(),
                    mark.reason(),
                    mark.isUndone() ? Times.utc(mark.undoneMs()) : null,
                    mark.isUndone() ? mark.undoneBy() : null);
        }
        rows.finish();
    }

    private static void table(List<Mark> marks, Request request, Text text) {
        text.line(marks.isEmpty() ? "No marks." : "Marks, with times in " + Times.zoneName(request.zone()));
        Table table = text.table(">MARK", "TYPE", "STATE", "PORTS", "FROM", "UNTIL", "AUTHOR", "REASON");
        for (Mark mark : marks) {
            table.add(
                    Long.toString(mark.id()),
                    mark.type().label(),
                    stateOf(mark, request.nowMs()) + (mark.isUndone() ? " by " + mark.undoneBy() : ""),
                    String.join(" ", mark.selectors()),
                    Times.local(mark.timeMs(), request.zone()),
                    mark.untilMs() == Mark.NEVER ? null : Times.local(mark.untilMs(), request.zone()),
                    mark.by(),
                    mark.reason());
        }
        table.finish();
    }

    private static String stateOf(Mark mark, long nowMs) {
        if (mark.isUndone()) {
            return "undone";
        }
        return mark.holdsAt(nowMs) ? "active" : mark.timeMs() > nowMs ? "planned" : "ended";
    }
}
