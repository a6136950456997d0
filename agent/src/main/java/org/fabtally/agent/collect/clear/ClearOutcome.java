package org.fabtally.agent.collect.clear;

import org.fabtally.model.Counter;

/** A clear that worked or may have, until the port's next reading settles it. Masks are sets of counter bits. */
public final class ClearOutcome {
    private final long counters;
    private final long surelyCleared;
    private final long[] rawBefore;

    /**
     * @param rawBefore by counter id, what was read just before the Set; zero where nothing was
     */
    public ClearOutcome(long counters, long surelyCleared, long[] rawBefore) {
        this.counters = counters;
        this.surelyCleared = surelyCleared;
        this.rawBefore = rawBefore;
    }

    public long counters() {
        return counters;
    }

    /** Those that the Set's reply showed to have fallen. */
    public long surelyCleared() {
        return surelyCleared;
    }

    public long rawBefore(Counter counter) {
        return rawBefore[counter.id()];
    }
}
