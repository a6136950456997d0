package org.fabtally.model.history;

/** From one time to another, in milliseconds since the epoch. Each method that takes one says which ends count. */
public record TimeRange(long fromMs, long toMs) {
    public TimeRange {
        if (fromMs > toMs) {
            throw new IllegalArgumentException("range runs backwards: " + fromMs + " to " + toMs);
        }
    }

    public long lengthMs() {
        return toMs - fromMs;
    }
}
