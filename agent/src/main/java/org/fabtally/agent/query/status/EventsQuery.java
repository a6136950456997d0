package org.fabtally.agent.query.status;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.Event;
import org.fabtally.model.Guids;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;

/** What happened, oldest first. */
public final class EventsQuery implements Query {

    @Override
    public Set<String> parameters() {
        return Set.of("from", "to", "select", "kind", "limit", "step", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        TimeRange range = request.range();
        Format format = Output.format(request);
        Set<Event.Kind> kinds = kinds(request.parameters().all("kind"));
        Predicate<Event> wanted = selected(request, range).and(event -> kinds.contains(event.kind()));
        EventDigest digest = new EventDigest(
                request.history()::events,
                range,
                wanted,
                request.parameters().get("step").isPresent() ? Math.max(1, request.stepMs()) : 0,
                (int) request.number("limit", 0, 1, EventDigest.HIGHEST_LIMIT));
        if (format == Format.TABLE) {
            table(request, answer, range, digest);
        } else {
            new Coverage(range, 0).announce(request, answer);
            rows(format, answer, digest);
        }
    }

    private static void table(Request request, Answer answer, TimeRange range, EventDigest digest) throws IOException {
        Text text = Output.text(answer);
        text.line("Events, " + new Coverage(range, 0).describe(request.zone()));
        Table table = text.table("TIME", "KIND", "WHAT HAPPENED");
        boolean cut = digest.read(row -> table.add(
                Times.local(row.first().timeMs(), request.zone()),
                row.first().kind().label(),
                row.first().text()
                        + (row.count() > 1 ? " (and %,d more of this kind)".formatted(row.count() - 1) : "")));
        table.finish();
        if (table.isEmpty()) {
            text.line("No events.");
        }
        noteLeftOut(answer, cut);
    }

    private static void rows(Format format, Answer answer, EventDigest digest) throws IOException {
        List<String> columns = List.of("time", "kind", "guid", "port", "text", "count");
        int width = columns.size() - (digest.stepMs() > 0 ? 0 : 1);
        Rows rows = Output.rows(format, answer, columns.subList(0, width));
        boolean cut = digest.read(row -> rows.add(Arrays.<@Nullable Object>asList(
                        Times.utc(row.first().timeMs()),
                        row.first().kind().label(),
                        row.first().guid() == 0
                                ? null
                                : Guids.format(row.first().guid()),
                        row.first().port() == Event.NO_PORT ? null : row.first().port(),
                        row.first().text(),
                        row.count())
                .subList(0, width)));
        rows.finish();
        noteLeftOut(answer, cut);
    }

    private static void noteLeftOut(Answer answer, boolean cut) {
        if (cut) {
            answer.note("--limit left out earlier events.");
        }
    }

    /** What happens at one end of a cable concerns the other too. */
    private static Predicate<Event> selected(Request request, TimeRange range) {
        if (request.parameters().all("select").isEmpty()) {
            return event -> true;
        }
        BitSet ports = request.ports(range);
        Topology topology = request.history().topologyAt(range.toMs());
        return event -> {
            if (event.port() == Event.NO_PORT) {
                return Arrays.stream(topology.portIdsOf(event.guid())).anyMatch(ports::get);
            }
            int id = topology.idOf(new PortKey(event.guid(), event.port()));
            PortKey peer = id == Topology.NO_PORT ? null : topology.port(id).peer();
            int peerId = peer == null ? Topology.NO_PORT : topology.idOf(peer);
            return (id != Topology.NO_PORT && ports.get(id)) || (peerId != Topology.NO_PORT && ports.get(peerId));
        };
    }

    private static Set<Event.Kind> kinds(List<String> lists) {
        if (lists.isEmpty()) {
            return EnumSet.allOf(Event.Kind.class);
        }
        List<String> labels =
                Arrays.stream(Event.Kind.values()).map(Event.Kind::label).toList();
        Set<Event.Kind> kinds = EnumSet.noneOf(Event.Kind.class);
        for (String name : String.join(",", lists).split(",", -1)) {
            int index = labels.indexOf(name.strip().toLowerCase(Locale.ROOT).replace('-', '_'));
            if (index < 0) {
                throw new UsageException("There is no kind of event %s. %s"
                        .formatted(
                                Spelling.quote(name),
                                Spelling.advice(name, labels, "The kinds are " + String.join(", ", labels) + ".")));
            }
            kinds.add(Event.Kind.values()[index]);
        }
        return kinds;
    }
}
