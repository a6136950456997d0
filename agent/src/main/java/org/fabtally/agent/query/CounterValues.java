package org.fabtally.agent.query;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.fabtally.agent.collect.tally.HardwareValues;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.kept.ClearMarks;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Quality;
import org.fabtally.model.Topology;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.history.Totals;
import org.jspecify.annotations.Nullable;

/**
 * The values that {@code counters} shows, whatever their kind, in the shape of totals.
 *
 * @param marks absent unless the values count from them
 * @param increases absent unless the values are those
 */
record CounterValues(
        Kind kind,
        Topology topology,
        BitSet ports,
        Totals totals,
        Coverage coverage,
        @Nullable ClearMarks marks,
        @Nullable Increases increases,
        Map<Integer, Quality> flags) {

    /** The labels are input and output values. */
    enum Kind {
        SINCE_CLEAR,
        TOTAL,
        DELTA,
        RAW;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static CounterValues of(Request request, long counters) {
        boolean range = Subject.names(request, List.of("from", "to"));
        boolean image = Subject.names(request, List.of("image", "offset"));
        Kind kind = request.choice("values", range ? Kind.DELTA : Kind.SINCE_CLEAR);
        if (kind == Kind.RAW) {
            if (range || image || request.at().isPresent()) {
                throw new UsageException(
                        "Raw values are known only for the newest sweep. Leave out the time or image, or ask for --values total.");
            }
            return raw(request);
        }
        ClearMarks marks =
                kind == Kind.SINCE_CLEAR ? ClearMarks.readFrom(request.source().shelf()) : null;
        if (kind != Kind.DELTA && !range && !image) {
            long atMs = request.at().orElse(request.nowMs());
            BitSet ports = request.ports(new TimeRange(atMs, atMs));
            Totals totals = request.history().totalsAt(atMs, ports, counters);
            return at(kind, request.history().topologyAt(atMs), ports, totals, marks);
        }
        Subject subject = Subject.orNewest(request);
        BitSet ports = subject.ports();
        Topology topology = subject.image().wiring().topology();
        Totals totals = subject.image().totals(ports, counters);
        return kind != Kind.DELTA
                ? at(kind, topology, ports, totals, marks)
                : new CounterValues(
                        kind,
                        topology,
                        ports,
                        totals,
                        subject.coverage(),
                        null,
                        subject.image().increases(ports, counters),
                        subject.image().quality(ports));
    }

    String title() {
        return switch (kind) {
            case SINCE_CLEAR, TOTAL -> "Totals at ";
            case DELTA -> "Increases, ";
            case RAW -> "Hardware values at ";
        };
    }

    boolean has(int portId, Counter counter) {
        return increases != null ? increases.has(portId, counter) : totals.has(portId, counter);
    }

    /** Unsigned. */
    long value(int portId, Counter counter) {
        if (increases != null) {
            return increases.increase(portId, counter);
        }
        long total = totals.total(portId, counter);
        return marks == null ? total : marks.since(topology.port(portId).key(), counter, total, totals.timeMs());
    }

    Quality quality(int portId) {
        return increases != null ? flags.getOrDefault(portId, Quality.CLEAN) : totals.quality(portId);
    }

    /** The latest clear that the port's values count from; zero with none. */
    long clearedMs(int portId, long counters) {
        return marks == null ? 0 : marks.clearedMs(topology.port(portId).key(), counters, totals.timeMs());
    }

    @Nullable
    Long elapsedMs(int portId) {
        return increases == null || increases.elapsedMs(portId) == 0 ? null : Long.valueOf(increases.elapsedMs(portId));
    }

    private static CounterValues raw(Request request) {
        HardwareValues hardware = request.source()
                .hardware()
                .orElseThrow(() -> new FabtallyException("There are no raw values: no sweep is stored yet."));
        BitSet ports = request.ports(new TimeRange(hardware.timeMs(), hardware.timeMs()));
        if (ports.stream().anyMatch(id -> hardware.readAtMs(id) != 0)
                && ports.stream().noneMatch(id -> Counter.ALL.stream().anyMatch(one -> hardware.has(id, one)))) {
            throw new FabtallyException(
                    "Raw values are not known for these readings, which were imported or follow damage. Ask for --values total.");
        }
        return at(Kind.RAW, request.history().topologyAt(hardware.timeMs()), ports, hardware, null);
    }

    private static CounterValues at(
            Kind kind, Topology topology, BitSet ports, Totals totals, @Nullable ClearMarks marks) {
        Coverage coverage = new Coverage(new TimeRange(totals.timeMs(), totals.timeMs()), totals.resolutionMs());
        return new CounterValues(kind, topology, ports, totals, coverage, marks, null, Map.of());
    }
}
