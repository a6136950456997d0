package org.fabtally.agent.query;

import java.math.BigDecimal;
import java.math.MathContext;
import org.fabtally.agent.export.Values;
import org.fabtally.agent.output.Units;
import org.fabtally.model.Counter;
import org.fabtally.model.history.Readings;
import org.jspecify.annotations.Nullable;

/** Increases over time, for output. */
public final class Rates {
    private Rates() {}

    /** Absent for a counter that the port lacks, and for the increase of a baseline. A gauge gives its level. */
    public static @Nullable Number valueOf(Values values, Readings row, Counter counter) {
        if (counter.isGauge() && row.has(counter)) {
            return row.total(counter);
        }
        if (!row.has(counter) || (values != Values.TOTAL && !row.hasIncrease(counter))) {
            return null;
        }
        return switch (values) {
            case TOTAL -> Units.unsigned(row.total(counter));
            case DELTA -> Units.unsigned(row.increase(counter));
            case RATE -> perSecond(row.increase(counter), row.elapsedMs());
        };
    }

    /** Absent when no time passed. */
    public static @Nullable Double perSecond(long unsignedIncrease, long elapsedMs) {
        return elapsedMs <= 0 ? null : rounded(Units.unsigned(unsignedIncrease).doubleValue() * 1000 / elapsedMs);
    }

    /** Drops the noise of binary fractions, yet never turns a small rate into zero. */
    public static double rounded(double value) {
        return value >= 1000
                ? Math.rint(value * 1000) / 1000
                : BigDecimal.valueOf(value).round(new MathContext(6)).doubleValue();
    }
}
