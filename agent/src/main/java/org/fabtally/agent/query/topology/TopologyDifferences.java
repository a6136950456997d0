package org.fabtally.agent.query.topology;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Ports;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.change.Difference;
import org.fabtally.analysis.change.Difference.FarEnd;
import org.fabtally.analysis.change.Difference.OfCable;
import org.fabtally.analysis.change.Difference.OfNode;
import org.fabtally.analysis.change.TopologyComparison;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Guids;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Topology;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;

/** The answer to {@code topology --from A --to B}. */
final class TopologyDifferences {
    private static final List<String> COLUMNS = List.of(
            "kind",
            "subject",
            "guid",
            "port",
            "node",
            "peer_guid",
            "peer_port",
            "peer_node",
            "width",
            "speed",
            "previous_peer_guid",
            "previous_peer_port",
            "previous_peer_node",
            "previous_width",
            "previous_speed",
            "previous_node",
            "state");

    private final Topology before;
    private final Topology after;
    private final List<Difference> differences;

    private TopologyDifferences(Topology before, Topology after, BitSet selected) {
        this.before = before;
        this.after = after;
        this.differences = TopologyComparison.between(before, after).stream()
                .filter(difference -> portsOf(difference).anyMatch(selected::get))
                .toList();
    }

    static boolean isAskedFor(Request request) {
        return request.parameters().get("from").isPresent()
                || request.parameters().get("to").isPresent();
    }

    static void answer(Request request, Answer answer) throws IOException {
        if (Stream.of("at", "list").anyMatch(request.parameters().names()::contains)) {
            throw new UsageException("--from and --to compare two moments, so they take neither --at nor --list.");
        }
        Format format = Output.format(request);
        TimeRange range = known(request, answer);
        TopologyDifferences found = new TopologyDifferences(
                request.history().topologyAt(range.fromMs()),
                request.history().topologyAt(range.toMs()),
                request.ports(range));
        switch (format) {
            case TABLE -> found.table(Output.text(answer), range, request);
            case JSON -> found.json(Output.json(answer), range);
            case CSV -> {
                new Coverage(range, 0).announce(request, answer);
                Rows rows = Output.csv(answer, COLUMNS);
                found.differences.forEach(difference -> rows.add(found.cells(difference)));
                rows.finish();
            }
        }
    }

    /** Before the first sweep the whole fabric would seem new, and after the last it would seem unchanged. */
    private static TimeRange known(Request request, Answer answer) {
        TimeRange asked = request.range();
        TimeRange extent = request.history().extent().orElse(null);
        if (extent == null || request.history().topologyAt(asked.toMs()).nodes().isEmpty()) {
            throw new FabtallyException("No topology was known at %s. %s"
                    .formatted(Times.localWithZone(asked.toMs(), request.zone()), Coverage.whatIsStored(request)));
        }
        if (asked.fromMs() > extent.toMs()) {
            throw new FabtallyException("Nothing was recorded after %s, so there is nothing to compare. %s"
                    .formatted(Times.localWithZone(asked.fromMs(), request.zone()), Coverage.whatIsStored(request)));
        }
        long toMs = Math.min(asked.toMs(), extent.toMs());
        if (toMs < asked.toMs() && request.source().agent() == null) {
            answer.note("No agent is running, so the last stored topology is compared.");
        }
        if (!request.history().topologyAt(asked.fromMs()).nodes().isEmpty()) {
            return new TimeRange(asked.fromMs(), toMs);
        }
        answer.note("No topology was known at the start, so the first stored one is compared.");
        return new TimeRange(Math.min(extent.fromMs(), toMs), toMs);
    }

    private Stream<Integer> portsOf(Difference difference) {
        if (difference instanceof OfCable cable) {
            return Stream.concat(
                            Stream.of(cable.port()),
                            Stream.of(cable.before(), cable.after())
                                    .filter(Objects::nonNull)
                                    .map(FarEnd::port))
                    .map(after::idOf);
        }
        return Arrays.stream(after.portIdsOf(((OfNode) difference).guid())).boxed();
    }

    private void table(Text text, TimeRange range, Request request) {
        Map<Difference.Kind, Integer> counts = new EnumMap<>(Difference.Kind.class);
        differences.forEach(difference -> counts.merge(difference.kind(), 1, Integer::sum));
        String summary = counts.entrySet().stream()
                .map(count ->
                        "%,d %s".formatted(count.getValue(), count.getKey().label()))
                .collect(Collectors.joining(", "));
        text.line("Topology from %s to %s: %s."
                .formatted(
                        Times.local(range.fromMs(), request.zone()),
                        Times.localWithZone(range.toMs(), request.zone()),
                        counts.isEmpty() ? "no difference" : summary));
        Table table = text.table("CHANGE", "WHAT", "GUID", "BEFORE", "AFTER");
        for (Difference difference : differences) {
            String kind = difference.kind().label();
            if (difference instanceof OfCable cable) {
                table.add(
                        kind,
                        "cable of " + Ports.label(after, cable.port()),
                        Guids.format(cable.port().guid()),
                        describe(before, cable.before(), cable),
                        describe(after, cable.after(), cable));
            } else if (difference instanceof OfNode node) {
                table.add(
                        kind,
                        typeOf(node) + " " + after.nameOf(node.guid()),
                        Guids.format(node.guid()),
                        describe(before, node),
                        describe(after, node));
            }
        }
        table.finish();
    }

    private static String describe(Topology then, @Nullable FarEnd end, OfCable cable) {
        if (end == null) {
            return stateOf(then, cable.port()).label().replace('_', ' ');
        }
        // After an adapter swap both far ends have the same name.
        String guid = cable.kind() == Difference.Kind.RECABLED
                ? " (" + Guids.format(end.port().guid()) + ")"
                : "";
        return "to %s%s, %s".formatted(Ports.label(then, end.port()), guid, end.rate());
    }

    private static String describe(Topology then, OfNode node) {
        if (node.kind() == Difference.Kind.RENAMED) {
            return then.nameOf(node.guid());
        }
        var known = then.node(node.guid());
        return known != null && known.seen() ? "seen" : "not seen";
    }

    private void json(Json json, TimeRange range) throws IOException {
        json.object().field("from", Times.utc(range.fromMs())).field("to", Times.utc(range.toMs()));
        json.array("changes");
        for (Difference difference : differences) {
            json.object().fields(COLUMNS, cells(difference)).end();
        }
        json.finish();
    }

    private List<@Nullable Object> cells(Difference difference) {
        OfCable cable = difference instanceof OfCable ofCable ? ofCable : null;
        long guid = cable != null ? cable.port().guid() : ((OfNode) difference).guid();
        List<@Nullable Object> cells = new ArrayList<>();
        cells.add(difference.kind().label());
        cells.add(difference instanceof OfNode node ? typeOf(node) : "cable");
        cells.add(Guids.format(guid));
        cells.add(cable == null ? null : cable.port().number());
        cells.add(after.nameOf(guid));
        cells.addAll(cells(after, cable == null ? null : cable.after()));
        cells.addAll(cells(before, cable == null ? null : cable.before()));
        cells.add(before.node(guid) == null ? null : before.nameOf(guid));
        cells.add(cable == null ? null : stateOf(after, cable.port()).label());
        return cells;
    }

    private static List<@Nullable Object> cells(Topology then, @Nullable FarEnd end) {
        if (end == null) {
            return Arrays.asList(null, null, null, null, null);
        }
        boolean known = end.rate().isKnown();
        return Arrays.asList(
                Guids.format(end.port().guid()),
                end.port().number(),
                then.nameOf(end.port().guid()),
                known ? end.rate().width() : null,
                known ? end.rate().speed().name() : null);
    }

    private String typeOf(OfNode node) {
        return Objects.requireNonNull(after.node(node.guid())).type().label();
    }

    private static PortState stateOf(Topology then, PortKey port) {
        int id = then.idOf(port);
        return id == Topology.NO_PORT ? PortState.NOT_SEEN : then.port(id).state();
    }
}
