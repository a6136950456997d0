package org.fabtally.analysis.group;

import java.util.Comparator;
import java.util.PriorityQueue;

/** The exact mean, 95th percentile and peak of a series, keeping only the highest twentieth of it. */
final class LevelMeter {
    private static final int TAIL_PARTS = 20;

    private record Sample(double value, long lengthMs) {}

    private final PriorityQueue<Sample> tail = new PriorityQueue<>(Comparator.comparingDouble(Sample::value));
    private final long longestMs;
    private long tailMs;
    private long totalMs;
    private double sum;
    private double peak = Double.NaN;

    /** @param longestMs no less than all the lengths together */
    LevelMeter(long longestMs) {
        this.longestMs = longestMs;
    }

    void add(double value, long lengthMs) {
        sum += value * lengthMs;
        totalMs += lengthMs;
        peak = value <= peak ? peak : value;
        tail.add(new Sample(value, lengthMs));
        tailMs += lengthMs;
        trimTo(longestMs);
    }

    /** The percentile is the lowest level that was exceeded for at most a twentieth of the time. */
    Load.Levels finish() {
        trimTo(totalMs);
        return new Load.Levels(sum / totalMs, tail.isEmpty() ? Double.NaN : tail.element().value, peak);
    }

    long totalMs() {
        return totalMs;
    }

    private void trimTo(long wholeMs) {
        while (tail.size() > 1 && (tailMs - tail.element().lengthMs) * TAIL_PARTS > wholeMs) {
            tailMs -= tail.remove().lengthMs;
        }
    }
}
