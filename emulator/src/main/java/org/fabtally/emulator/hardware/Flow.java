package org.fabtally.emulator.hardware;

import org.fabtally.model.Counter;

/** One direction of a port's traffic, as a function of time: a steady part plus a part that follows the pattern. */
public final class Flow {
    static final int SENT = 0;
    static final int RECEIVED = 1;

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final int STEADY_PACKET_WORDS = 1000;

    /** Management traffic, which even an idle link carries. */
    private static final int IDLE_PACKETS_PER_SECOND = 2;

    private static final int IDLE_WORDS_PER_SECOND = 144;

    // In the counter table, each received counter follows its sent one.
    private static final int DATA = Counter.TRANSMIT_DATA_BYTES.id();
    private static final int PACKETS = Counter.TRANSMIT_PACKETS.id();
    private static final int UNICAST = Counter.UNICAST_TRANSMIT_PACKETS.id();
    private static final int MULTICAST = Counter.MULTICAST_TRANSMIT_PACKETS.id();
    private static final int WAIT = Counter.TRANSMIT_WAIT.id();

    /**
     * What a sender offers its link.
     *
     * @param steadyShare of the link, always used
     * @param patternShare of the link, used at the pattern's full load
     * @param bytesPerSecond if not negative, exactly this and nothing else
     */
    public record Demand(double steadyShare, double patternShare, double bytesPerSecond) {
        static final Demand BUSY = new Demand(0, 1, -1);
        static final Demand IDLE = new Demand(0, 0, -1);
        static final Demand NONE = new Demand(0, 0, 0);
    }

    private boolean patterned;
    private float patternWordsPerSecond;
    private float waitScale;
    private double steadyWordsPerSecond;
    private long patternOffsetNanos;
    private long sinceNanos;
    private long wordsBase;
    private long unicastBase;
    private long multicastBase;
    private long waitBase;

    /** Writes this direction's counts by counter id, data in words of 4 bytes shifted right by so much. Only the sender waits. */
    void count(long nowNanos, int direction, int wordShift, long[] counts) {
        long words = wordsBase;
        long unicast = unicastBase;
        long multicast = multicastBase;
        long wait = waitBase;
        if (steadyWordsPerSecond > 0) {
            long steady = (long) (steadyWordsPerSecond * (nowNanos - sinceNanos) / NANOS_PER_SECOND);
            words += steady;
            unicast += steady / STEADY_PACKET_WORDS;
        }
        if (patterned) {
            long nanos = nowNanos + patternOffsetNanos;
            long second = nanos / NANOS_PER_SECOND;
            double fraction = (nanos - second * NANOS_PER_SECOND) * 1e-9;
            words += TrafficPattern.count(TrafficPattern.WORDS, patternWordsPerSecond, second, fraction)
                    + second * IDLE_WORDS_PER_SECOND
                    + (long) (fraction * IDLE_WORDS_PER_SECOND);
            unicast += TrafficPattern.count(TrafficPattern.UNICAST, patternWordsPerSecond, second, fraction)
                    + second * IDLE_PACKETS_PER_SECOND
                    + (long) (fraction * IDLE_PACKETS_PER_SECOND);
            multicast += TrafficPattern.count(TrafficPattern.MULTICAST, 1, second, fraction);
            if (direction == SENT) {
                wait += TrafficPattern.count(TrafficPattern.WAIT, waitScale, second, fraction);
            }
        }
        counts[DATA + direction] = words >>> wordShift;
        counts[PACKETS + direction] = unicast + multicast;
        counts[UNICAST + direction] = unicast;
        counts[MULTICAST + direction] = multicast;
        if (direction == SENT) {
            counts[WAIT] = wait;
        }
    }

    /** For {@link LookAhead}: reads both ends of this object. */
    public long touch() {
        return waitBase + (patterned ? 1 : 0);
    }

    /** For {@link LookAhead}: reads this second's part of the pattern. */
    public long touchPattern(long nowNanos) {
        return TrafficPattern.touch((nowNanos + patternOffsetNanos) / NANOS_PER_SECOND);
    }

    /** Carries on from the present counts. Two flows that are given the same arguments count the same from now on. */
    void change(long nowNanos, Demand demand, long seed, double linkBytesPerSecond, int bytesPerTick, long[] scratch) {
        count(nowNanos, SENT, 0, scratch);
        long words = scratch[DATA];
        long unicast = scratch[UNICAST];
        long multicast = scratch[MULTICAST];
        long wait = scratch[WAIT];

        double linkWordsPerSecond = linkBytesPerSecond / Integer.BYTES;
        double ownScale = 0.7 + 0.3 * (seed & 0xFFFF) / 0x10000;
        patterned = demand.bytesPerSecond() < 0;
        patternWordsPerSecond = (float) (demand.patternShare() * ownScale * linkWordsPerSecond);
        waitScale = patternWordsPerSecond * 8 / bytesPerTick;
        steadyWordsPerSecond = patterned
                ? demand.steadyShare() * TrafficPattern.PEAK * linkWordsPerSecond
                : Math.min(demand.bytesPerSecond() / Integer.BYTES, linkWordsPerSecond);
        patternOffsetNanos = (seed >>> 16) % (TrafficPattern.SECONDS * NANOS_PER_SECOND);
        sinceNanos = nowNanos;

        count(nowNanos, SENT, 0, scratch);
        wordsBase += words - scratch[DATA];
        unicastBase += unicast - scratch[UNICAST];
        multicastBase += multicast - scratch[MULTICAST];
        waitBase += wait - scratch[WAIT];
    }
}
