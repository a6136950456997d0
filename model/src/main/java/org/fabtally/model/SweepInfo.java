package org.fabtally.model;

/**
 * One sweep's own figures. An imported sweep has zero for what its file does not tell.
 *
 * @param id rises with each sweep, across restarts too
 * @param timeMs the start; later than that of every earlier sweep, whatever the wall clock does
 * @param intervalMs the cadence in force
 * @param durationMicros from the first send until the sweep is in the journal
 */
public record SweepInfo(
        long id,
        long timeMs,
        long intervalMs,
        long durationMicros,
        int portsRead,
        int portsFailed,
        long madsSent,
        Latency latency) {

    /** How long the answered requests took. */
    public record Latency(int fastestMicros, int meanMicros, int p99Micros, int slowestMicros) {
        public static final Latency NONE = new Latency(0, 0, 0, 0);
    }

    public SweepInfo withDurationMicros(long micros) {
        return new SweepInfo(id, timeMs, intervalMs, micros, portsRead, portsFailed, madsSent, latency);
    }
}
