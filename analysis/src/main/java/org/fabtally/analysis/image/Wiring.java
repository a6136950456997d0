package org.fabtally.analysis.image;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.fabtally.model.Port;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.History;
import org.fabtally.model.history.TimeRange;

/**
 * The topology at a range's end, and where it was otherwise earlier in the range.
 *
 * @param meanCapacities by port id, in bytes a second, for the ports whose link changed its rate
 * @param recabled the ports that had another far end
 */
public record Wiring(Topology topology, Map<Integer, Double> meanCapacities, BitSet recabled) {
    public static Wiring steady(Topology topology) {
        return new Wiring(topology, Map.of(), new BitSet());
    }

    static Wiring over(History history, TimeRange range) {
        List<TopologyChange> changes = history.topologyChanges(range);
        if (changes.stream().allMatch(change -> change.ports().isEmpty())) {
            return steady(history.topologyAt(range.toMs()));
        }
        Topology start = history.topologyAt(range.fromMs());
        Topology end = start.apply(changes);
        Map<Integer, Past> pasts = new HashMap<>();
        for (TopologyChange change : changes) {
            for (Port port : change.ports()) {
                pasts.computeIfAbsent(
                                end.idOf(port.key()),
                                id -> id < start.portCount()
                                        ? new Past(start.port(id), range.fromMs())
                                        : new Past(port, change.timeMs()))
                        .become(port, change.timeMs());
            }
        }
        Map<Integer, Double> meanCapacities = new HashMap<>();
        BitSet recabled = new BitSet();
        pasts.forEach((id, past) -> {
            past.become(end.port(id), range.toMs());
            recabled.set(id, past.recabled);
            if (past.rateChanged && past.knownMs > 0) {
                meanCapacities.put(id, past.capacityTimesMs / past.knownMs);
            }
        });
        return new Wiring(end, meanCapacities, recabled);
    }

    /** What the port could send, in bytes a second; zero when its rate is not known. */
    public double capacity(int portId) {
        Double mean = meanCapacities.isEmpty() ? null : meanCapacities.get(portId);
        return mean != null ? mean : topology.port(portId).rate().bytesPerSecond();
    }

    public boolean rateChanged(int portId) {
        return meanCapacities.containsKey(portId);
    }

    /** Those of the ports that the topology has, and their far ends. */
    public BitSet withFarEnds(BitSet ports) {
        BitSet known = ports.get(0, topology.portCount());
        BitSet ends = (BitSet) known.clone();
        if (known.cardinality() < topology.portCount()) {
            known.stream()
                    .map(topology::peerIdOf)
                    .filter(id -> id != Topology.NO_PORT)
                    .forEach(ends::set);
        }
        return ends;
    }

    private static final class Past {
        private Port port;
        private long sinceMs;
        private long knownMs;
        private double capacityTimesMs;
        private boolean rateChanged;
        private boolean recabled;

        Past(Port port, long sinceMs) {
            this.port = port;
            this.sinceMs = sinceMs;
        }

        void become(Port next, long timeMs) {
            if (port.rate().isKnown()) {
                knownMs += timeMs - sinceMs;
                capacityTimesMs += port.rate().bytesPerSecond() * (timeMs - sinceMs);
                rateChanged |= !port.rate().equals(next.rate());
            }
            recabled |= port.peer() != null && !Objects.equals(port.peer(), next.peer());
            port = next;
            sinceMs = timeMs;
        }
    }
}
