package org.fabtally.storage.journal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.fabtally.model.Topology;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Position;

/**
 * What a segment holds up to some commit. Immutable.
 *
 * @param startMs the last sweep before it
 * @param rows for each sweep, where the record of each block lies
 * @param topology as the last entry leaves it
 * @param sealed whether nothing more will be added
 */
public record Logged(
        Segment segment,
        long startMs,
        List<Entry> entries,
        List<long[]> rows,
        Position end,
        long bytes,
        Topology topology,
        boolean sealed) {

    static Logged empty(Segment segment, long startMs, Position start, Topology topology) {
        return new Logged(segment, startMs, List.of(), List.of(), start, 0, topology, false);
    }

    Logged plus(Entry entry, long[] blocks, int term, long nextSequence, long length, Topology after) {
        return new Logged(
                segment,
                startMs,
                plus(entries, entry),
                entry.sweep() == null ? rows : plus(rows, blocks),
                new Position(segment.number(), term, nextSequence),
                length,
                after,
                false);
    }

    private static <T> List<T> plus(List<T> list, T element) {
        List<T> longer = new ArrayList<>(list.size() + 1);
        longer.addAll(list);
        longer.add(element);
        return longer;
    }

    public Logged seal() {
        return new Logged(segment, startMs, entries, rows, end, bytes, topology, true);
    }

    /** The first sweep is left out because it holds the base. */
    public long bytesAfterFirstSweep() {
        return rows.stream()
                .skip(1)
                .flatMapToLong(Arrays::stream)
                .map(Frame::lengthOf)
                .sum();
    }

    /** Of the last sweep in or before it. */
    public long lastMs() {
        for (int i = entries.size() - 1; i >= 0; i--) {
            var sweep = entries.get(i).sweep();
            if (sweep != null) {
                return sweep.timeMs();
            }
        }
        return startMs;
    }
}
