package org.fabtally.storage.recording;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Event;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.window.Entry;
import org.jspecify.annotations.Nullable;

/** The topology changes and notes that have been handed in, but not written yet. */
public final class Unstored {
    final List<TopologyChange> changes = new ArrayList<>();
    Map<Integer, byte[]> notes = new HashMap<>();
    Topology topology;
    long lastChangeMs;
    boolean forgetsNotes;

    public Unstored(Topology topology, long lastChangeMs) {
        this.topology = topology;
        this.lastChangeMs = lastChangeMs;
    }

    public void add(Recording recording) {
        for (TopologyChange change : recording.changes()) {
            // Port ids depend on the order of changes, so their times must not tell another.
            lastChangeMs = Math.max(lastChangeMs, change.timeMs());
            changes.add(new TopologyChange(lastChangeMs, change.nodes(), change.ports()));
        }
        topology = recording.changes().isEmpty() ? topology : topology.apply(recording.changes());
        notes.putAll(recording.portNotes());
    }

    public Topology topology() {
        return topology;
    }

    /** The entry that would store it. */
    public Entry entry(@Nullable SweepInfo sweep, List<Event> events) {
        return new Entry(sweep, List.copyOf(changes), events, forgetsNotes, notes);
    }

    boolean isEmpty() {
        return changes.isEmpty() && notes.isEmpty() && !forgetsNotes;
    }

    public void clear() {
        changes.clear();
        notes = new HashMap<>();
        forgetsNotes = false;
    }
}
