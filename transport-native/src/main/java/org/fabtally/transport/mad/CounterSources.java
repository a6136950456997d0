package org.fabtally.transport.mad;

import org.agrona.DirectBuffer;
import org.fabtally.model.Counter;

/**
 * Where a port's counters are read from: each from the widest source it has. Both are sets of {@link Counter#bit()}s,
 * and an attribute whose set is empty is not asked for.
 */
public record CounterSources(long extended, long narrow) {
    private static final long NARROW = Counter.bitsWhere(counter -> counter.narrowWidthBits() > 0);

    // PortCountersExtended has three parts, which a node offers one by one.
    private static final long TRAFFIC = extendedFrom(64, 320);
    private static final long CASTS = extendedFrom(320, 576);
    private static final long ERRORS = extendedFrom(576, Integer.MAX_VALUE);

    private static final int HAS_EXTENDED = 1 << 9;
    private static final int HAS_EXTENDED_WITHOUT_CASTS = 1 << 10;

    private static final int MASK2_HAS_EXTENDED_ERRORS = 1 << 1;

    /** What every port has. */
    public static final CounterSources BASIC = of(0, 0);

    public static CounterSources fromClassPortInfo(DirectBuffer buffer, int at) {
        return of(Mad.u16(buffer, at + 2), Mad.u16(buffer, at + 6) >> 5);
    }

    static CounterSources of(int mask, int mask2) {
        long wide = 0;
        if ((mask & (HAS_EXTENDED | HAS_EXTENDED_WITHOUT_CASTS)) != 0) {
            wide = TRAFFIC
                    | ((mask & HAS_EXTENDED) != 0 ? CASTS : 0)
                    | ((mask2 & MASK2_HAS_EXTENDED_ERRORS) != 0 ? ERRORS : 0);
        }
        long announced =
                Counter.bitsWhere(counter -> counter.capabilityBit() < 0 || (mask >> counter.capabilityBit() & 1) != 0);
        return new CounterSources(announced & wide, announced & NARROW & ~wide);
    }

    private static long extendedFrom(int firstBit, int endBit) {
        return Counter.bitsWhere(
                counter -> counter.extendedOffsetBits() >= firstBit && counter.extendedOffsetBits() < endBit);
    }

    /** For a port that claims the extended attribute and then refuses it. */
    public CounterSources withoutExtended() {
        return new CounterSources(0, (extended | narrow) & NARROW);
    }
}
