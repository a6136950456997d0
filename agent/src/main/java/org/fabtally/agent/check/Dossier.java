package org.fabtally.agent.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.fabtally.agent.output.Units;
import org.fabtally.analysis.Dialect;
import org.fabtally.analysis.check.CheckSettings;
import org.fabtally.analysis.check.End;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.analysis.wait.Detail;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.Guids;
import org.fabtally.model.Node;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.history.Totals;
import org.jspecify.annotations.Nullable;

/** What a vendor asks for about one cable: what is at its ends, what they counted, when, and what was tried. */
public final class Dossier {
    private static final long HOUR_MS = 3_600_000;
    private static final long WEEK_MS = 7 * 24 * HOUR_MS;
    private static final int EVENTS_SHOWN = 50;

    /**
     * @param columns in snake case; one that begins with {@code >} holds numbers
     * @param rows a null cell is a value that is not known
     */
    public record Part(String name, String title, List<String> columns, List<List<@Nullable Object>> rows) {
        Part(String name, String title, String... columns) {
            this(name, title, List.of(columns), new ArrayList<>());
        }

        void add(@Nullable Object... cells) {
            rows.add(Arrays.asList(cells));
        }
    }

    private final History history;
    private final Topology topology;
    private final TimeRange checked;
    private final TimeRange week;
    private final LongFunction<String> time;
    private final BitSet ports = new BitSet();
    private final List<Integer> ids = new ArrayList<>();

    /** @param time writes a time */
    public Dossier(History history, Topology topology, TimeRange checked, int portId, LongFunction<String> time) {
        this.history = history;
        this.topology = topology;
        this.checked = checked;
        this.time = time;
        week = new TimeRange(Math.max(0, Math.min(checked.fromMs(), checked.toMs() - WEEK_MS)), checked.toMs());
        ids.add(portId);
        if (topology.peerIdOf(portId) != Topology.NO_PORT) {
            ids.add(topology.peerIdOf(portId));
        }
        ids.forEach(ports::set);
    }

    public List<End> ends() {
        return ids.stream()
                .map(id -> new End(keyOf(id), topology.nameOf(keyOf(id).guid())))
                .toList();
    }

    public List<Part> parts(CheckSettings settings, Map<String, String> cableFacts) {
        Part cable = new Part("cable", "From the site's cable list", "fact", "value");
        cableFacts.forEach((fact, value) -> cable.add(fact, value));
        return List.of(identity(), cable, counters(), details(settings), hours(), events(), marks(settings.marks()));
    }

    private Part identity() {
        Part part = new Part("identity", "The two ends", "fact", "end_a", "end_b");
        addFact(part, "name", id -> topology.nameOf(keyOf(id).guid()));
        addFact(part, "description", id -> nodeOf(id).description());
        addFact(part, "type", id -> nodeOf(id).type().label());
        addFact(part, "vendor_id", id -> "0x%06x".formatted(nodeOf(id).vendorId()));
        addFact(part, "device_id", id -> "0x%04x".formatted(nodeOf(id).deviceId()));
        addFact(part, "system_guid", id -> Guids.format(nodeOf(id).systemImageGuid()));
        addFact(part, "node_guid", id -> Guids.format(keyOf(id).guid()));
        addFact(part, "port_guid", id -> Guids.format(topology.port(id).portGuid()));
        addFact(part, "port", id -> Integer.toString(keyOf(id).number()));
        addFact(part, "lid", id -> Integer.toString(topology.port(id).lid()));
        addFact(part, "state", id -> topology.port(id).state().label());
        addFact(part, "rate", id -> topology.port(id).rate().toString());
        addFact(part, "supports", id -> topology.port(id).supported().toString());
        addFact(
                part,
                "mtu",
                id -> topology.port(id).mtu() == 0
                        ? "unknown"
                        : Integer.toString(topology.port(id).mtu()));
        Totals levels = history.totalsAt(checked.toMs(), ports, Counter.GAUGE_BITS);
        for (Counter gauge : topology.fabric().gauges()) {
            addFact(
                    part,
                    gauge.label(),
                    id -> levels.has(id, gauge) ? Long.toString(levels.total(id, gauge)) : "unknown");
        }
        return part;
    }

    private void addFact(Part part, String fact, IntFunction<String> value) {
        part.add(fact, value.apply(ids.get(0)), ids.size() > 1 ? value.apply(ids.get(1)) : null);
    }

    private Part counters() {
        Increases inRange = history.increases(checked, ports, Counter.ALL_BITS);
        Increases inWeek = history.increases(week, ports, Counter.ALL_BITS);
        Totals totals = history.totalsAt(checked.toMs(), ports, Counter.ALL_BITS);
        Part part = new Part(
                "counters",
                "Counters: in the checked range, since "
                        + time.apply(inWeek.range().fromMs()) + ", and in all",
                "end",
                "counter",
                ">in_range",
                ">in_week",
                ">total",
                "quality");
        for (int id : ids) {
            for (Counter counter : topology.fabric().counters()) {
                if (totals.has(id, counter)
                        && (counter.unit() != Counter.Unit.PACKETS || counter == Counter.CONGESTION_DISCARDS)) {
                    part.add(
                            sideOf(id),
                            counter.label(),
                            inRange.has(id, counter) ? Units.unsigned(inRange.increase(id, counter)) : null,
                            inWeek.has(id, counter) ? Units.unsigned(inWeek.increase(id, counter)) : null,
                            Units.unsigned(totals.total(id, counter)),
                            (totals.quality(id).saturated() & counter.bit()) != 0 ? "saturated" : "");
                }
            }
        }
        return part;
    }

    private Part details(CheckSettings settings) {
        Part part = new Part("details", "Detail counters, as last read", "end", "counter", ">held", "read_at");
        for (int id : ids) {
            settings.details()
                    .over(keyOf(id), week)
                    .ifPresent(details -> details.held().forEach((detail, held) -> {
                        if (held != 0 || detail.group() != Detail.Group.VL_WAIT) {
                            part.add(sideOf(id), detail.label(), held, time.apply(details.toMs()));
                        }
                    }));
        }
        return part;
    }

    private Part hours() {
        FabricKind fabric = topology.fabric();
        List<Counter> counters =
                Counter.in(Counter.bitsOf(Dialect.of(fabric).signalErrors()) | Counter.LINK_DOWNED.bit());
        boolean countsBits = counters.contains(Counter.SYMBOL_ERROR);
        List<Counter> shown = Counter.in(
                Counter.bitsOf(counters) | Dialect.of(fabric).routineErrors() | Counter.bitsOf(fabric.gauges()));
        List<String> columns = new ArrayList<>(List.of("hour_to", "end"));
        shown.forEach(counter -> columns.add(">" + counter.label()));
        if (countsBits) {
            columns.add("bit_error_rate");
        }
        Part part = new Part(
                "hours",
                "Hours with errors" + (countsBits ? ". A symbol error is counted as one bad bit" : ""),
                columns,
                new ArrayList<>());
        try (Readings row = history.readings(week, HOUR_MS, ports, Counter.bitsOf(shown), false)) {
            while (row.next()) {
                if (counters.stream().anyMatch(counter -> row.hasIncrease(counter) && row.increase(counter) != 0)) {
                    List<@Nullable Object> cells =
                            new ArrayList<>(List.of(time.apply(row.timeMs()), sideOf(row.portId())));
                    shown.forEach(counter -> cells.add(
                            counter.isGauge() && row.has(counter)
                                    ? (Number) row.total(counter)
                                    : riseIn(row, counter)));
                    if (countsBits) {
                        cells.add(bitErrorRate(row));
                    }
                    part.rows().add(cells);
                }
            }
        }
        return part;
    }

    private @Nullable String bitErrorRate(Readings row) {
        Number symbols = riseIn(row, Counter.SYMBOL_ERROR);
        double bits = topology.port(row.portId()).rate().bytesPerSecond() * Byte.SIZE * row.elapsedMs() / 1000;
        return symbols == null || bits == 0 ? null : "%.1e".formatted(symbols.doubleValue() / bits);
    }

    private Part events() {
        Part part = new Part("events", "The latest events", "time", "kind", "text");
        history.events(week, event -> {
            if (ids.stream()
                    .map(this::keyOf)
                    .anyMatch(
                            key -> key.guid() == event.guid() && (event.port() <= 0 || event.port() == key.number()))) {
                part.add(time.apply(event.timeMs()), event.kind().label(), event.text());
                if (part.rows().size() > EVENTS_SHOWN) {
                    part.rows().remove(0);
                }
            }
        });
        return part;
    }

    private Part marks(List<Mark> marks) {
        Part part = new Part("marks", "What has been done", "time", "type", "author", "reason");
        for (Mark mark : marks) {
            if (!mark.isUndone() && ids.stream().anyMatch(id -> mark.ports().contains(keyOf(id)))) {
                part.add(time.apply(mark.timeMs()), mark.type().label(), mark.by(), mark.reason());
            }
        }
        return part;
    }

    private static @Nullable Number riseIn(Readings row, Counter counter) {
        return row.hasIncrease(counter) ? Units.unsigned(row.increase(counter)) : null;
    }

    private String sideOf(int id) {
        return id == ids.get(0) ? "a" : "b";
    }

    private PortKey keyOf(int id) {
        return topology.port(id).key();
    }

    private Node nodeOf(int id) {
        return Objects.requireNonNull(topology.node(keyOf(id).guid()));
    }
}
