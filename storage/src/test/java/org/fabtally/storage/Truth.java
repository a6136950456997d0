package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.Recorder.Resumption;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.history.Totals;

/** Every recording in a list, and each query answered from it in the plainest way, to hold a store against. */
final class Truth {
    static final TimeRange ALWAYS = new TimeRange(Long.MIN_VALUE, Long.MAX_VALUE);

    final List<Recording> recordings = new ArrayList<>();
    final List<Sweep> sweeps = new ArrayList<>();

    Recording add(Recording recording) {
        recordings.add(recording);
        sweeps.add(recording.sweep());
        return recording;
    }

    Truth prefix(int count) {
        Truth shorter = new Truth();
        recordings.subList(0, count).forEach(shorter::add);
        return shorter;
    }

    static BitSet allPorts(History history) {
        BitSet ports = new BitSet();
        ports.set(0, history.topology().portCount());
        return ports;
    }

    static List<SweepInfo> sweepsIn(History history, TimeRange range) {
        List<SweepInfo> found = new ArrayList<>();
        history.sweeps(range, found::add);
        return found;
    }

    static List<Event> eventsIn(History history, Event.Kind kind) {
        List<Event> found = new ArrayList<>();
        history.events(ALWAYS, found::add);
        found.removeIf(event -> event.kind() != kind);
        return found;
    }

    long timeOf(int index) {
        return sweeps.get(index).info().timeMs();
    }

    long lastMs() {
        return timeOf(sweeps.size() - 1);
    }

    /** The last sweep at or before a time; -1 if there is none. */
    int indexAt(long timeMs) {
        int index = sweeps.size() - 1;
        while (index >= 0 && timeOf(index) > timeMs) {
            index--;
        }
        return index;
    }

    private Sweep sweep(int index) {
        return index < 0 ? new Sweep(sweeps.get(0).info(), List.of()) : sweeps.get(index);
    }

    private static boolean has(Sweep sweep, int port, Counter counter) {
        return (sweep.supported(port) & counter.bit()) != 0;
    }

    /** The sweep to count from; -1 if the end has no earlier reading of the counter to compare with. */
    private int baseline(int start, int end, int port, Counter counter) {
        int first = 0;
        while (first <= end && !has(sweep(first), port, counter)) {
            first++;
        }
        int from = Math.max(first, start);
        boolean comparable = has(sweep(end), port, counter)
                && sweep(from).readAtMs(port) < sweep(end).readAtMs(port);
        return comparable ? from : -1;
    }

    private Quality flags(int after, int upTo, int port) {
        Quality union = Quality.CLEAN;
        for (int i = after + 1; i <= upTo; i++) {
            union = union.union(sweep(i).quality(port));
        }
        return union;
    }

    private static void same(Object found, Object expected, String what, int port, Object where) {
        if (!Objects.equals(found, expected)) {
            throw new AssertionError(what + " of port " + port + " at " + where + " is " + found + ", not " + expected);
        }
    }

    void checkTotals(History history, long timeMs, BitSet ports, long counters) {
        Totals totals = history.totalsAt(timeMs, ports, counters);
        int at = indexAt(totals.timeMs());
        assertThat(totals.timeMs()).isLessThanOrEqualTo(timeMs);
        assertThat(totals.unstored()).isFalse();
        if (totals.resolutionMs() == 0) {
            assertThat(at).isEqualTo(indexAt(timeMs));
        } else if (at < indexAt(timeMs)) {
            assertThat(timeOf(at + 1)).isGreaterThan(timeMs - totals.resolutionMs());
        }
        ports.stream().forEach(port -> {
            same(totals.readAtMs(port), sweep(at).readAtMs(port), "time", port, timeMs);
            for (Counter counter : Counter.in(counters)) {
                same(totals.has(port, counter), has(sweep(at), port, counter), "support", port, timeMs);
                same(totals.total(port, counter), sweep(at).total(port, counter), counter.label(), port, timeMs);
            }
            int lastRead = at;
            while (lastRead >= 0 && !sweep(lastRead).wasRead(port)) {
                lastRead--;
            }
            Quality own = sweep(lastRead).quality(port);
            Quality found = totals.quality(port);
            same(found, totals.resolutionMs() == 0 ? own : found.union(own), "quality", port, timeMs);
        });
    }

    void checkIncreases(History history, TimeRange range, BitSet ports, long counters) {
        Increases increases = history.increases(range, ports, counters);
        int start = indexAt(history.totalsAt(range.fromMs(), new BitSet(), 0).timeMs());
        int end = indexAt(history.totalsAt(range.toMs(), new BitSet(), 0).timeMs());
        if (end >= 0) {
            assertThat(increases.range()).isEqualTo(new TimeRange(timeOf(Math.max(0, start)), timeOf(end)));
        }
        ports.stream().forEach(port -> {
            long earliestMs = sweep(start).readAtMs(port);
            for (Counter counter : Counter.in(counters)) {
                int from = end < 0 ? -1 : baseline(start, end, port, counter);
                same(increases.has(port, counter), from >= 0, "comparability of " + counter, port, range);
                if (from >= 0) {
                    long rise = sweep(end).total(port, counter) - sweep(from).total(port, counter);
                    same(increases.increase(port, counter), rise, counter.label(), port, range);
                    long fromMs = sweep(from).readAtMs(port);
                    earliestMs = earliestMs == 0 ? fromMs : Math.min(earliestMs, fromMs);
                }
            }
            long elapsedMs = earliestMs == 0 ? 0 : sweep(end).readAtMs(port) - earliestMs;
            same(increases.elapsedMs(port), elapsedMs, "elapsed time", port, range);
        });
        Map<Integer, Quality> flagged = new HashMap<>();
        ports.stream().forEach(port -> flagged.put(port, flags(start, end, port)));
        flagged.values().removeIf(Quality::isClean);
        assertThat(history.qualityOver(range, ports)).isEqualTo(flagged);
    }

    /** Holds wherever every reading survives, or the step is a multiple of the tiers and the range is whole. */
    int checkReadings(History history, TimeRange range, long stepMs, BitSet ports, long counters) {
        int rows = 0;
        List<Counter> asked = Counter.in(counters);
        try (Readings readings = history.readings(range, stepMs, ports, counters, true)) {
            assertThat(readings.resolutionMs()).isEqualTo(stepMs);
            int last = indexAt(range.toMs());
            for (int before = indexAt(Math.max(0, range.fromMs()) - 1); before < last; ) {
                long firstMs = timeOf(before + 1);
                long endMs = stepMs == 0 ? firstMs : (firstMs + stepMs - 1) / stepMs * stepMs;
                int end = Math.min(last, indexAt(endMs));
                for (int port : ports.stream().toArray()) {
                    if (sweep(end).readAtMs(port) != sweep(before).readAtMs(port)) {
                        same(readings.next(), true, "presence", port, timeOf(end));
                        checkRow(readings, before, end, port, asked);
                        rows++;
                    }
                }
                before = end;
            }
            assertThat(readings.next()).isFalse();
        }
        return rows;
    }

    private void checkRow(Readings row, int before, int end, int port, List<Counter> counters) {
        long at = timeOf(end);
        same(row.timeMs(), at, "sweep", port, at);
        same(row.portId(), port, "id", port, at);
        same(row.readAtMs(), sweep(end).readAtMs(port), "time", port, at);
        same(row.quality(), flags(before, end, port), "quality", port, at);
        if (sweep(before).readAtMs(port) != 0) {
            same(row.elapsedMs(), row.readAtMs() - sweep(before).readAtMs(port), "elapsed time", port, at);
        }
        for (Counter counter : counters) {
            long total = sweep(end).total(port, counter);
            same(row.has(counter), has(sweep(end), port, counter), "support", port, at);
            same(row.total(counter), total, counter.label(), port, at);
            int from = baseline(before, end, port, counter);
            same(row.hasIncrease(counter), from >= 0, "comparability", port, at);
            if (from >= 0) {
                same(row.increase(counter), total - sweep(from).total(port, counter), "increase", port, at);
                double peak = peak(before, end, port, counter);
                if (Math.abs(row.peakPerSecond(counter) - peak) > peak * 1e-7) {
                    same(row.peakPerSecond(counter), peak, "peak of " + counter, port, at);
                }
            }
        }
    }

    private double peak(int before, int end, int port, Counter counter) {
        double peak = 0;
        for (int i = before + 1; i <= end; i++) {
            if (sweep(i).wasRead(port) && has(sweep(i - 1), port, counter)) {
                double rise = sweep(i).total(port, counter) - sweep(i - 1).total(port, counter);
                peak = Math.max(
                        peak,
                        rise * 1000 / (sweep(i).readAtMs(port) - sweep(i - 1).readAtMs(port)));
            }
        }
        return peak;
    }

    private List<TopologyChange> changes(long afterMs, long upToMs) {
        return recordings.stream()
                .flatMap(recording -> recording.changes().stream())
                .filter(change -> change.timeMs() > afterMs && change.timeMs() <= upToMs)
                .toList();
    }

    void checkTopology(Topology found, long timeMs) {
        Topology expected = Topology.EMPTY.apply(changes(Long.MIN_VALUE, timeMs));
        assertThat(List.copyOf(found.nodes())).isEqualTo(List.copyOf(expected.nodes()));
        assertThat(IntStream.range(0, found.portCount()).mapToObj(found::port).toList())
                .isEqualTo(IntStream.range(0, expected.portCount())
                        .mapToObj(expected::port)
                        .toList());
    }

    void checkCatalogue(History history, TimeRange range) {
        checkTopology(history.topologyAt(range.fromMs()), range.fromMs());
        checkTopology(history.topologyAt(range.toMs()), range.toMs());
        assertThat(history.topologyChanges(range)).isEqualTo(changes(range.fromMs(), range.toMs()));
        List<Event> events = new ArrayList<>();
        history.events(range, events::add);
        events.removeIf(event -> event.kind() != Event.Kind.LINK_DOWN);
        assertThat(events)
                .isEqualTo(recordings.stream()
                        .flatMap(recording -> recording.events().stream())
                        .filter(event -> event.timeMs() >= range.fromMs() && event.timeMs() <= range.toMs())
                        .sorted(Comparator.comparingLong(Event::timeMs))
                        .toList());
    }

    void checkSweeps(History history, TimeRange range) {
        assertThat(sweepsIn(history, range))
                .isEqualTo(sweeps.stream()
                        .map(Sweep::info)
                        .filter(info -> info.timeMs() >= range.fromMs() && info.timeMs() <= range.toMs())
                        .toList());
    }

    void checkResumption(Resumption resumption, boolean withNotes) {
        checkTopology(resumption.topology(), Long.MAX_VALUE);
        Map<Integer, byte[]> notes = new HashMap<>();
        recordings.forEach(recording -> notes.putAll(withNotes ? recording.portNotes() : Map.of()));
        assertThat(resumption.portNotes().keySet()).isEqualTo(notes.keySet());
        notes.forEach(
                (port, note) -> assertThat(resumption.portNotes().get(port)).isEqualTo(note));
        if (sweeps.isEmpty()) {
            assertThat(resumption.lastSweep()).isNull();
            return;
        }
        Sweep expected = sweeps.get(sweeps.size() - 1);
        Sweep found = resumption.lastSweep();
        assertThat(found.info()).isEqualTo(expected.info());
        for (int port = 0; port < resumption.topology().portCount(); port++) {
            same(found.readAtMs(port), expected.readAtMs(port), "time", port, "the end");
            same(found.supported(port), expected.supported(port), "support", port, "the end");
            for (Counter counter : Counter.FIRST_SET) {
                same(found.total(port, counter), expected.total(port, counter), counter.label(), port, "the end");
            }
        }
    }

    /** Everything, for a history from which nothing has expired. */
    void checkAll(History history) {
        checkSweeps(history, ALWAYS);
        checkCatalogue(history, ALWAYS);
        if (!sweeps.isEmpty()) {
            assertThat(history.extent()).contains(new TimeRange(timeOf(0), lastMs()));
            assertThat(checkReadings(history, ALWAYS, 0, allPorts(history), Counter.FIRST_SET_BITS))
                    .isPositive();
            checkIncreases(history, ALWAYS, allPorts(history), Counter.FIRST_SET_BITS);
        }
    }
}
