package org.fabtally.analysis.check;

/**
 * When a fault showed.
 *
 * @param orEarlier whether it was already there at {@code sinceMs}, the furthest back that is known
 * @param untilMs when it last showed, or {@link #ONGOING}
 */
public record Period(long sinceMs, boolean orEarlier, long untilMs) {
    public static final long ONGOING = Long.MAX_VALUE;

    static Period since(long sinceMs, boolean orEarlier) {
        return new Period(sinceMs, orEarlier, ONGOING);
    }

    public boolean isOngoing() {
        return untilMs == ONGOING;
    }

    Period until(long endMs) {
        return new Period(sinceMs, orEarlier, endMs);
    }
}
