package org.fabtally.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.fabtally.model.Quality;
import org.fabtally.model.Topology;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.history.Totals;

/**
 * The cables on which some counters rose most, highest first. A cable counts once, by its higher end, and is paired as
 * it was at the range's end. One where nothing rose is left out, unless a counter is stuck at its ceiling.
 *
 * @param increases what the ranking was made from, with the range and resolution that were answered for
 * @param portsCompared how many ports had two readings of a counter; with none, an empty ranking says nothing
 */
public record Ranking(List<RankedLink> links, Topology topology, Increases increases, int portsCompared) {
    private record Entry(int portId, PortKey key, long value) {}

    private static final Comparator<Entry> HIGHEST_FIRST = (a, b) -> {
        int byValue = Long.compareUnsigned(b.value, a.value);
        return byValue != 0 ? byValue : a.key.compareTo(b.key);
    };

    /**
     * @param ports a cable takes part if either end is among them
     * @param counterBits the counters whose increases are added up
     */
    public static Ranking of(History history, TimeRange range, BitSet ports, long counterBits, int limit) {
        Topology topology = history.topologyAt(range.toMs());
        BitSet ends = withFarEnds(topology, ports);
        Counter[] counters = Counter.in(counterBits).toArray(Counter[]::new);
        Increases increases = history.increases(range, ends, counterBits);

        // The best cables have their higher ends among twice as many best ports.
        PriorityQueue<Entry> best = new PriorityQueue<>(HIGHEST_FIRST.reversed());
        long floor = 1;
        int compared = 0;
        for (int id = ends.nextSetBit(0); id >= 0; id = ends.nextSetBit(id + 1)) {
            long value = sum(increases, id, counters);
            compared += value != 0 || hasAny(increases, id, counters) ? 1 : 0;
            if (Long.compareUnsigned(value, floor) >= 0) {
                best.add(new Entry(id, topology.port(id).key(), value));
                if (best.size() > 2L * limit) {
                    best.remove();
                    floor = best.element().value;
                }
            }
        }
        List<Integer> winners = new ArrayList<>();
        BitSet shown = new BitSet();
        best.stream().sorted(HIGHEST_FIRST).forEach(entry -> admit(entry.portId, topology, winners, shown, limit));
        if (winners.size() < limit) {
            Totals totals = history.totalsAt(range.toMs(), ends, counterBits);
            for (int id = ends.nextSetBit(0); id >= 0; id = ends.nextSetBit(id + 1)) {
                if ((totals.quality(id).saturated() & counterBits) != 0 && hasAny(increases, id, counters)) {
                    admit(id, topology, winners, shown, limit);
                }
            }
        }

        Map<Integer, Quality> flags = shown.isEmpty() ? Map.of() : history.qualityOver(increases.range(), shown);
        List<RankedLink> links = new ArrayList<>();
        for (int winner : winners) {
            int peer = topology.peerIdOf(winner);
            List<RankedLink.End> both = new ArrayList<>();
            for (int id : peer == Topology.NO_PORT ? new int[] {winner} : new int[] {winner, peer}) {
                both.add(new RankedLink.End(
                        id,
                        topology.port(id),
                        hasAny(increases, id, counters) ? Long.valueOf(sum(increases, id, counters)) : null,
                        increases.elapsedMs(id),
                        flags.getOrDefault(id, Quality.CLEAN).about(counterBits)));
            }
            links.add(new RankedLink(both));
        }
        return new Ranking(links, topology, increases, compared);
    }

    private static void admit(int id, Topology topology, List<Integer> winners, BitSet shown, int limit) {
        if (winners.size() < limit && !shown.get(id)) {
            winners.add(id);
            shown.set(id);
            if (topology.peerIdOf(id) != Topology.NO_PORT) {
                shown.set(topology.peerIdOf(id));
            }
        }
    }

    private static BitSet withFarEnds(Topology topology, BitSet ports) {
        BitSet known = ports.get(0, topology.portCount());
        if (known.cardinality() == topology.portCount()) {
            return known;
        }
        BitSet ends = (BitSet) known.clone();
        known.stream()
                .map(topology::peerIdOf)
                .filter(id -> id != Topology.NO_PORT)
                .forEach(ends::set);
        return ends;
    }

    /** Stops at the largest unsigned number rather than wrapping. */
    private static long sum(Increases increases, int portId, Counter[] counters) {
        long sum = 0;
        for (Counter counter : counters) {
            if (increases.has(portId, counter)) {
                long next = sum + increases.increase(portId, counter);
                sum = Long.compareUnsigned(next, sum) < 0 ? -1 : next;
            }
        }
        return sum;
    }

    private static boolean hasAny(Increases increases, int portId, Counter[] counters) {
        for (Counter counter : counters) {
            if (increases.has(portId, counter)) {
                return true;
            }
        }
        return false;
    }
}
