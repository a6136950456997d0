package org.fabtally.agent.collect.clear;

import java.util.Arrays;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.read.Decoded;
import org.fabtally.model.Counter;
import org.fabtally.transport.mad.PerfMgt;

/** What of a port is to be cleared, and the reading that showed it. Masks are sets of counter bits. */
public final class ClearOrder {
    private final int portId;
    private final long counters;
    private final boolean rearms;
    private final long watched;
    private final long[] rawValues;

    /**
     * @param narrow every counter that the reading took from PortCounters
     */
    public ClearOrder(int portId, long counters, long narrow, DirectBuffer reading, int at) {
        this(portId, counters, false, narrow, rawValues(narrow, reading, at));
    }

    /**
     * @param watched every counter that the reading has
     */
    public ClearOrder(Decoded reading, long counters, long watched) {
        this(reading.portId, counters, reading.records != 0, watched, Arrays.copyOf(reading.values, Counter.COUNT));
    }

    private ClearOrder(int portId, long counters, boolean rearms, long watched, long[] rawValues) {
        this.portId = portId;
        this.counters = counters;
        this.rearms = rearms;
        this.watched = watched;
        this.rawValues = rawValues;
    }

    /** By counter id. */
    public static long[] rawValues(long narrow, DirectBuffer reading, int at) {
        long[] values = new long[Long.SIZE - Long.numberOfLeadingZeros(narrow)];
        Counter.in(narrow).forEach(counter -> values[counter.id()] = PerfMgt.narrow(reading, at, counter));
        return values;
    }

    public int portId() {
        return portId;
    }

    /** The narrow ones that are nearly full; there may be none. */
    public long counters() {
        return counters;
    }

    /** Whether the port's records of errors are to be emptied. */
    public boolean rearms() {
        return rearms;
    }

    public long watched() {
        return watched;
    }

    /** If so, someone else has cleared it, or someone else is answering. */
    public boolean hasAnyFallenIn(long[] later) {
        return Counter.in(watched).stream().anyMatch(c -> Long.compareUnsigned(later[c.id()], rawValues[c.id()]) < 0);
    }
}
