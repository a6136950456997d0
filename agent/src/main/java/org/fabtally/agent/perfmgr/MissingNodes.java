package org.fabtally.agent.perfmgr;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Node;
import org.fabtally.model.Topology;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Shelf;
import org.fabtally.model.history.Totals;

/**
 * Which nodes the console lists. OpenSM deletes a node that goes missing, or keeps it as inactive until it is told to.
 * Here it is only left out of the console's lists, and its history stays.
 */
final class MissingNodes {
    private static final String KEY = "perfmgr/missing";
    private static final int VERSION = 1;
    private static final int ENTRY_BYTES = 2 * Long.BYTES + 1;
    private static final Object CHANGING = new Object();

    /** @param lastReadMs tells this absence from a later one */
    record Fate(long lastReadMs, boolean removed) {}

    private final Topology topology;
    private final Map<Long, Fate> fates = new HashMap<>();

    /** @param removes the fate of a missing node for which none is stored */
    MissingNodes(History history, Shelf shelf, boolean removes) {
        topology = history.topology();
        List<Node> missing =
                topology.nodes().stream().filter(node -> !node.seen()).toList();
        if (missing.isEmpty() || history.extent().isEmpty()) {
            return;
        }
        BitSet ports = new BitSet();
        missing.forEach(node -> Arrays.stream(topology.portIdsOf(node.guid())).forEach(ports::set));
        Totals last = history.totalsAt(history.extent().orElseThrow().toMs(), ports, Counter.RECEIVE_ERRORS.bit());
        Map<Long, Fate> stored = shelf.get(KEY).map(MissingNodes::decode).orElse(Map.of());
        for (Node node : missing) {
            long lastReadMs = Arrays.stream(topology.portIdsOf(node.guid()))
                    .mapToLong(last::readAtMs)
                    .max()
                    .orElse(0);
            Fate known = stored.get(node.guid());
            fates.put(
                    node.guid(),
                    known != null && lastReadMs <= known.lastReadMs ? known : new Fate(lastReadMs, removes));
        }
    }

    static MissingNodes of(Call call) {
        return new MissingNodes(call.source().history(), call.source().shelf(), call.removesMissingNodes());
    }

    /** Stores the fate of those missing now, so that a change of the rule applies only to those that go later. */
    static void settle(Call call) {
        store(call, fate -> fate.removed);
    }

    /** Returns how many were still listed. */
    static long removeAll(Call call) {
        return store(call, fate -> true);
    }

    Topology topology() {
        return topology;
    }

    /** By ascending GUID. */
    List<Node> listed() {
        return topology.nodes().stream()
                .filter(node -> !fates.getOrDefault(node.guid(), new Fate(0, false)).removed)
                .sorted(Comparator.comparing(Node::guid, Long::compareUnsigned))
                .toList();
    }

    private static long store(Call call, Predicate<Fate> isRemoved) {
        synchronized (CHANGING) {
            Map<Long, Fate> fates = of(call).fates;
            if (!fates.isEmpty()) {
                call.source().shelf().put(KEY, encode(fates, isRemoved));
            }
            return fates.values().stream()
                    .filter(fate -> !fate.removed && isRemoved.test(fate))
                    .count();
        }
    }

    static byte[] encode(Map<Long, Fate> fates, Predicate<Fate> isRemoved) {
        ByteBuffer record = ByteBuffer.allocate(1 + fates.size() * ENTRY_BYTES).put((byte) VERSION);
        fates.forEach((guid, fate) ->
                record.putLong(guid).putLong(fate.lastReadMs).put((byte) (isRemoved.test(fate) ? 1 : 0)));
        return record.array();
    }

    static Map<Long, Fate> decode(byte[] bytes) {
        if (bytes.length > 0 && (bytes[0] & 0xFF) > VERSION) {
            throw new FabtallyException("Cannot read the console's list of missing nodes, which a newer fabtally wrote."
                    + " Run that version or a later one.");
        }
        if (bytes.length % ENTRY_BYTES != 1 || bytes[0] != VERSION) {
            throw new FabtallyException(
                    "The console's list of missing nodes is damaged. Run 'fabtally verify', and restore a backup.");
        }
        Map<Long, Fate> fates = new HashMap<>();
        for (ByteBuffer in = ByteBuffer.wrap(bytes, 1, bytes.length - 1); in.hasRemaining(); ) {
            fates.put(in.getLong(), new Fate(in.getLong(), in.get() != 0));
        }
        return fates;
    }
}
