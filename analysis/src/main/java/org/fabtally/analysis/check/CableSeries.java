package org.fabtally.analysis.check;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.TimeRange;

/**
 * The readings of a suspect cable in which an error counter rose, and its drops. What a link counts while it trains,
 * and the drops of a node's restart, are set aside here, so no rule mistakes them for a fault.
 */
final class CableSeries {
    /** What one end counted between two times, and the bits of the counters that were full. */
    @SuppressWarnings("ArrayRecordComponent") // Rows are never compared, and there are many.
    record Row(int portId, long fromMs, long toMs, long[] counts, long saturated) {
        long count(Counter counter) {
            return counts[counter.id()];
        }
    }

    record Drop(long timeMs, long count) {}

    private record Fall(int portId, long fromMs, long toMs, boolean afterGap) {}

    /** Firmware, boot loader and driver may each take a host's link down once more. */
    private static final int DROPS_PER_RESTART = 4;

    private static final long BOOT_MS = 10 * Words.MINUTE_MS;
    private static final long TRAINING_MS = 15_000;

    final Cable cable;

    /** From the range's start or the last repair. */
    final TimeRange range;

    /** Oldest first. */
    final List<Row> rows = new ArrayList<>();

    /** Those that no restart explains, oldest first. */
    final List<Drop> drops = new ArrayList<>();

    /** The ids of the maintenance marks for which something was set aside. */
    final List<Long> excusedBy = new ArrayList<>();

    private final List<Fall> falls = new ArrayList<>();
    private long restartDrops;

    private CableSeries(Cable cable, TimeRange range) {
        this.cable = cable;
        this.range = range;
    }

    static List<CableSeries> read(Scene scene, Collection<Cable> cables, long fromMs) {
        Map<Long, List<CableSeries>> byStart = new TreeMap<>();
        for (Cable cable : cables) {
            long startMs = Math.max(fromMs, scene.marks.repairedMs(cable.a()));
            if (startMs < scene.endMs()) {
                byStart.computeIfAbsent(startMs, unused -> new ArrayList<>())
                        .add(new CableSeries(cable, new TimeRange(startMs, scene.endMs())));
            }
        }
        List<CableSeries> all = new ArrayList<>();
        for (List<CableSeries> together : byStart.values()) {
            fill(scene, together);
            all.addAll(together);
        }
        all.forEach(series -> series.setAside(scene));
        return all;
    }

    long restartDrops() {
        return restartDrops;
    }

    private static void fill(Scene scene, List<CableSeries> together) {
        TimeRange range = together.get(0).range;
        Map<Integer, CableSeries> byPort = new HashMap<>();
        BitSet ports = new BitSet();
        for (CableSeries series : together) {
            for (int id : series.cable.ends()) {
                byPort.put(id, series);
                ports.set(id);
            }
        }
        long counters = together.stream()
                .mapToLong(series -> series.countersToRead(scene))
                .reduce(0, (a, b) -> a | b);
        List<Counter> errors = Counter.in(counters & scene.errorCounters);
        Consumer<Readings> add = row -> {
            CableSeries series = byPort.get(row.portId());
            if (series != null && row.elapsedMs() > 0) {
                series.add(row, errors);
            }
        };
        long stepMs = Steps.finest(range.lengthMs(), scene.intervalMs, ports);
        long fromMs = range.fromMs();
        if (stepMs == Words.HOUR_MS) {
            // The last hour is read by minutes, so that a new fault is not lost in its average.
            fromMs = (range.toMs() - 10 * Words.MINUTE_MS) / stepMs * stepMs;
            Steps.read(scene.history, new TimeRange(range.fromMs(), fromMs), stepMs, ports, counters, add);
            stepMs = Words.MINUTE_MS;
        }
        Steps.read(scene.history, new TimeRange(fromMs, range.toMs()), stepMs, ports, counters, add);
        // A restart just before the range still explains the drops at its start.
        TimeRange before = new TimeRange(Math.max(0, range.fromMs() + 1 - BOOT_MS), range.fromMs() + 1);
        scene.history.qualityOver(before, ports).forEach((id, quality) -> {
            CableSeries series = byPort.get(id);
            if (series != null) {
                series.noteFall(id, before.fromMs(), before.toMs(), quality);
            }
        });
    }

    /** Those that rose. Traffic is dear to decode, and only its fall, which tells of a restart, is wanted. */
    private long countersToRead(Scene scene) {
        long risen = range.fromMs() < scene.range.fromMs() ? scene.errorCounters : 0;
        for (int id : cable.ends()) {
            for (Counter counter : Counter.in(scene.errorCounters)) {
                risen |= scene.increase(id, counter) > 0 ? counter.bit() : 0;
            }
        }
        boolean dropped = (risen & Counter.LINK_DOWNED.bit()) != 0 || scene.past.hasChanged(cable);
        return risen | (dropped ? Counter.TRANSMIT_DATA_BYTES.bit() : 0);
    }

    private void add(Readings row, List<Counter> counters) {
        long[] counts = null;
        for (Counter counter : counters) {
            if (row.hasIncrease(counter) && row.increase(counter) != 0) {
                counts = counts == null ? new long[Counter.COUNT] : counts;
                counts[counter.id()] = Scene.capped(row.increase(counter));
            }
        }
        long fromMs = row.timeMs() - row.elapsedMs();
        if (counts != null) {
            rows.add(new Row(
                    row.portId(), fromMs, row.timeMs(), counts, row.quality().saturated()));
        }
        noteFall(row.portId(), fromMs, row.timeMs(), row.quality());
    }

    private void noteFall(int portId, long fromMs, long toMs, Quality quality) {
        if ((quality.reset() & Counter.TRANSMIT_DATA_BYTES.bit()) != 0) {
            falls.add(new Fall(portId, fromMs, toMs, quality.gap()));
        }
    }

    private void setAside(Scene scene) {
        List<LinkPast.Phase> phases = scene.past.phasesOf(cable);
        List<Period> unsteady = new ArrayList<>();
        long trainingMs = Math.min(TRAINING_MS, scene.intervalMs);
        List<Drop> seen = new ArrayList<>();
        for (int i = 1; i < phases.size(); i++) {
            LinkPast.Phase phase = phases.get(i);
            if (phase.state() != LinkPast.State.ACTIVE && phase.toMs() >= range.fromMs() - trainingMs) {
                long settledMs = phase.toMs() == Period.ONGOING ? phase.toMs() : phase.toMs() + trainingMs;
                unsteady.add(new Period(phase.fromMs() - scene.intervalMs, false, settledMs));
            }
            if (phase.state() == LinkPast.State.DOWN
                    && phases.get(i - 1).state().isUp()
                    && phase.fromMs() > range.fromMs()) {
                seen.add(new Drop(phase.fromMs(), 1));
            }
        }
        drops.addAll(seen);
        for (int id : cable.ends()) {
            List<Drop> counted = new ArrayList<>();
            for (Row row : rows) {
                if (row.portId() == id && row.count(Counter.LINK_DOWNED) > 0) {
                    counted.add(new Drop(row.toMs(), row.count(Counter.LINK_DOWNED)));
                    unsteady.add(new Period(row.fromMs() + 1, false, row.toMs()));
                }
            }
            if (sum(counted) > sum(drops)) {
                drops.clear();
                drops.addAll(counted);
            }
        }
        rows.removeIf(row -> unsteady.stream().anyMatch(period -> overlaps(period, row)));
        excuseMaintenance(scene);
        long dropsBefore = sum(drops);
        falls.stream()
                .filter(this::isRestart)
                .forEach(fall -> excuseDrops(fall.fromMs() - BOOT_MS, fall.toMs() + BOOT_MS));
        excuseBootUnderWay(scene);
        restartDrops = dropsBefore - sum(drops);
        rows.sort(Comparator.comparingLong(Row::toMs));
    }

    private void excuseMaintenance(Scene scene) {
        for (Mark mark : scene.marks.endedMaintenance(cable.a())) {
            Period period = MarkIndex.periodOf(mark);
            boolean dropped = drops.removeIf(drop -> holds(period, drop.timeMs()));
            boolean erred = scene.marks.excusesErrors(mark, cable.a()) && rows.removeIf(row -> overlaps(period, row));
            if (dropped || erred) {
                excusedBy.add(mark.id());
            }
        }
    }

    /** Another tool's clear makes both ends fall together, and takes neither away. */
    private boolean isRestart(Fall fall) {
        return fall.afterGap()
                || falls.stream()
                        .noneMatch(other -> other.portId() != fall.portId()
                                && other.fromMs() <= fall.toMs()
                                && fall.fromMs() <= other.toMs());
    }

    /** A host's counters are seen to have fallen only once it answers again, and its link may drop often before that. */
    private void excuseBootUnderWay(Scene scene) {
        if (Outage.mayBeReboot(scene, cable)) {
            long silentFromMs = scene.totals.readAtMs(cable.b()) + 1;
            if (sum(drops.stream().filter(drop -> drop.timeMs() >= silentFromMs).toList()) > 1) {
                excuseDrops(silentFromMs, scene.endMs());
            }
        }
    }

    private void excuseDrops(long fromMs, long toMs) {
        long left = DROPS_PER_RESTART;
        for (int i = 0; i < drops.size() && left > 0; i++) {
            Drop drop = drops.get(i);
            if (drop.timeMs() >= fromMs && drop.timeMs() <= toMs) {
                long excused = Math.min(left, drop.count());
                left -= excused;
                drops.set(i, new Drop(drop.timeMs(), drop.count() - excused));
            }
        }
        drops.removeIf(drop -> drop.count() == 0);
    }

    private static boolean overlaps(Period period, Row row) {
        return period.sinceMs() <= row.toMs() && row.fromMs() < period.untilMs();
    }

    private static boolean holds(Period period, long timeMs) {
        return period.sinceMs() <= timeMs && timeMs <= period.untilMs();
    }

    static long sum(List<Drop> drops) {
        return drops.stream().mapToLong(Drop::count).sum();
    }
}
