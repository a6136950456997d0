package org.fabtally.analysis.wait;

import java.util.Map;
import java.util.Set;

/**
 * A port's detail counters as the hardware held them.
 *
 * @param timeMs the start of the sweep that they were read after
 * @param values only those that were read
 * @param saturated those at their ceiling
 */
public record DetailReading(long timeMs, Map<Detail, Long> values, Set<Detail> saturated) {
    public DetailReading {
        values = PackedValues.of(values);
        saturated = Set.copyOf(saturated);
    }
}
