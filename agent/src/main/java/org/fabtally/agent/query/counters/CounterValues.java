package org.fabtally.agent.query.counters;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.fabtally.agent.collect.tally.HardwareValues;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Lanes;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Subject;
import org.fabtally.agent.select.Selectors;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.image.SummedTotals;
import org.fabtally.analysis.kept.ClearMarks;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Quality;
import org.fabtally.model.Topology;
import org.fabtally.model.VirtualLanes;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.Shelf;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.history.Totals;
import org.jspecify.annotations.Nullable;

/**
 * The values that {@code counters} shows, whatever their kind, in the shape of totals.
 *
 * @param marked the whole ports or each lane, if the values count from marks
 * @param lanes absent for whole ports
 * @param increases absent unless the values are those
 */
record CounterValues(
        Kind kind,
        Topology topology,
        BitSet ports,
        Totals totals,
        Coverage coverage,
        List<Marked> marked,
        @Nullable Lanes lanes,
        @Nullable Increases increases,
        Map<Integer, Quality> flags) {

    record Marked(Totals totals, ClearMarks marks) {}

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
        boolean byLane = Subject.names(request, List.of("vl", "vf"));
        if (kind == Kind.RAW) {

            if (range || image || request.at().isPresent()) {
                throw new UsageException(
                        "Raw values are known only for the newest sweep. Leave out the time or image, or ask for --values total.");
            }
            return raw(request);
        }
        Shelf shelf = request.source().shelf();
        if (kind != Kind.DELTA && !range && !image && !byLane) {
            long atMs = request.at().orElse(request.nowMs());
            if (request.at().isPresent()
                    && request.history()
                            .extent()
                            .filter(stored -> stored.fromMs() <= atMs)
                            .isEmpty()) {
                throw new FabtallyException("There are no totals at %s. %s"
                        .formatted(Times.localWithZone(atMs, request.zone()), Coverage.whatIsStored(request)));
            }
            BitSet ports = request.ports(new TimeRange(atMs, atMs));
            Totals totals = request.history().totalsAt(atMs, ports, counters);
            List<Marked> marked =
                    kind == Kind.SINCE_CLEAR ? List.of(new Marked(totals, ClearMarks.readFrom(shelf))) : List.of();
            return at(kind, request.history().topologyAt(atMs), ports, totals, marked, null);
        }
        Subject subject = Subject.orNewest(request);
        BitSet ports = subject.ports();
        Topology topology = subject.image().wiring().topology();
        Totals totals = subject.image().totals(ports, counters);
        Lanes lanes = subject.lanes();
        List<Marked> marked = new ArrayList<>();
        if (kind == Kind.SINCE_CLEAR && lanes == null) {
            marked.add(new Marked(totals, ClearMarks.readFrom(shelf)));
        } else if (kind == Kind.SINCE_CLEAR && lanes != null) {
            VirtualLanes.in(lanes.vls())
                    .forEach(vl -> marked.add(new Marked(
                            subject.image().ofVl(vl).totals(ports, counters), ClearMarks.readFrom(shelf, vl))));
        }
        return kind != Kind.DELTA
                ? at(kind, topology, ports, totals, marked, lanes)
                : new CounterValues(
                        kind,
                        topology,
                        ports,
                        totals,
                        subject.coverage(),
                        marked,
                        lanes,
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
        return (increases != null && !counter.isGauge()) ? increases.has(portId, counter) : totals.has(portId, counter);
    }

    /** Unsigned. A gauge is always its level at the end. */
    long value(int portId, Counter counter) {
        if (increases != null && !counter.isGauge()) {
            return increases.increase(portId, counter);
        }
        long sum = marked.isEmpty() ? totals.total(portId, counter) : 0;
        for (Marked part : marked) {
            sum += part.marks.since(
                    topology.port(portId).key(), counter, part.totals.total(portId, counter), totals.timeMs());
        }
        return sum;
    }

    Quality quality(int portId) {
        return increases != null ? flags.getOrDefault(portId, Quality.CLEAN) : totals.quality(portId);
    }

    /** The latest clear that the port's values count from; zero with none. */
    long clearedMs(int portId, long counters) {
        long latestMs = 0;
        for (Marked part : marked) {
            latestMs = Math.max(
                    latestMs, part.marks.clearedMs(topology.port(portId).key(), counters, totals.timeMs()));
        }
        return latestMs;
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
                && ports.stream()
                        .noneMatch(id -> request.fabric().counters().stream().anyMatch(one -> hardware.has(id, one)))) {
            throw new FabtallyException(
                    "Raw values are not known for these readings, which were imported or follow damage. Ask for --values total.");
        }
        Topology topology = request.history().topologyAt(hardware.timeMs());
        Lanes lanes =
                Lanes.of(request, request.fabric(), request.history().vls()).orElse(null);
        if (lanes == null) {
            return at(Kind.RAW, topology, ports, hardware, List.of(), null);
        }
        Totals sums = new SummedTotals(VirtualLanes.in(lanes.vls()).stream()
                .<Totals>map(hardware::ofVl)
                .toList());
        return at(
                Kind.RAW,
                topology,
                lanes.among(ports, () -> Selectors.in(topology, request::groups)),
                sums,
                List.of(),
                lanes);
    }

    private static CounterValues at(
            Kind kind, Topology topology, BitSet ports, Totals totals, List<Marked> marked, @Nullable Lanes lanes) {
        Coverage coverage = new Coverage(new TimeRange(totals.timeMs(), totals.timeMs()), totals.resolutionMs());
        return new CounterValues(kind, topology, ports, totals, coverage, marked, lanes, null, Map.of());
    }
}
