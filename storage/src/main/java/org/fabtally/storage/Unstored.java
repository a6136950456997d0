package org.fabtally.storage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.Recording;

/** The topology changes and notes that have been handed in, but not written yet. */
final class Unstored {
    final List<TopologyChange> changes = new ArrayList<>();
    Map<Integer, byte[]> notes = new HashMap<>();
    Topology topology;
    long lastChangeMs;
    boolean forgetsNotes;

    Unstored(Topology topology, long lastChangeMs) {
        this.topology = topology;
        this.lastChangeMs = lastChangeMs;
    }

    void add(Recording recording) {
        for (TopologyChange change : recording.changes()) {
            // Port ids depend on the order of changes, so their times must not tell another.
            lastChangeMs = Math.max(lastChangeMs, change.timeMs());
            changes.add(new TopologyChange(lastChangeMs, change.nodes(), change.ports()));
        }
        topology = recording.changes().isEmpty() ? topology : topology.apply(recording.changes());
        notes.putAll(recording.portNotes());
    }

    boolean isEmpty() {
        return changes.isEmpty() && notes.isEmpty() && !forgetsNotes;
    }

    void clear() {
        changes.clear();
        notes = new HashMap<>();
        forgetsNotes = false;
    }
}
