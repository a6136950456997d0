package org.fabtally.agent.collect.read;

import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.fabtally.model.SweepInfo.Latency;

/** How long one sweep's answered requests took. */
final class Latencies {
    private static final long MICROS_MAX = TimeUnit.MINUTES.toMicros(10);

    private final Histogram micros = new Histogram(MICROS_MAX, 2);
    private long fastest = Long.MAX_VALUE;
    private long slowest;
    private long sum;

    void add(long nanos) {
        long value = Math.min(nanos / 1000, MICROS_MAX);
        micros.recordValue(value);
        fastest = Math.min(fastest, value);
        slowest = Math.max(slowest, value);
        sum += value;
    }

    /** Sums up, and starts afresh. */
    Latency take() {
        long count = micros.getTotalCount();
        Latency latency = count == 0
                ? Latency.NONE
                : new Latency(
                        (int) fastest,
                        (int) (sum / count),
                        (int) Math.min(slowest, micros.getValueAtPercentile(99)),
                        (int) slowest);
        micros.reset();
        fastest = Long.MAX_VALUE;
        slowest = 0;
        sum = 0;
        return latency;
    }
}
