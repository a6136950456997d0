package org.fabtally.agent.collect.loop;

import java.util.concurrent.TimeUnit;
import org.fabtally.agent.collect.request.Clock;

/**
 * The time that is stored. It runs on the monotonic clock, so that rates divide by the time that really passed, and
 * is steered towards the wall clock. It never runs backwards. Loop thread only.
 */
public final class StoredClock {
    /** A wall clock further ahead than this is leapt to. */
    private static final long LEAP_FROM_MS = 5000;

    /** A smaller difference is rounding. */
    private static final long STEER_FROM_MS = 20;

    /** Making up for more would bend rates for months or for good. The history is retimed instead. */
    private static final long STEER_UP_TO_MS = 86_400_000;

    /** Steering bends time, and so rates, by at most one part in so many. */
    private static final int STEER_RATIO = 100;

    private final Clock clock;
    private final long originNanos;
    private long originMs;
    private long nextSweepFromMs;
    private long steeredNanos;

    /**
     * @param latestMs the latest time that has been stored
     */
    public StoredClock(Clock clock, long latestMs) {
        this.clock = clock;
        nextSweepFromMs = latestMs + 1;
        originNanos = clock.nanoTime();
        originMs = Math.max(clock.wallMs(), nextSweepFromMs);
        steeredNanos = originNanos;
    }

    long msAt(long nanos) {
        return originMs + Math.floorDiv(nanos - originNanos, 1_000_000);
    }

    long nowMs() {
        long nowMs = msAt(clock.nanoTime());
        nextSweepFromMs = Math.max(nextSweepFromMs, nowMs);
        return nowMs;
    }

    /** The next sweep's time must be later than that of every reading so far. */
    void onSweepEnded() {
        nextSweepFromMs = Math.max(nextSweepFromMs, msAt(clock.nanoTime()) + 1);
    }

    /** How far stored time is ahead of the wall clock, after that was set back. */
    long aheadMs() {
        long aheadMs = msAt(clock.nanoTime()) - clock.wallMs();
        return aheadMs < STEER_FROM_MS ? 0 : aheadMs;
    }

    /** Call as a sweep begins; its time is then later than any before. Returns whether time leapt forwards. */
    boolean steer() {
        long nanos = clock.nanoTime();
        long behindMs = clock.wallMs() - msAt(nanos);
        long allowedMs = TimeUnit.NANOSECONDS.toMillis(nanos - steeredNanos) / STEER_RATIO;
        steeredNanos = nanos;
        boolean leaps = behindMs > LEAP_FROM_MS;
        if (leaps) {
            originMs += behindMs;
        } else if (Math.abs(behindMs) >= STEER_FROM_MS && -behindMs <= STEER_UP_TO_MS) {
            originMs += Math.max(-allowedMs, Math.min(allowedMs, behindMs));
        }
        originMs += Math.max(0, nextSweepFromMs - msAt(nanos));
        return leaps;
    }
}
