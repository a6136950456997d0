package org.fabtally.agent.collect.request;

import org.fabtally.model.Event;
import org.fabtally.model.PortKey;

/** Takes what happened, and gives it its time. */
public interface EventSink {
    void report(Event.Kind kind, long guid, int port, String text);

    default void report(Event.Kind kind, PortKey port, String text) {
        report(kind, port.guid(), port.number(), text);
    }

    default void report(Event.Kind kind, String text) {
        report(kind, 0, Event.NO_PORT, text);
    }
}
