package org.fabtally.agent.collect;

import java.time.Duration;
import org.fabtally.agent.collect.request.Clock;

/** Time that moves only when it is told to. */
public final class VirtualClock implements Clock {
    private long nanos;
    private long wallOriginMs;

    /** Starts with {@link #nanoTime} at zero. */
    public VirtualClock(long wallMs) {
        wallOriginMs = wallMs;
    }

    @Override
    public long nanoTime() {
        return nanos;
    }

    @Override
    public long wallMs() {
        return wallOriginMs + nanos / 1_000_000;
    }

    public void advanceNanos(long byNanos) {
        nanos += byNanos;
    }

    /** Sets the wall clock forwards or back, with no time passing. */
    public void stepWall(Duration by) {
        wallOriginMs += by.toMillis();
    }
}
