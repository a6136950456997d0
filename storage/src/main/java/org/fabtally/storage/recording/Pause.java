package org.fabtally.storage.recording;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.model.Event;
import org.fabtally.storage.query.Contents.Present;
import org.fabtally.storage.query.Holdings;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Why recording is paused, if it is, and the events that wait for it to resume. One thread writes; any may ask why. */
final class Pause {
    private static final Logger LOG = LoggerFactory.getLogger(Pause.class);
    private static final int WAITING_EVENTS_MAX = 10_000;

    private final Holdings holdings;
    private long eventsDropped;
    private volatile @Nullable String reason;

    Pause(Holdings holdings) {
        this.holdings = holdings;
    }

    @Nullable
    String reason() {
        return reason;
    }

    boolean lasts() {
        return reason != null;
    }

    void begin(String because) {
        if (reason == null) {
            holdings.announce(
                    Event.Kind.RECORDING_PAUSED,
                    "Recording is paused. " + because
                            + " Live values are still served, and recording resumes by itself.");
        }
        reason = because;
    }

    /** Shows a state that is not stored, and keeps its events as far as there is room. */
    void hold(Present present, List<Event> events) {
        int room =
                Math.max(0, WAITING_EVENTS_MAX - holdings.contents().waiting().size());
        List<Event> kept = events.subList(0, Math.min(room, events.size()));
        eventsDropped += events.size() - kept.size();
        holdings.update(contents -> {
            List<Event> waiting = new ArrayList<>(contents.waiting());
            waiting.addAll(kept);
            return contents.withPresent(present).withWaiting(waiting);
        });
    }

    /** To be stored with the sweep that ends it. */
    List<Event> closingEvents(long timeMs) {
        Event resumed = Event.general(timeMs, Event.Kind.RECORDING_RESUMED, "Recording has resumed.");
        String dropped = eventsDropped + " events were dropped while recording was paused.";
        return eventsDropped == 0
                ? List.of(resumed)
                : List.of(resumed, Event.general(timeMs, Event.Kind.EVENTS_DROPPED, dropped));
    }

    void end() {
        if (reason != null) {
            forget();
            LOG.warn("Recording has resumed.");
        }
    }

    /** For an agent that has stopped recording. */
    void forget() {
        reason = null;
        eventsDropped = 0;
    }
}
