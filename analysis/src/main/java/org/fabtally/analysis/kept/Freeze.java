package org.fabtally.analysis.kept;

import org.fabtally.model.history.TimeRange;

/**
 * One holder's claim on a frozen image.
 *
 * @param number never used again in its directory
 * @param sweepId zero when the image is a longer range
 * @param leaseMs {@link #FOR_EVER}, or how long it lasts after {@code usedMs}
 */
public record Freeze(
        long number, long sweepId, TimeRange range, long frozenMs, long usedMs, long leaseMs, String note) {
    public static final long FOR_EVER = 0;

    /** As users write it: {@code f7}. */
    public String id() {
        return "f" + number;
    }

    public long expiresMs() {
        return leaseMs == FOR_EVER ? Long.MAX_VALUE : usedMs + leaseMs;
    }

    Freeze renewed(long nowMs, long newLeaseMs) {
        return new Freeze(number, sweepId, range, frozenMs, nowMs, newLeaseMs, note);
    }

    String copyName() {
        return sweepId + "-" + range.fromMs() + "-" + range.toMs();
    }
}
