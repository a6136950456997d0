package org.fabtally.agent.collect.tally;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.agent.collect.request.Counts;
import org.fabtally.model.Event;

/** Events on their way to the journal. A storm of one kind is cut short and counted, and crowds out no other kind. */
final class PendingEvents {
    static final int PER_KIND_MAX = 1000;

    private final Counts counts;
    private final List<Event> events = new ArrayList<>();
    private final Map<Event.Kind, Integer> offered = new EnumMap<>(Event.Kind.class);

    PendingEvents(Counts counts) {
        this.counts = counts;
    }

    boolean isEmpty() {
        return events.isEmpty();
    }

    void add(Event event) {
        if (offered.merge(event.kind(), 1, Integer::sum) <= PER_KIND_MAX) {
            events.add(event);
        }
    }

    /** Oldest first. */
    List<Event> take() {
        events.sort(Comparator.comparingLong(Event::timeMs));
        offered.forEach((kind, count) -> {
            if (count > PER_KIND_MAX) {
                counts.add(Count.EVENTS_DROPPED, count - PER_KIND_MAX);
                String text =
                        "%,d more events of the kind %s are not listed.".formatted(count - PER_KIND_MAX, kind.label());
                events.add(Event.general(events.get(events.size() - 1).timeMs(), Event.Kind.EVENTS_DROPPED, text));
            }
        });
        List<Event> taken = List.copyOf(events);
        events.clear();
        offered.clear();
        return taken;
    }
}
