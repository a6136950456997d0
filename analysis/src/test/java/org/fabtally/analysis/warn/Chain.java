package org.fabtally.analysis.warn;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Quality;
import org.fabtally.model.Speed;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.Recording;
import org.fabtally.model.memory.MemoryHistory;

/** A chain of sweeps, ten seconds apart, over pairs of hosts: port 2n is cabled to port 2n + 1. */
public final class Chain {
    private static final int PORTS = 16;

    public final MemoryHistory history = new MemoryHistory();
    private SweepBlock last = SweepBlock.EMPTY;
    private long id;

    /** Records a sweep in which one counter rose by so much on each of some ports. */
    public Sweep sweep(Counter counter, Map<Integer, Integer> increases) {
        long timeMs = 1_000_000 + 10_000 * ++id;
        SweepBlock.Builder next = last.next();
        for (int port = 0; port < PORTS; port++) {
            next.read(port, timeMs, Counter.FIRST_SET_BITS, Quality.CLEAN);
            next.setTotal(counter.id(), port, last.total(counter.id(), port) + increases.getOrDefault(port, 0));
        }
        last = next.build();
        Sweep sweep =
                new Sweep(new SweepInfo(id, timeMs, 10_000, 1, PORTS, 0, PORTS, SweepInfo.Latency.NONE), List.of(last));
        history.append(
                new Recording(id == 1 ? List.of(wiring(timeMs)) : List.of(), sweep, List.of(), Map.of()), () -> 1);
        return sweep;
    }

    private static TopologyChange wiring(long timeMs) {
        LinkRate rate = new LinkRate(4, Speed.NDR);
        List<Node> nodes = new ArrayList<>();
        List<Port> ports = new ArrayList<>();
        for (int i = 0; i < PORTS; i++) {
            nodes.add(new Node(
                    100 + i, NodeType.ADAPTER, 1, "h" + i, "h" + i, 0, 0, 0, false, true, FabricKind.INFINIBAND));
            ports.add(new Port(
                    new PortKey(100 + i, 1),
                    0,
                    i + 1,
                    0,
                    PortState.ACTIVE,
                    new PortKey(100 + (i ^ 1), 1),
                    rate,
                    rate,
                    List.of(),
                    0,
                    false));
        }
        return new TopologyChange(timeMs, nodes, ports);
    }
}
