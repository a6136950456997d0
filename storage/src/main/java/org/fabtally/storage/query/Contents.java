package org.fabtally.storage.query;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.fabtally.model.Event;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.archive.Checkpoint;
import org.fabtally.storage.archive.Index;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Position;
import org.fabtally.storage.window.Span;
import org.jspecify.annotations.Nullable;

/**
 * All that a store holds at one moment. Immutable, so a query needs no lock.
 *
 * @param journal the segments after the checkpoint, oldest first
 * @param waiting events that are not in the journal yet
 */
public record Contents(Checkpoint checkpoint, Index index, List<Logged> journal, Present present, List<Event> waiting) {
    /**
     * The newest state, which is known without reading anything.
     *
     * @param unstoredChanges those that the topology includes but the journal does not
     * @param latest the last stored sweep, if it is in memory
     * @param unstored a later sweep that is only served live
     */
    public record Present(
            Topology topology,
            long lastChangeMs,
            List<TopologyChange> unstoredChanges,
            @Nullable Latest latest,
            @Nullable Sweep unstored) {

        public Present withLatest(Latest stored) {
            return new Present(topology, lastChangeMs, unstoredChanges, stored, unstored);
        }
    }

    /** @param qualities by group, the flags of each port's last reading, which the sweep lacks for a silent port */
    public record Latest(Sweep sweep, List<Quality[]> qualities) {}

    /** Zero before the first sweep. */
    public long lastSweepMs() {
        return journal.isEmpty()
                ? checkpoint.lastSweepMs()
                : journal.get(journal.size() - 1).lastMs();
    }

    /** Zero before the first sweep. */
    public long lastSweepId() {
        for (int segment = journal.size() - 1; segment >= 0; segment--) {
            List<Entry> entries = journal.get(segment).entries();
            for (int at = entries.size() - 1; at >= 0; at--) {
                SweepInfo sweep = entries.get(at).sweep();
                if (sweep != null) {
                    return sweep.id();
                }
            }
        }
        SweepInfo archived = checkpoint.lastSweep();
        return archived == null ? 0 : archived.id();
    }

    /** Where the next record goes. */
    public Position end() {
        return journal.isEmpty()
                ? checkpoint.journal()
                : journal.get(journal.size() - 1).end();
    }

    /** The times without sweeps that lie before a window and are longer than so much, newest first. */
    public List<TimeRange> gapsOver(long lengthMs) {
        Stream<TimeRange> journalled = journal.stream()
                .flatMap(logged -> Entry.sweepsOf(logged.entries()).stream()
                        .limit(1)
                        .map(first -> new TimeRange(logged.startMs(), first.timeMs())));
        return Stream.concat(index.all().stream().map(Span::gapBefore), journalled)
                .filter(gap -> gap.lengthMs() > lengthMs)
                .distinct()
                .sorted(Comparator.comparingLong(TimeRange::toMs).reversed())
                .toList();
    }

    public int sealedCount() {
        return (int) journal.stream().filter(Logged::sealed).count();
    }

    public Contents withIndex(Index changed) {
        return new Contents(checkpoint, changed, journal, present, waiting);
    }

    public Contents withCheckpoint(Checkpoint changed) {
        return new Contents(changed, index, journal, present, waiting);
    }

    public Contents withPresent(Present changed) {
        return new Contents(checkpoint, index, journal, changed, waiting);
    }

    public Contents withWaiting(List<Event> changed) {
        return new Contents(checkpoint, index, journal, present, List.copyOf(changed));
    }

    /** Replaces what was known of the same segment, or adds a new one. */
    public Contents withLogged(Logged logged) {
        List<Logged> changed = new ArrayList<>(journal);
        changed.removeIf(known -> known.segment() == logged.segment());
        changed.add(logged);
        return new Contents(checkpoint, index, changed, present, waiting);
    }

    public Contents withoutOldestSegment() {
        return new Contents(checkpoint, index, List.copyOf(journal.subList(1, journal.size())), present, waiting);
    }
}
