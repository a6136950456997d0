package org.fabtally.agent.collect.sweep;

import org.agrona.DirectBuffer;
import org.fabtally.model.Counter;
import org.fabtally.transport.mad.PerfMgt;

/** Narrow counters that are nearly full, and the reading that showed it. Masks are sets of counter bits. */
public final class ClearOrder {
    private final int portId;
    private final long counters;
    private final long narrow;
    private final long[] rawValues;

    /**
     * @param narrow every counter that the reading took from PortCounters
     */
    public ClearOrder(int portId, long counters, long narrow, DirectBuffer reading, int at) {
        this.portId = portId;
        this.counters = counters;
        this.narrow = narrow;
        this.rawValues = rawValues(narrow, reading, at);
    }

    /** By counter id. */
    static long[] rawValues(long narrow, DirectBuffer reading, int at) {
        long[] values = new long[Counter.COUNT];
        Counter.in(narrow).forEach(counter -> values[counter.id()] = PerfMgt.narrow(reading, at, counter));
        return values;
    }

    public int portId() {
        return portId;
    }

    public long counters() {
        return counters;
    }

    /** If so, someone else has cleared it, or someone else is answering. */
    boolean hasAnyFallenIn(DirectBuffer later, int at) {
        return Counter.in(narrow).stream().anyMatch(c -> PerfMgt.narrow(later, at, c) < rawValues[c.id()]);
    }
}
