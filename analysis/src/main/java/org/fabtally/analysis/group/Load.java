package org.fabtally.analysis.group;

/**
 * How a set of ports was loaded over time, all of them together at each step. NaN stands for no source.
 *
 * @param observedMs how much of the range has readings
 * @param busyMs for how long the utilization was above {@link #BUSY}; meaningless if the utilization is NaN
 * @param portPeak the highest utilization of any one port between two of its readings
 */
public record Load(Levels bytesPerSecond, Levels utilization, long observedMs, long busyMs, double portPeak) {
    public static final double BUSY = 0.8;

    /** Each step counts by its length. */
    public record Levels(double mean, double percentile95, double peak) {}
}
