package org.fabtally.agent.collect.tally;

import java.util.Arrays;
import org.fabtally.agent.collect.clear.ClearOutcome;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.VirtualLanes;
import org.jspecify.annotations.Nullable;

/**
 * How one port's totals relate to its hardware counters. The last hardware value is the total less what is carried,
 * so this changes only on a reset, a clear or a new source, and most ports share one instance. Immutable; masks are
 * sets of counter bits.
 */
final class Baselines {
    static final long[] NOTHING_CARRIED = new long[Counter.COUNT];
    static final Baselines[] NO_VLS = {};
    static final Baselines NONE = new Baselines(0, 0, 0, NOTHING_CARRIED, null);

    /** The counters whose last hardware value is known. */
    final long known;

    /** Those of them that came from the 64-bit attribute. */
    final long extended;

    final long saturated;

    /** By counter id, modulo 2^64. */
    final long[] carried;

    final @Nullable ClearOutcome unsettledClear;

    /** By virtual lane, or {@link #NO_VLS}. */
    final Baselines[] byVl;

    Baselines(long known, long extended, long saturated, long[] carried, @Nullable ClearOutcome unsettledClear) {
        this(known, extended, saturated, carried, unsettledClear, NO_VLS);
    }

    private Baselines(
            long known,
            long extended,
            long saturated,
            long[] carried,
            @Nullable ClearOutcome unsettledClear,
            Baselines[] byVl) {
        this.byVl = byVl;
        this.known = known;
        this.extended = extended;
        this.saturated = saturated;
        this.carried = carried;
        this.unsettledClear = unsettledClear;
    }

    Baselines with(ClearOutcome clear) {
        return new Baselines(known, extended, saturated, carried, clear, byVl);
    }

    Baselines with(Baselines[] newByVl) {
        return new Baselines(known, extended, saturated, carried, unsettledClear, newByVl);
    }

    Baselines ofVl(int vl) {
        return vl < byVl.length ? byVl[vl] : NONE;
    }

    /** A copy of {@link #byVl} that any lane can be put in. */
    Baselines[] copyOfVls() {
        Baselines[] copy = new Baselines[VirtualLanes.LIMIT];
        Arrays.setAll(copy, this::ofVl);
        return copy;
    }

    /**
     * How long an array by counter id must be for a port with these counters, and for any others that its fabric has.
     * Every port may have one, so they are no longer than that.
     */
    static int lengthFor(long counters) {
        return FabricKind.having(counters, false).idLimit();
    }

    boolean is(long otherKnown, long otherExtended, long otherSaturated, long[] otherCarried) {
        return known == otherKnown
                && extended == otherExtended
                && saturated == otherSaturated
                && unsettledClear == null
                && Arrays.equals(carried, otherCarried);
    }
}
