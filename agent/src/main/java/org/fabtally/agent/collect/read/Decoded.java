package org.fabtally.agent.collect.read;

import org.fabtally.model.Counter;
import org.fabtally.model.ErrorRecord;

/**
 * A reading that is put together from several replies, and so reaches the tally as numbers. Reused from one port to
 * the next.
 */
public final class Decoded {
    /**
     * No request gives rise to more bytes of readings: 18 sets of values, for 3 ports with 5 virtual lanes each, and a
     * header for each of up to 14 ports.
     */
    public static final int BYTES_PER_READ_MAX = 18 * Counter.COUNT * Long.BYTES + 14 * 32;

    /** The most such requests in flight, which is all that a umad device takes. */
    public static final int WINDOW_MAX = 256;

    /** By counter id, unsigned, with data in bytes. Those of the nth of {@link #vls} follow at n × {@link Counter#COUNT}. */
    public final long[] values;

    public final int vls;
    public int portId;

    /** Whether the errors came in a reply of their own, which nothing ties to the one that had the traffic. */
    public boolean errorsUnproven;

    /** A set of {@link ErrorRecord#bit()}s: those that the port holds, and will not replace until they are re-armed. */
    public int records;

    /** With room for these virtual lanes. */
    public Decoded(int vls) {
        this.vls = vls;
        values = new long[(1 + Integer.bitCount(vls)) * Counter.COUNT];
    }
}
