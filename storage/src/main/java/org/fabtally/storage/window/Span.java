package org.fabtally.storage.window;

import org.fabtally.model.history.Tier;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.codec.DamageException;

/**
 * Where a window lies. Windows follow each other without a hole: each starts at the last sweep of the one before.
 *
 * @param tier whose retention keeps it. Sweeps that are a minute or an hour apart go straight to that tier
 * @param summed whether its rows are minutes or hours summed from a finer tier, and not single sweeps
 * @param startMs the time of its base row; zero in a history's first window
 * @param firstMs the first sweep that it covers
 * @param lastMs the last sweep that it covers, which also names it
 */
public record Span(Tier tier, boolean summed, long startMs, long firstMs, long lastMs, int groups, long bytes) {
    public Span {
        if (startMs < 0 || startMs > firstMs || firstMs > lastMs) {
            throw new DamageException("a window's times are out of order");
        }
    }

    public long resolutionMs() {
        return summed ? tier.resolutionMs() : 0;
    }

    /** From the sweep before it to its first. */
    public TimeRange gapBefore() {
        return new TimeRange(startMs, firstMs);
    }

    /** The end of the step that holds a time. Steps run from after one multiple up to the next. */
    public static long stepEnd(long timeMs, long stepMs) {
        return stepMs == 0 ? timeMs : timeMs + Math.floorMod(-timeMs, stepMs);
    }

    public Span storedIn(Tier home, long storedBytes) {
        return new Span(home, summed, startMs, firstMs, lastMs, groups, storedBytes);
    }
}
