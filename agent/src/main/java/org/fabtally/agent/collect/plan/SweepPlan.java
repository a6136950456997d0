package org.fabtally.agent.collect.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.IntArrayList;
import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.jspecify.annotations.Nullable;

/** Which ports a sweep reads, and at which LID. It changes only between sweeps. Loop thread only. */
public final class SweepPlan {
    private final Redirections redirections;
    private final boolean readsAdapters;
    private final Map<Long, List<Target>> targetsByNode = new HashMap<>();
    private final BitSet heldLids = new BitSet();

    /** The same in one list, which is much quicker to go through in every sweep. */
    private final List<Target> targets = new ArrayList<>();

    private final BitSet wanted = new BitSet();
    private final BitSet owedLastReading = new BitSet();
    private final Set<Long> staleNodes = new LinkedHashSet<>();
    private Topology topology;
    private List<Target> withPort0 = List.of();
    private @Nullable Target[] targetByPort = {};
    private byte[] numberByPort = {};

    public SweepPlan(Topology topology, Redirections redirections, boolean readsAdapters) {
        this.readsAdapters = readsAdapters;
        this.topology = topology;
        this.redirections = redirections;
        topology.nodes().forEach(node -> staleNodes.add(node.guid()));
    }

    public Topology topology() {
        return topology;
    }

    public int portCount() {
        return targetByPort.length;
    }

    /** The ports that ought to be read, whether or not they can be. */
    public int wantedCount() {
        return wanted.cardinality();
    }

    public @Nullable Target targetOf(int portId) {
        return portId < targetByPort.length ? targetByPort[portId] : null;
    }

    /** Whether some target has this LID. */
    public boolean isHeld(int lid) {
        return heldLids.get(lid);
    }

    public int numberOf(int portId) {
        return numberByPort[portId] & 0xFF;
    }

    public void forEachTarget(Consumer<Target> each) {
        targets.forEach(each);
    }

    public List<Target> targetsWithPort0() {
        return withPort0;
    }

    public void follow(TopologyChange change, Topology after) {
        change.nodes().forEach(node -> staleNodes.add(node.guid()));
        for (Port port : change.ports()) {
            staleNodes.add(port.key().guid());
            int id = topology.idOf(port.key());
            if (id != Topology.NO_PORT) {
                Port old = topology.port(id);
                owedLastReading.set(id, port.state().isDown() && (old.state().isLinkUp() || owedLastReading.get(id)));
                if (old.lid() != port.lid()) {
                    redirections.forget(id);
                }
            }
        }
        topology = after;
    }

    /** A switch port that went down is read once more, for the errors that brought it down. */
    public void onAnswered(int portId) {
        if (owedLastReading.get(portId)) {
            owedLastReading.clear(portId);
            staleNodes.add(topology.port(portId).key().guid());
        }
    }

    /** Brings the plan up to date, and names each target that has newly come to share its LID with another. */
    public void refresh(int portsPerRead, Consumer<Target> onSharedLid) {
        if (staleNodes.isEmpty()) {
            return;
        }
        if (targetByPort.length < topology.portCount()) {
            targetByPort = Arrays.copyOf(targetByPort, topology.portCount());
            numberByPort = Arrays.copyOf(numberByPort, topology.portCount());
        }
        staleNodes.forEach(guid -> replan(guid, portsPerRead));
        staleNodes.clear();
        targets.clear();
        targetsByNode.values().forEach(ofNode -> ofNode.forEach(targets::add));
        withPort0 = targets.stream().filter(target -> target.readsPort0).toList();
        findSharedLids(onSharedLid);
    }

    private void replan(long guid, int portsPerRead) {
        Node node = topology.node(guid);
        List<Target> old = targetsByNode.getOrDefault(guid, List.of());
        old.forEach(target -> target.retired = true);
        Map<Target, IntArrayList> planned = new LinkedHashMap<>();
        Target target = null;
        for (int id : topology.portIdsOf(guid)) {
            Port port = topology.port(id);
            boolean isWanted = node != null && isWanted(node, id, port);
            wanted.set(id, isWanted);
            targetByPort[id] = null;
            numberByPort[id] = (byte) port.key().number();
            // An adapter's port answers by LID only once it is active; a switch answers for all of its ports.
            if (node != null && isWanted && port.lid() != 0 && (node.isSwitch() || port.state() == PortState.ACTIVE)) {
                if (target == null || !node.isSwitch()) {
                    target = keepOrMake(old, node.isSwitch() ? new PortKey(guid, 0) : port.key(), port.lid());
                }
                targetByPort[id] = target;
                planned.computeIfAbsent(target, unused -> new IntArrayList()).addInt(id);
            }
        }
        planned.forEach((each, ids) -> {
            each.portIds = ids.toIntArray();
            Arrays.sort(each.portIds);
            each.firstPortIds = everyNth(portsPerRead, each.portIds);
            int port0 = Arrays.binarySearch(each.portIds, topology.idOf(new PortKey(guid, 0)));
            each.readsPort0 = port0 >= 0;
            if (each.readsPort0) {
                each.beginAt(port0 / portsPerRead);
            }
        });
        targetsByNode.put(guid, List.copyOf(planned.keySet()));
    }

    private static int[] everyNth(int n, int[] ids) {
        return n == 1 || ids.length == 1
                ? ids
                : IntStream.iterate(0, i -> i < ids.length, i -> i + n)
                        .map(i -> ids[i])
                        .toArray();
    }

    private boolean isWanted(Node node, int id, Port port) {
        if (!node.seen() || port.state() == PortState.NOT_SEEN || (!readsAdapters && node.type() == NodeType.ADAPTER)) {
            return false;
        }
        if (port.key().number() == 0) {
            return node.enhancedPort0();
        }
        return port.state().isLinkUp()
                || (port.state() == PortState.UNKNOWN && topology.peerIdOf(id) != Topology.NO_PORT)
                || (node.isSwitch() && owedLastReading.get(id));
    }

    private static Target keepOrMake(List<Target> old, PortKey holder, int lid) {
        for (Target target : old) {
            if (target.holder.equals(holder) && target.lid == lid) {
                target.retired = false;
                return target;
            }
        }
        return new Target(holder, lid);
    }

    private void findSharedLids(Consumer<Target> onSharedLid) {
        Int2ObjectHashMap<Target> byLid = new Int2ObjectHashMap<>(2 * targetsByNode.size() + 8, 0.65f);
        Set<Target> sharing = new LinkedHashSet<>();
        List<Target> sharedBefore = new ArrayList<>();
        heldLids.clear();
        forEachTarget(target -> {
            heldLids.set(target.lid);
            Target other = byLid.put(target.lid, target);
            if (other != null) {
                sharing.add(other);
                sharing.add(target);
            }
            if (target.sharesLid) {
                sharedBefore.add(target);
            }
        });
        sharing.stream().filter(target -> !target.sharesLid).forEach(onSharedLid);
        sharedBefore.forEach(target -> target.sharesLid = false);
        for (Target target : sharing) {
            target.sharesLid = true;
            target.inDoubt = true;
        }
    }
}
