package org.fabtally.agent.collect.tally;

import org.fabtally.model.Counter;
import org.fabtally.transport.mad.Wire;

/** Where one kind of fabric's narrow counters stop, and from where they are cleared. */
final class Ceilings {
    /** These fill in steps so coarse that three quarters would leave too little room. */
    private static final long FOUR_BIT_CLEAR_FROM_MAX = 10;

    /** The counters that are narrow, on some ports at least. */
    final long narrow;

    private final long[] ceilings = new long[Counter.COUNT];
    private final long[] clearFrom = new long[Counter.COUNT];

    /** @param clearPercent how full a counter is when it is cleared */
    Ceilings(Wire wire, int clearPercent) {
        long found = 0;
        for (Counter counter : Counter.ALL) {
            int bits = wire.narrowWidthBits(counter);
            found |= bits == 0 ? 0 : counter.bit();
            ceilings[counter.id()] = bits == 0 ? -1L : (1L << bits) - 1;
            long from = Math.max(1, (1L << bits) * clearPercent / 100);
            clearFrom[counter.id()] = bits == 4 ? Math.min(FOUR_BIT_CLEAR_FROM_MAX, from) : from;
        }
        narrow = found;
    }

    /** Unsigned. */
    long of(int counterId) {
        return ceilings[counterId];
    }

    /** For a narrow counter. */
    long clearFrom(int counterId) {
        return clearFrom[counterId];
    }
}
