package org.fabtally.storage.window;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Event;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.TopologyChange;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;
import org.jspecify.annotations.Nullable;

/**
 * A recording without its readings.
 *
 * @param forgetsNotes whether all earlier notes are void
 */
public record Entry(
        @Nullable SweepInfo sweep,
        List<TopologyChange> changes,
        List<Event> events,
        boolean forgetsNotes,
        Map<Integer, byte[]> notes) {

    public static List<SweepInfo> sweepsOf(List<Entry> entries) {
        List<SweepInfo> sweeps = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.sweep != null) {
                sweeps.add(entry.sweep);
            }
        }
        return sweeps;
    }

    public boolean hasDetails() {
        return forgetsNotes || !changes.isEmpty() || !events.isEmpty() || !notes.isEmpty();
    }

    public Entry withSweep(@Nullable SweepInfo info) {
        return new Entry(info, changes, events, forgetsNotes, notes);
    }

    /** All but the sweep, which is settled last. */
    public void writeDetails(BitWriter out) {
        out.varint(changes.size());
        changes.forEach(change -> TopologyCodec.write(change, out));
        out.varint(events.size());
        events.forEach(event -> RecordCodec.writeEvent(event, out));
        out.varint(forgetsNotes ? 1 : 0);
        out.varint(notes.size());
        notes.forEach((portId, note) -> {
            out.varint(portId);
            out.blob(note);
        });
    }

    public static Entry read(@Nullable SweepInfo sweep, byte[] details) {
        if (details.length == 0) {
            return new Entry(sweep, List.of(), List.of(), false, Map.of());
        }
        BitReader in = new BitReader(details);
        List<TopologyChange> changes = RecordCodec.readList(in, TopologyCodec::read);
        List<Event> events = RecordCodec.readList(in, RecordCodec::readEvent);
        boolean forgetsNotes = in.varint() != 0;
        Map<Integer, byte[]> notes = new HashMap<>();
        for (long left = in.varint(); left > 0; left--) {
            notes.put(in.smallVarint(), in.blob());
        }
        return new Entry(sweep, changes, events, forgetsNotes, notes);
    }
}
