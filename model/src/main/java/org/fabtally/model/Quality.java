package org.fabtally.model;

import java.util.StringJoiner;

/**
 * What qualifies a reading. Each long is a set of {@link Counter#bit()}s.
 *
 * @param saturated at the hardware's ceiling, so the increase is a lower bound
 * @param reset fell without our doing, so the new value is taken as the increase
 * @param cleared cleared by fabtally since the reading before
 * @param tooFast rose faster than the link can carry
 * @param gap the port missed at least one reading before this one
 */
public record Quality(long saturated, long reset, long cleared, long tooFast, boolean gap) {
    public static final Quality CLEAN = new Quality(0, 0, 0, 0, false);
    public static final Quality GAP = new Quality(0, 0, 0, 0, true);

    public boolean isClean() {
        return !gap && flaggedCounters() == 0;
    }

    public long flaggedCounters() {
        return saturated | reset | cleared | tooFast;
    }

    public Quality union(Quality other) {
        if (other.isClean() || other.equals(this)) {
            return this;
        }
        return new Quality(
                saturated | other.saturated,
                reset | other.reset,
                cleared | other.cleared,
                tooFast | other.tooFast,
                gap || other.gap);
    }

    /** What of this concerns the given counters. */
    public Quality about(long counterBits) {
        if ((flaggedCounters() & ~counterBits) == 0) {
            return this;
        }
        return new Quality(
                saturated & counterBits, reset & counterBits, cleared & counterBits, tooFast & counterBits, gap);
    }

    /** The words that machine output carries, such as {@code saturated:receive_errors gap}; empty when clean. */
    public String words() {
        if (isClean()) {
            return "";
        }
        StringJoiner words = new StringJoiner(" ");
        Counter.in(saturated).forEach(counter -> words.add("saturated:" + counter.label()));
        Counter.in(reset).forEach(counter -> words.add("reset:" + counter.label()));
        Counter.in(cleared).forEach(counter -> words.add("cleared:" + counter.label()));
        Counter.in(tooFast).forEach(counter -> words.add("too_fast:" + counter.label()));
        if (gap) {
            words.add("gap");
        }
        return words.toString();
    }
}
