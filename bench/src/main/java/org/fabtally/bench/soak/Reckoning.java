package org.fabtally.bench.soak;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Totals;

/** Holds each day's totals to the emulator's true counts, and again each week until they expire. */
final class Reckoning {
    private final EmulatedFabric fabric;
    private final List<Counter> counters;
    private final int daysKept;
    private final Deque<Day> days = new ArrayDeque<>();
    private Map<PortKey, long[]> lacking = Map.of();
    private long compared;
    private long wrong;

    private record Day(long endMs, Map<PortKey, long[]> totals) {}

    Reckoning(EmulatedFabric fabric, int daysKept) {
        this.fabric = fabric;
        this.counters = fabric.kind().counters();
        this.daysKept = daysKept;
    }

    long compared() {
        return compared;
    }

    long wrong() {
        return wrong;
    }

    /** @param zeroed nodes that lost counts today, so that their totals may fall further behind the truth */
    void closeDay(History history, long endMs, Set<Long> zeroed) {
        Map<PortKey, long[]> totals = totalsAt(history, endMs);
        Map<PortKey, long[]> lackingNow = new HashMap<>();
        for (PortKey port : fabric.livePorts()) {
            long[] stored = totals.getOrDefault(port, new long[counters.size()]);
            long[] before = lacking.get(port);
            long[] lack = new long[stored.length];
            for (int i = 0; i < stored.length; i++) {
                lack[i] = fabric.trueCountAtLastRead(port, counters.get(i)) - stored[i];
                long earlier = before == null ? 0 : before[i];
                boolean right = zeroed.contains(port.guid()) ? lack[i] >= earlier : lack[i] == earlier;
                note(right && totals.containsKey(port), "is not the true count", port, i, endMs);
            }
            lackingNow.put(port, lack);
        }
        lacking = lackingNow;
        totals.keySet().retainAll(lacking.keySet());
        days.stream()
                .filter(day -> Duration.ofMillis(endMs - day.endMs).toDays() % 7 == 1)
                .forEach(day -> recheck(history, day));
        days.add(new Day(endMs, totals));
        if (days.size() >= daysKept) {
            days.remove();
        }
    }

    private void recheck(History history, Day day) {
        Map<PortKey, long[]> now = totalsAt(history, day.endMs);
        day.totals.forEach((port, then) -> {
            long[] stored = now.get(port);
            for (int i = 0; i < then.length; i++) {
                note(stored != null && stored[i] == then[i], "has changed since", port, i, day.endMs);
            }
        });
    }

    private Map<PortKey, long[]> totalsAt(History history, long timeMs) {
        Topology topology = history.topology();
        BitSet all = new BitSet();
        all.set(0, topology.portCount());
        Totals totals = history.totalsAt(timeMs, all, fabric.kind().counterBits());
        Map<PortKey, long[]> byPort = new HashMap<>();
        all.stream()
                .filter(id -> totals.readAtMs(id) != 0)
                .forEach(id -> byPort.put(
                        topology.port(id).key(),
                        counters.stream()
                                .mapToLong(counter -> totals.total(id, counter))
                                .toArray()));
        return byPort;
    }

    private void note(boolean right, String otherwise, PortKey port, int counter, long timeMs) {
        compared++;
        if (!right && wrong++ < 20) {
            System.out.printf(
                    "%s of %s at %s %s.%n",
                    counters.get(counter).label(), port, Instant.ofEpochMilli(timeMs), otherwise);
        }
    }
}
