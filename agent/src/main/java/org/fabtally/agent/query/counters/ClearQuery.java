package org.fabtally.agent.query.counters;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.query.Census;
import org.fabtally.agent.query.CounterNames;
import org.fabtally.agent.query.Facts;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Lanes;
import org.fabtally.agent.query.Listing;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.select.Selectors;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.kept.ClearMarks;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.VirtualLanes;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Shelf;
import org.fabtally.model.history.TimeRange;

/** A user's clear: it moves the mark that {@code counters} counts from. */
public final class ClearQuery implements Query {

    @Override
    public Set<String> parameters() {
        return Set.of("select", "all", "undo", "counter", "vl", "vf", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Format format = Output.format(request);
        boolean undo = request.flag("undo");
        if (request.flag("all") != request.parameters().all("select").isEmpty()) {
            throw new UsageException("Name the ports, or give --all instead.");
        }
        Lanes lanes =
                Lanes.of(request, request.fabric(), request.history().vls()).orElse(null);
        long all = lanes == null
                ? request.fabric().counterBits()
                : request.fabric().vlCounterBits();
        long counters = request.counters(all) & ~Counter.GAUGE_BITS;
        if (counters == 0) {
            throw new UsageException("A gauge is a level, not a count, and cannot be cleared. Name a counter.");
        }
        if (request.history().extent().isEmpty()) {
            throw new FabtallyException("There is nothing to clear: no sweep is stored yet.");
        }
        BitSet ports = request.ports(new TimeRange(request.nowMs(), request.nowMs()));
        long timeMs = request.history().extent().orElseThrow().toMs();
        Shelf shelf = request.source().shelf();
        History history = request.history();
        List<Integer> parts = new ArrayList<>(VirtualLanes.in(lanes == null ? history.vls() : lanes.vls()));
        if (lanes == null) {
            parts.add(ClearMarks.WHOLE_PORT);
        } else {
            lanes.among(ports, () -> Selectors.in(history.topology(), request::groups));
        }
        int changed = 0;
        for (int vl : parts) {
            changed = Math.max(
                    changed,
                    undo
                            ? ClearMarks.undo(shelf, history.topology(), ports, counters, vl)
                            : ClearMarks.clear(shelf, history, timeMs, ports, counters, vl));
        }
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
        String what = (counters == all ? "all counters" : CounterNames.label(counters))
                + (lanes == null ? "" : " of " + lanes.describe()) + " on " + Census.counted(changed, "port", "ports");
        Output.text(answer)
                .line(
                        undo
                                ? "Removed the clear of " + what + "."
                                : "Cleared %s as of %s. 'fabtally counters' now counts from there; hardware and history are untouched."
                                        .formatted(what, Times.localWithZone(timeMs, request.zone())));
    }
}
