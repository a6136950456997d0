package org.fabtally.agent.collect.tally;

import java.util.Arrays;
import org.fabtally.agent.collect.sweep.ClearOutcome;
import org.fabtally.model.Counter;
import org.jspecify.annotations.Nullable;

/**
 * How one port's totals relate to its hardware counters. The last hardware value is the total less what is carried,
 * so this changes only on a reset, a clear or a new source, and most ports share one instance. Immutable; masks are
 * sets of counter bits.
 */
final class Baselines {
    static final long[] NOTHING_CARRIED = new long[Counter.COUNT];
    static final Baselines NONE = new Baselines(0, 0, 0, NOTHING_CARRIED, null);

    /** The counters whose last hardware value is known. */
    final long known;

    /** Those of them that came from the 64-bit attribute. */
    final long extended;

    final long saturated;

    /** By counter id, modulo 2^64. */
    final long[] carried;

    final @Nullable ClearOutcome unsettledClear;

    Baselines(long known, long extended, long saturated, long[] carried, @Nullable ClearOutcome unsettledClear) {
        this.known = known;
        this.extended = extended;
        this.saturated = saturated;
        this.carried = carried;
        this.unsettledClear = unsettledClear;
    }

    Baselines with(ClearOutcome clear) {
        return new Baselines(known, extended, saturated, carried, clear);
    }

    boolean is(long otherKnown, long otherExtended, long otherSaturated, long[] otherCarried) {
        return known == otherKnown
                && extended == otherExtended
                && saturated == otherSaturated
                && unsettledClear == null
                && Arrays.equals(carried, otherCarried);
    }
}
