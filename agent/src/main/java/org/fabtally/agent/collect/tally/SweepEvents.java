package org.fabtally.agent.collect.tally;

import java.util.List;
import java.util.stream.Collectors;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.PortKey;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.Topology;

/** Tells, as events, of the counters that fell, filled or were cleared in one sweep, and of the gauges that moved. */
record SweepEvents(Topology topology, List<SweepBlock> lastBlocks, Sweep sweep, PendingEvents events) {
    private static final long EXCELLENT = 5;

    /** Clearing these is routine, and the reading's flag says enough. */
    private static final long CLEARED_QUIETLY = ~Counter.bitsOf(Counter.Unit.ERRORS);

    /** @param saturatedBefore the counters that were full in the reading before */
    void reportFlags(int portId, long saturatedBefore) {
        Quality quality = sweep.quality(portId);
        long newlySaturated = quality.saturated() & ~saturatedBefore & ~(quality.cleared() & CLEARED_QUIETLY);
        report(
                portId,
                Event.Kind.COUNTER_RESET,
                topology.fabric().isUnexpectedClear(quality) ? quality.reset() : 0,
                "%s fell on %s: a restart, or a clear by someone else.");
        report(
                portId,
                Event.Kind.COUNTER_SATURATED,
                newlySaturated,
                "%s filled up on %s, so the increase is only a lower bound.");
        report(portId, Event.Kind.COUNTER_CLEARED, quality.cleared() & ~CLEARED_QUIETLY, "Cleared %s on %s.");
    }

    void reportGauges(int portId) {
        long before = lastLevel(portId, Counter.LINK_QUALITY);
        long now = sweep.total(portId, Counter.LINK_QUALITY);
        // An excellent link that goes down or comes up has its own event, and this one would bury the real falls.
        if (Math.min(before, now) != 0 || Math.max(before, now) != EXCELLENT) {
            reportGauge(
                    portId,
                    Counter.LINK_QUALITY,
                    Event.Kind.LINK_QUALITY_CHANGED,
                    "Link quality on %s went from %d to %d, of 5.");
        }
        reportGauge(portId, Counter.LANES_DOWN, Event.Kind.LANES_DOWN_CHANGED, "Lanes down on %s went from %d to %d.");
    }

    private long lastLevel(int portId, Counter gauge) {
        return lastBlocks.get(portId / SweepBlock.PORTS).total(gauge.id(), portId % SweepBlock.PORTS);
    }

    private void reportGauge(int portId, Counter gauge, Event.Kind kind, String format) {
        long before = lastLevel(portId, gauge);
        long now = sweep.total(portId, gauge);
        if (now != before) {

            add(portId, kind, format.formatted(labelOf(portId), before, now));
        }
    }

    private void report(int portId, Event.Kind kind, long counters, String format) {
        if (counters != 0) {

            List<Counter> listed = Counter.in(counters);
            String names = listed.size() > 3
                    ? listed.size() + " counters"
                    : listed.stream().map(Counter::label).collect(Collectors.joining(", "));
            add(portId, kind, format.formatted(names, labelOf(portId)));
        }
    }

    private String labelOf(int portId) {
        return topology.labelOf(topology.port(portId).key());
    }

    private void add(int portId, Event.Kind kind, String text) {
        PortKey key = topology.port(portId).key();
        events.add(new Event(sweep.info().timeMs(), kind, key.guid(), key.number(), text));
    }
}
