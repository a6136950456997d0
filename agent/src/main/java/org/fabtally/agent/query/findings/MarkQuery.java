package org.fabtally.agent.query.findings;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.query.Census;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.text.Durations;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.analysis.mark.Marks;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;
import org.fabtally.model.history.TimeRange;

/** Makes a mark, ends one or undoes one. */
public final class MarkQuery implements Query {
    private static final int TEXT_CHARACTERS_MAX = 1000;

    @Override
    public Set<String> parameters() {
        return Set.of("type", "select", "at", "until", "author", "reason", "end", "undo", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Format format = Output.format(request);
        Marks marks = new Marks(request.source().shelf());
        Mark mark = change(request, marks);
        if (mark.type() == Mark.Type.REPAIRED && !mark.isUndone()) {
            noteWhatStillSilences(mark, marks, request, answer);
        }
        if (format == Format.TABLE) {
            Output.text(answer).line(confirmation(request, mark));
        } else {
            MarksQuery.write(List.of(mark), request, format, answer);
        }
    }

    private static Mark change(Request request, Marks marks) {
        if (request.parameters().get("undo").isPresent()) {
            return marks.undo(
                    request.number("undo", 0, 1, Integer.MAX_VALUE), request.nowMs(), text(request, "author"));
        }
        if (request.parameters().get("end").isPresent()) {
            return marks.end(request.number("end", 0, 1, Integer.MAX_VALUE), request.nowMs());
        }
        return add(request, marks);
    }

    /** A repair ends no other mark, and a silent check would pass for a repair that holds. */
    private static void noteWhatStillSilences(Mark repair, Marks marks, Request request, Answer answer) {
        for (Mark other : marks.all()) {
            if (other.type() != Mark.Type.REPAIRED
                    && other.holdsAt(request.nowMs())
                    && !Collections.disjoint(other.ports(), repair.ports())) {
                answer.note("Mark %d (%s %s) still silences findings here. 'fabtally mark end %d' ends it."
                        .formatted(other.id(), other.type().label(), String.join(" ", other.selectors()), other.id()));
            }
        }
    }

    private static Mark add(Request request, Marks marks) {
        Parameters parameters = request.parameters();
        Mark.Type type = Request.choice("type", parameters.get("type").orElse(""), Mark.Type.class);
        List<String> selectors = parameters.all("select");
        if (selectors.isEmpty()) {
            throw new UsageException(
                    "Say which ports, as in 'fabtally mark %s leaf1:7'. For all of them, write group:All."
                            .formatted(type.label()));
        }
        long timeMs = start(request, type);
        long untilMs = until(request, type, timeMs);
        Topology topology = request.history().topology();
        Set<PortKey> ports = new HashSet<>();
        request.ports(new TimeRange(request.nowMs(), request.nowMs())).stream().forEach(id -> {
            ports.add(topology.port(id).key());
            if (topology.peerIdOf(id) != Topology.NO_PORT) {
                ports.add(topology.port(topology.peerIdOf(id)).key());
            }
        });
        return marks.add(type, selectors, ports, timeMs, untilMs, text(request, "author"), text(request, "reason"));
    }

    private static long start(Request request, Mark.Type type) {
        long timeMs = request.at().orElse(request.nowMs());
        if (type == Mark.Type.REPAIRED && timeMs > request.nowMs()) {
            throw new UsageException("--at is in the future. Mark the repair once it is done.");
        }
        // Only a repair is known to be past. A wrong guess would hide real errors, and leave the planned work loud.
        String typed = request.parameters().get("at").orElse("").strip();
        if (type != Mark.Type.REPAIRED && Times.lacksItsDay(typed)) {
            throw new UsageException(
                    "--at %s may be past or still to come. Add the day: 'yesterday %<s', 'today %<s' or 'tomorrow %<s'."
                            .formatted(typed));
        }
        return timeMs;
    }

    /** A time, or a length of time from the mark's start. */
    private static long until(Request request, Mark.Type type, long timeMs) {
        Optional<String> text = request.parameters().get("until");
        if (text.isEmpty() && type == Mark.Type.MAINTENANCE) {
            throw new UsageException(
                    "Maintenance needs an end, so that it cannot be forgotten. Add --until, with a time"
                            + " or a length such as 4h.");
        }
        if (text.isEmpty()) {
            return Mark.NEVER;
        }
        if (type == Mark.Type.REPAIRED) {
            throw new UsageException("A repair has no end. Leave --until out.");
        }
        long untilMs = Durations.parse(text.get())
                .map(Duration::toMillis)
                .map(lengthMs -> timeMs + lengthMs)
                .orElseGet(() -> Times.parseEnd("--until", text.get(), timeMs, request.zone(), request.nowMs()));
        if (untilMs <= timeMs) {
            throw new UsageException("--until is %s, which is not after the mark's start. Give a later time."
                    .formatted(Times.localWithZone(untilMs, request.zone())));
        }
        return untilMs;
    }

    private static String text(Request request, String name) {
        String text = request.parameters().get(name).orElse("").strip();
        if (text.length() > TEXT_CHARACTERS_MAX) {
            throw new UsageException(
                    "--%s is longer than %,d characters. Shorten it.".formatted(name, TEXT_CHARACTERS_MAX));
        }
        return text.isEmpty() && name.equals("author") ? "unknown" : text;
    }

    private static String confirmation(Request request, Mark mark) {
        String ports = String.join(" ", mark.selectors());
        if (mark.isUndone()) {
            return "Mark %d (%s %s) is undone, and counts as never made."
                    .formatted(mark.id(), mark.type().label(), ports);
        }
        if (mark.untilMs() <= request.nowMs()) {
            return "Mark %d (%s %s) is over. It ran from %s to %s. If it is a mistake, 'fabtally mark undo %1$d' takes it back."
                    .formatted(
                            mark.id(),
                            mark.type().label(),
                            ports,
                            Times.local(mark.timeMs(), request.zone()),
                            Times.localWithZone(mark.untilMs(), request.zone()));
        }
        String until = mark.untilMs() == Mark.NEVER
                ? "until 'fabtally mark end " + mark.id() + "'"
                : "until " + Times.localWithZone(mark.untilMs(), request.zone());
        String span = mark.timeMs() == request.nowMs()
                ? until
                : "from " + Times.localWithZone(mark.timeMs(), request.zone()) + " " + until;
        return "Mark " + mark.id() + ": "
                + switch (mark.type()) {
                    case REPAIRED ->
                        "checks of %s count from %s."
                                .formatted(ports, Times.localWithZone(mark.timeMs(), request.zone()));
                    case MAINTENANCE -> "findings on %s are silent %s. Recording goes on.".formatted(ports, span);
                    case DOWN -> "%s may be down %s.".formatted(ports, span);
                }
                + " It covers " + Census.counted(cables(request.history().topology(), mark), "cable", "cables") + ".";
    }

    /** A switch's name alone marks every cable on it, which its user should see. */
    private static int cables(Topology topology, Mark mark) {
        return (int) topology.links().stream()
                .filter(link -> mark.ports().contains(link.a().key()))
                .count();
    }
}
