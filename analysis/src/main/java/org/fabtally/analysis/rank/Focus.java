package org.fabtally.analysis.rank;

import org.fabtally.analysis.image.PortStatus;
import org.fabtally.analysis.score.Measure;
import org.jspecify.annotations.Nullable;

/**
 * Which links a ranking lists, and in what order.
 *
 * @param status if present, only links with an end in that status
 * @param start how many links to pass over first
 */
public record Focus(
        Measure measure,
        boolean lowestFirst,
        Condition condition,
        @Nullable PortStatus status,
        int start,
        int count) {

    /** Otherwise a link on which the measure is zero is left out. */
    boolean keepsZeros() {
        return lowestFirst || filters();
    }

    boolean filters() {
        return status != null || !condition.equals(Condition.NONE);
    }
}
