package org.fabtally.transport.mad;

import org.agrona.DirectBuffer;
import org.fabtally.model.Counter;

/**
 * Where a port's counters are read from: each from the widest source it has. Both are sets of {@link Counter#bit()}s,
 * and an attribute whose set is empty is not asked for.
 */
public record CounterSources(long extended, long narrow) {
    private static final long TRAFFIC = Counter.TRANSMIT_DATA_BYTES.bit()
            | Counter.RECEIVE_DATA_BYTES.bit()
            | Counter.TRANSMIT_PACKETS.bit()
            | Counter.RECEIVE_PACKETS.bit();
    private static final long EXTENDED_ONLY = Counter.bitsOf(
            Counter.FIRST_SET.stream().filter(c -> c.narrowWidthBits() == 0).toList());
    private static final long ERRORS = Counter.FIRST_SET_BITS
            & ~(TRAFFIC | EXTENDED_ONLY | Counter.TRANSMIT_WAIT.bit() | Counter.QP1_DROPPED.bit());

    private static final int HAS_EXTENDED = 1 << 9;
    private static final int HAS_EXTENDED_WITHOUT_CASTS = 1 << 10;
    private static final int HAS_WAIT = 1 << 12;
    private static final int HAS_QP1_DROPPED = 1 << 15;
    private static final int MASK2_HAS_EXTENDED_ERRORS = 1 << 1;

    /** What every port has. */
    public static final CounterSources BASIC = of(0, 0);

    public static CounterSources fromClassPortInfo(DirectBuffer buffer, int at) {
        return of(Mad.u16(buffer, at + 2), Mad.u16(buffer, at + 6) >> 5);
    }

    static CounterSources of(int mask, int mask2) {
        long rest = ERRORS
                | ((mask & HAS_WAIT) != 0 ? Counter.TRANSMIT_WAIT.bit() : 0)
                | ((mask & HAS_QP1_DROPPED) != 0 ? Counter.QP1_DROPPED.bit() : 0);
        if ((mask & (HAS_EXTENDED | HAS_EXTENDED_WITHOUT_CASTS)) == 0) {
            return new CounterSources(0, TRAFFIC | rest);
        }
        long traffic = (mask & HAS_EXTENDED) != 0 ? TRAFFIC | EXTENDED_ONLY : TRAFFIC;
        return (mask2 & MASK2_HAS_EXTENDED_ERRORS) != 0
                ? new CounterSources(traffic | rest, 0)
                : new CounterSources(traffic, rest);
    }

    /** For a port that claims the extended attribute and then refuses it. */
    public CounterSources withoutExtended() {
        return new CounterSources(0, (extended | narrow) & ~EXTENDED_ONLY);
    }
}
