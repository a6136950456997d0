package org.fabtally.model.history;

import java.util.List;
import java.util.Map;
import org.fabtally.model.Event;
import org.fabtally.model.Sweep;
import org.fabtally.model.TopologyChange;
import org.jspecify.annotations.Nullable;

/**
 * What is stored as one: after a crash, all of it is there or none.
 *
 * @param changes applied before the sweep, and timed no later than it
 * @param sweep absent when only events are left to store
 * @param portNotes by port id, what the collector needs to carry on after a restart. Opaque to storage; each replaces
 *     the port's earlier note
 */
public record Recording(
        List<TopologyChange> changes, @Nullable Sweep sweep, List<Event> events, Map<Integer, byte[]> portNotes) {}
