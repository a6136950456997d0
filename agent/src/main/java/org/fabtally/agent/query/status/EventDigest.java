package org.fabtally.agent.query.status;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.fabtally.model.Event;
import org.fabtally.model.history.TimeRange;

/**
 * A range's events, cut down by a step and then by a limit. It holds no more than it gives.
 *
 * @param stored gives the events of a range, oldest first
 * @param stepMs zero for every event
 * @param limit zero for none
 */
record EventDigest(
        BiConsumer<TimeRange, Consumer<Event>> stored,
        TimeRange range,
        Predicate<Event> wanted,
        long stepMs,
        int limit) {
    static final int HIGHEST_LIMIT = 100_000;

    private static final long FIRST_SLICE_MS = 60_000;
    private static final int SLICE_GROWTH = 2;

    /** An event, and how many of its kind it stands for. */
    record Row(Event first, long count) {}

    /** Gives the rows oldest first, and returns whether the limit left earlier ones out. */
    boolean read(Consumer<Row> each) {
        if (limit == 0) {
            rowsIn(range, each);
            return false;
        }
        // Ever longer slices from the end, so that the cost follows the limit rather than the range.
        Deque<Row> newest = new ArrayDeque<>();
        long toMs = range.toMs();
        for (long sliceMs = FIRST_SLICE_MS; toMs >= range.fromMs() && newest.size() <= limit; sliceMs *= SLICE_GROWTH) {
            long fromMs = Math.max(range.fromMs(), startOfStep(toMs - sliceMs));
            lastRowsIn(new TimeRange(fromMs, toMs), limit + 1 - newest.size())
                    .descendingIterator()
                    .forEachRemaining(newest::addFirst);
            toMs = fromMs - 1;
        }
        boolean cut = newest.size() > limit;
        newest.stream().skip(cut ? 1 : 0).forEach(each);
        return cut;
    }

    private Deque<Row> lastRowsIn(TimeRange slice, int most) {
        Deque<Row> last = new ArrayDeque<>();
        rowsIn(slice, row -> {
            last.addLast(row);
            if (last.size() > most) {
                last.removeFirst();
            }
        });
        return last;
    }

    private void rowsIn(TimeRange slice, Consumer<Row> each) {
        Map<Event.Kind, Row> inStep = new LinkedHashMap<>();
        stored.accept(slice, event -> {
            if (!wanted.test(event)) {
                return;
            }
            if (!inStep.isEmpty()
                    && !shareAStep(inStep.values().iterator().next().first(), event)) {
                inStep.values().forEach(each);
                inStep.clear();
            }
            inStep.merge(event.kind(), new Row(event, 1), (old, one) -> new Row(old.first(), old.count() + 1));
        });
        inStep.values().forEach(each);
    }

    private boolean shareAStep(Event one, Event other) {
        return stepMs > 0 && startOfStep(one.timeMs()) == startOfStep(other.timeMs());
    }

    private long startOfStep(long timeMs) {
        return stepMs == 0 ? timeMs : timeMs - Math.floorMod(timeMs, stepMs);
    }
}
