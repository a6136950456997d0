package org.fabtally.analysis.check;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.TimeRange;

/** Says whether recent repairs have held. */
final class Repairs {
    /** Long enough for Friday's repair to be reported on Monday. */
    private static final long REPORTED_FOR_MS = 4 * Words.DAY_MS;

    /** Well above what management packets alone come to. */
    private static final double TRAFFIC_BYTES_PER_SECOND = 100_000;

    private final Scene scene;

    Repairs(Scene scene) {
        this.scene = scene;
    }

    /** @param faulty the ends of cables that have a finding now */
    List<Repair> judge(Set<PortKey> faulty) {
        Map<Long, List<Cable>> cablesByMark = new HashMap<>();
        Map<Long, Mark> recent = new LinkedHashMap<>();
        for (Mark mark : scene.settings.marks()) {
            if (mark.type() == Mark.Type.REPAIRED && scene.endMs() - mark.timeMs() < REPORTED_FOR_MS) {
                recent.put(mark.id(), mark);
            }
        }
        if (!recent.isEmpty()) {
            for (Cable cable : scene.cables) {
                scene.marks
                        .lastRepair(cable.a())
                        .ifPresent(mark -> cablesByMark
                                .computeIfAbsent(mark.id(), unused -> new ArrayList<>())
                                .add(cable));
            }
        }
        List<Repair> repairs = new ArrayList<>();
        recent.forEach((id, mark) -> {
            List<Cable> cables = cablesByMark.get(id);
            if (cables != null) {
                repairs.add(judge(mark, cables, faulty));
            }
        });
        return repairs;
    }

    private Repair judge(Mark mark, List<Cable> cables, Set<PortKey> faulty) {
        if (mark.timeMs() >= scene.endMs()) {
            return new Repair(mark, Repair.Verdict.WATCHING, 0);
        }
        ErrorFindings errors = new ErrorFindings(scene);
        FlapFindings flaps = new FlapFindings(scene);
        boolean failed = cables.stream()
                        .anyMatch(cable -> faulty.contains(scene.port(cable.a()).key()))
                || CableSeries.read(scene, cables, mark.timeMs()).stream()
                        .anyMatch(series -> flaps.flaps(series)
                                || errors.excessesOf(series).stream()
                                        .anyMatch(excess -> excess.rule().cause() == ErrorRule.Cause.SIGNAL));
        long trafficMs = leastTrafficMs(cables, new TimeRange(mark.timeMs() + 1, scene.endMs()));
        Repair.Verdict ifClean = trafficMs >= Repair.PROOF_MS ? Repair.Verdict.HELD : Repair.Verdict.WATCHING;
        return new Repair(mark, failed ? Repair.Verdict.FAILED : ifClean, trafficMs);
    }

    private long leastTrafficMs(List<Cable> cables, TimeRange range) {
        BitSet ports = new BitSet();
        cables.forEach(cable -> ports.set(cable.a()));
        List<Counter> data = List.of(Counter.TRANSMIT_DATA_BYTES, Counter.RECEIVE_DATA_BYTES);
        long stepMs = Math.max(Words.MINUTE_MS, Steps.finest(range.lengthMs(), scene.intervalMs, ports));
        Map<Integer, Long> busyMs = new HashMap<>();
        try (Readings row = scene.history.readings(range, stepMs, ports, Counter.bitsOf(data), false)) {
            while (row.next()) {
                double least = TRAFFIC_BYTES_PER_SECOND * row.elapsedMs() / 1000;
                if (data.stream().anyMatch(counter -> row.hasIncrease(counter) && row.increase(counter) > least)) {
                    // A reading after a gap vouches for no more than its own step.
                    busyMs.merge(
                            row.portId(),
                            Math.min(row.elapsedMs(), Math.max(row.resolutionMs(), scene.intervalMs)),
                            Long::sum);
                }
            }
        }
        return ports.stream().mapToLong(id -> busyMs.getOrDefault(id, 0L)).min().orElse(0);
    }
}
