package org.fabtally.storage;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.fabtally.model.history.Tier;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;

/**
 * How a store stands.
 *
 * @param growthBytesPerDay at the recent rate, from the tiers that have not reached their retention; empty until
 *     there are enough sweeps to tell
 * @param diskCapBytes zero when no agent has opened the directory yet
 * @param tiers finest first
 * @param pausedBecause a sentence, while recording is paused
 * @param clockTrouble sentences, while the newest readings are dated well ahead of the clock
 * @param journalSweeps the sweeps that are only in the journal: up to a window's worth, unless the store lags
 */
public record StoreStatus(
        long sizeBytes,
        OptionalLong growthBytesPerDay,
        long diskCapBytes,
        long freeBytes,
        List<Reach> tiers,
        @Nullable String pausedBecause,
        @Nullable String clockTrouble,
        int journalSweeps,
        long journalBytes) {

    /**
     * How far back one tier goes.
     *
     * @param range what can be had at this resolution or a finer one; null if nothing
     * @param sharedBytes of readings that lie so far apart that a coarser tier holds them, and counts their bytes
     */
    public record Reach(Tier tier, @Nullable TimeRange range, long bytes, long sharedBytes, Duration retention) {}

    /** What an administrator has to see to. */
    public Optional<String> trouble() {
        return pausedBecause != null
                ? Optional.of("Recording is paused: " + pausedBecause)
                : Optional.ofNullable(clockTrouble);
    }

    public boolean paused() {
        return pausedBecause != null;
    }
}
