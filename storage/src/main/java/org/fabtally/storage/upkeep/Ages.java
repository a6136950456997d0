package org.fabtally.storage.upkeep;

import java.time.Instant;
import java.time.InstantSource;
import org.fabtally.model.history.Tier;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.query.Contents;
import org.jspecify.annotations.Nullable;

/**
 * How old readings are. A clock that is set far ahead cannot be told from a long absence, so neither counts: age is
 * the time that has been recorded since.
 */
public final class Ages {
    /**
     * A longer time without sweeps is a leap, if it lies between two windows. An agent begins a window whenever it has
     * missed three intervals; an import does not.
     */
    public static final long LEAP_MS = 86_400_000;

    /** The collector's steering makes up for less than this within days. */
    private static final long AHEAD_MS_MAX = 3_600_000;

    private Ages() {}

    /** The time up to which a tier's readings have outlived its retention. */
    public static long expiredUpToMs(Contents contents, StoreSettings settings, Tier tier) {
        long nowMs = Math.min(settings.clock().millis(), contents.lastSweepMs());
        long expiredMs = nowMs - settings.retention(tier).toMillis();
        for (TimeRange leap : contents.gapsOver(LEAP_MS)) {
            if (leap.toMs() > expiredMs && leap.fromMs() > 0) {
                expiredMs -= Math.max(0, Math.min(leap.toMs(), nowMs) - leap.fromMs());
            }
        }
        return expiredMs;
    }

    /** What to tell the administrator as time leaps. */
    public static String describeLeap(long fromMs, long toMs) {
        return ("No sweep was taken between %s and %s, and that time does not count towards retention. If the agent"
                        + " was not away for so long, this host's clock is wrong: set it, and then run 'fabtally status'.")
                .formatted(secondOf(fromMs), secondOf(toMs));
    }

    /** What to tell the administrator while the newest sweep lies well ahead of the clock; otherwise null. */
    public static @Nullable String clockTrouble(Contents contents, InstantSource clock) {
        long nowMs = clock.millis();
        if (contents.lastSweepMs() - nowMs <= AHEAD_MS_MAX) {
            return null;
        }
        return ("The newest readings are dated %s, but this host's clock says %s. If the clock is wrong, set it. If it"
                        + " was wrong before, stop the agent, run 'fabtally backup --retime DIR', and restore that"
                        + " backup. No reading is lost meanwhile.")
                .formatted(secondOf(contents.lastSweepMs()), secondOf(nowMs));
    }

    private static Instant secondOf(long timeMs) {
        return Instant.ofEpochSecond(timeMs / 1000);
    }
}
