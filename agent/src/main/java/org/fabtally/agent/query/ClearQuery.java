package org.fabtally.agent.query;

import java.io.IOException;
import java.util.BitSet;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.kept.ClearMarks;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.TimeRange;

/** A user's clear: it moves the mark that {@code counters} counts from. */
public final class ClearQuery implements Query {
    private enum Switch {
        TRUE,
        FALSE
    }

    @Override
    public Set<String> parameters() {
        return Set.of("select", "all", "undo", "counter", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Format format = Output.format(request);
        boolean undo = request.choice("undo", Switch.FALSE) == Switch.TRUE;
        if ((request.choice("all", Switch.FALSE) == Switch.TRUE)
                != request.parameters().all("select").isEmpty()) {
            throw new UsageException("Name the ports, or give --all instead.");
        }
        long counters = request.counters(Counter.ALL_BITS);
        if (request.history().extent().isEmpty()) {
            throw new FabtallyException("There is nothing to clear: no sweep is stored yet.");
        }
        BitSet ports = request.ports(new TimeRange(request.nowMs(), request.nowMs()));
        long timeMs = request.history().extent().orElseThrow().toMs();
        var shelf = request.source().shelf();
        int changed = undo
                ? ClearMarks.undo(shelf, request.history().topology(), ports, counters)
                : ClearMarks.clear(shelf, request.history(), timeMs, ports, counters);
        if (format != Format.TABLE) {
            Facts facts = new Facts()
                    .put("action", undo ? "undo" : "clear")
                    .put("ports", changed)
                    .put(
                            "counters",
                            String.join(
                                    " ",
                                    Counter.in(counters).stream()
                                            .map(Counter::label)
                                            .toList()))
                    .put("time", undo ? null : Times.utc(timeMs));
            Listing.write(facts, format, answer);
            return;
        }
        String what = (counters == Counter.ALL_BITS ? "all counters" : CounterNames.label(counters)) + " on "
                + Census.counted(changed, "port", "ports");
        Output.text(answer)
                .line(
                        undo
                                ? "Removed the clear of " + what + "."
                                : "Cleared %s as of %s. 'fabtally counters' now counts from there; hardware and history are untouched."
                                        .formatted(what, Times.localWithZone(timeMs, request.zone())));
    }
}
