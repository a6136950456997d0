package org.fabtally.agent.export;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.fabtally.model.Node;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.History;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;

/**
 * Each port's name and neighbour as time moves forward, kept in the form that a format writes. A change costs only the
 * ports that it touches.
 */
final class PortLabels<T> {
    /** Changes are fetched in slices, so that years of them are never in memory together. */
    private static final long SLICE_MS = 3_600_000;

    private final History history;
    private final Function<PortLabel, T> encoder;
    private final long endMs;
    private final Topology ids;
    private final Map<Long, String> names = new HashMap<>();
    private final @Nullable PortKey[] peers;
    private final List<@Nullable T> encoded;
    private List<TopologyChange> slice = List.of();
    private int nextChange;
    private long fetchedToMs;

    /** @param endMs no later than the newest stored sweep, so that no change before it is still to come */
    PortLabels(History history, long startMs, long endMs, Function<PortLabel, T> encoder) {
        this.history = history;
        this.encoder = encoder;
        this.endMs = endMs;
        Topology start = history.topologyAt(startMs);
        ids = history.topology();
        fetchedToMs = startMs;
        peers = new PortKey[ids.portCount()];
        encoded = new ArrayList<>(Collections.nCopies(ids.portCount(), null));
        start.nodes().forEach(this::rename);
        for (int id = 0; id < start.portCount(); id++) {
            peers[id] = start.port(id).peer();
        }
    }

    void advanceTo(long timeMs) {
        applySliceUpTo(timeMs);
        while (fetchedToMs < timeMs) {
            long toMs = Math.max(timeMs, Math.min(fetchedToMs + SLICE_MS, endMs));
            slice = history.topologyChanges(new TimeRange(fetchedToMs, toMs));
            nextChange = 0;
            fetchedToMs = toMs;
            applySliceUpTo(timeMs);
        }
    }

    T of(int portId) {
        T label = encoded.get(portId);
        if (label == null) {
            PortKey key = ids.port(portId).key();
            label = encoder.apply(new PortLabel(key, names.getOrDefault(key.guid(), ""), peers[portId]));
            encoded.set(portId, label);
        }
        return label;
    }

    private void applySliceUpTo(long timeMs) {
        while (nextChange < slice.size() && slice.get(nextChange).timeMs() <= timeMs) {
            TopologyChange change = slice.get(nextChange++);
            change.nodes().forEach(this::rename);
            change.ports().forEach(this::recable);
        }
    }

    private void rename(Node node) {
        if (!node.name().equals(names.put(node.guid(), node.name()))) {
            for (int id : ids.portIdsOf(node.guid())) {
                encoded.set(id, null);
            }
        }
    }

    private void recable(Port port) {
        int id = ids.idOf(port.key());
        if (id != Topology.NO_PORT) {
            peers[id] = port.peer();
            encoded.set(id, null);
        }
    }
}
