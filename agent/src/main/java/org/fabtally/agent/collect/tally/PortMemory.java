package org.fabtally.agent.collect.tally;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.agrona.collections.Int2ObjectHashMap;
import org.fabtally.agent.collect.clear.ClearOrder;
import org.fabtally.agent.collect.clear.ClearOutcome;
import org.fabtally.agent.collect.plan.Redirection;
import org.fabtally.model.ErrorRecord;

/** Every port's baselines, redirection and error records, and which of them have yet to be stored. Tally thread only. */
final class PortMemory {
    private final Map<Integer, Redirection> redirections = new HashMap<>();
    private final Int2ObjectHashMap<Map<ErrorRecord, Integer>> told = new Int2ObjectHashMap<>();
    private final BitSet unstored = new BitSet();
    private Baselines[] baselines = {};

    PortMemory(int portCount, Map<Integer, byte[]> notes) {
        grow(portCount);
        Map<ByteBuffer, PortNote> decoded = new HashMap<>();
        notes.forEach((portId, bytes) -> {
            PortNote note = decoded.computeIfAbsent(ByteBuffer.wrap(bytes), same -> PortNote.decode(bytes));
            baselines[portId] = note.baselines();
            if (!note.told().isEmpty()) {
                told.put(portId, new EnumMap<>(note.told()));
            }
            if (note.redirection() != null) {
                redirections.put(portId, note.redirection());
            }
        });
    }

    Map<Integer, Redirection> redirections() {
        return Map.copyOf(redirections);
    }

    void grow(int portCount) {
        int known = baselines.length;
        if (portCount > known) {
            baselines = Arrays.copyOf(baselines, portCount);
            Arrays.fill(baselines, known, portCount, Baselines.NONE);
        }
    }

    Baselines of(int portId) {
        return baselines[portId];
    }

    void set(int portId, Baselines newBaselines) {
        baselines[portId] = newBaselines;
        unstored.set(portId);
    }

    void redirect(int portId, Optional<Redirection> redirection) {
        redirection.ifPresentOrElse(to -> redirections.put(portId, to), () -> redirections.remove(portId));
        unstored.set(portId);
    }

    /** Whether any error record that the port holds has been an event. */
    boolean hasTold(int portId) {
        return told.containsKey(portId);
    }

    boolean hasTold(int portId, ErrorRecord record, String cause) {
        return Objects.equals(toldBy(portId).get(record), cause.hashCode());
    }

    void noteTold(int portId, ErrorRecord record, String cause) {
        told.computeIfAbsent(portId, (int same) -> new EnumMap<>(ErrorRecord.class))
                .put(record, cause.hashCode());
        unstored.set(portId);
    }

    /** Forgets all records but this set of them. */
    void keepTold(int portId, int records) {
        Map<ErrorRecord, Integer> causes = told.get(portId);
        if (causes != null && causes.keySet().removeIf(record -> (records & record.bit()) == 0)) {
            unstored.set(portId);
            if (causes.isEmpty()) {
                told.remove(portId);
            }
        }
    }

    private Map<ErrorRecord, Integer> toldBy(int portId) {
        return told.getOrDefault(portId, Map.of());
    }

    boolean hasUnstored() {
        return !unstored.isEmpty();
    }

    /**
     * The notes that have changed. A port that is about to be cleared is noted as if an unanswered Set had been sent,
     * which is all that an agent could know of it after a crash.
     */
    Map<Integer, byte[]> takeNotes(Iterable<ClearOrder> orders) {
        Map<Integer, byte[]> notes = new Int2ObjectHashMap<>();
        PortNote last = null;
        byte[] lastBytes = {};
        for (int portId = unstored.nextSetBit(0); portId >= 0; portId = unstored.nextSetBit(portId + 1)) {
            PortNote note = new PortNote(baselines[portId], redirections.get(portId), toldBy(portId));
            lastBytes = note.equals(last) ? lastBytes : note.encode();
            last = note;
            notes.put(portId, lastBytes);
        }
        unstored.clear();
        for (ClearOrder order : orders) {
            int portId = order.portId();
            if (order.counters() == 0) {
                continue;
            }
            ClearOutcome unknown = new ClearOutcome(order.counters(), 0, Baselines.NOTHING_CARRIED);
            notes.put(
                    portId,
                    new PortNote(baselines[portId].with(unknown), redirections.get(portId), toldBy(portId)).encode());
            unstored.set(portId);
        }
        return notes;
    }
}
