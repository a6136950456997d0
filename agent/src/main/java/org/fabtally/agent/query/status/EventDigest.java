package org.fabtally.agent.query.status;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.fabtally.agent.query.Request;
import org.fabtally.model.Event;
import org.fabtally.model.history.History;
import org.fabtally.model.history.TimeRange;

/** A range's events, cut down by {@code step} and then by {@code limit}. It holds no more than it gives. Read once. */
final class EventDigest {
    private static final int HIGHEST_LIMIT = 100_000;

    private record Counted(Event first, long count) {}

    private final History history;
    private final TimeRange range;
    private final Predicate<Event> wanted;
    private final long stepMs;
    private final long limit;
    private final Map<Event.Kind, Counted> inStep = new LinkedHashMap<>();
    private final Deque<Counted> newest = new ArrayDeque<>();
    private long step;
    private long leftOut;

    EventDigest(Request request, TimeRange range, Predicate<Event> wanted) {
        this.history = request.history();
        this.range = range;
        this.wanted = wanted;
        this.stepMs = request.parameters().get("step").isPresent() ? Math.max(1, request.stepMs()) : 0;
        this.limit = request.number("limit", 0, 1, HIGHEST_LIMIT);
    }

    boolean isInSteps() {
        return stepMs > 0;
    }

    /**
     * @param each takes an event, oldest first, and how many it stands for
     * @return how many events the limit left out
     */
    long read(ObjLongConsumer<Event> each) {
        history.events(range, event -> {
            if (wanted.test(event)) {
                add(event, each);
            }
        });
        endStep(each);
        newest.forEach(row -> each.accept(row.first(), row.count()));
        return leftOut;
    }

    private void add(Event event, ObjLongConsumer<Event> each) {
        if (!isInSteps() || event.timeMs() / stepMs != step) {
            endStep(each);
            step = isInSteps() ? event.timeMs() / stepMs : 0;
        }
        inStep.merge(event.kind(), new Counted(event, 1), (old, one) -> new Counted(old.first(), old.count() + 1));
    }

    private void endStep(ObjLongConsumer<Event> each) {
        for (Counted row : inStep.values()) {
            if (limit == 0) {
                each.accept(row.first(), row.count());
            } else {
                newest.addLast(row);
                leftOut += newest.size() > limit ? newest.removeFirst().count() : 0;
            }
        }
        inStep.clear();
    }
}
