package org.fabtally.storage;

import java.time.Duration;
import java.time.InstantSource;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.Tier;

/**
 * How much is kept, and how carefully.
 *
 * @param diskCapBytes zero for half the space that was free when an agent first opened the directory
 * @param freeFloorBytes recording pauses while the file system has less free
 * @param windowSweeps the most sweeps in a window; a large fabric's windows hold fewer
 * @param syncInterval the most that a power cut can lose
 */
public record StoreSettings(
        Duration rawRetention,
        Duration minuteRetention,
        Duration hourRetention,
        long diskCapBytes,
        long freeFloorBytes,
        int windowSweeps,
        Duration syncInterval,
        InstantSource clock) {

    public static final int WINDOW_SWEEPS_MAX = 1000;
    private static final Duration RETENTION_MAX = Duration.ofDays(365_000);

    public static final StoreSettings DEFAULTS = new StoreSettings(
            Duration.ofDays(7),
            Duration.ofDays(100),
            Duration.ofDays(5 * 365 + 2),
            0,
            256L << 20,
            120,
            Duration.ofSeconds(1),
            InstantSource.system());

    public StoreSettings {
        require(rawRetention.compareTo(Duration.ZERO) > 0, "The retention of raw readings must be more than zero.");
        require(
                rawRetention.compareTo(minuteRetention) <= 0 && minuteRetention.compareTo(hourRetention) <= 0,
                "Minutes must be kept at least as long as raw readings, and hours at least as long as minutes.");
        require(hourRetention.compareTo(RETENTION_MAX) <= 0, "A retention can be at most 1,000 years.");
        require(diskCapBytes >= 0 && freeFloorBytes >= 0, "The disk cap and the free-space floor cannot be negative.");
        require(
                windowSweeps >= 1 && windowSweeps <= WINDOW_SWEEPS_MAX,
                "A window must hold from 1 to " + WINDOW_SWEEPS_MAX + " sweeps.");
        require(syncInterval.toMillis() >= 1, "The sync interval must be at least 1 ms.");
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new FabtallyException(otherwise);
        }
    }

    public Duration retention(Tier tier) {
        return switch (tier) {
            case RAW -> rawRetention;
            case MINUTE -> minuteRetention;
            case HOUR -> hourRetention;
        };
    }

    public StoreSettings withRetention(Duration raw, Duration minute, Duration hour) {
        return new StoreSettings(raw, minute, hour, diskCapBytes, freeFloorBytes, windowSweeps, syncInterval, clock);
    }

    public StoreSettings withDiskCapBytes(long bytes) {
        return with(bytes, freeFloorBytes, windowSweeps, syncInterval, clock);
    }

    public StoreSettings withFreeFloorBytes(long bytes) {
        return with(diskCapBytes, bytes, windowSweeps, syncInterval, clock);
    }

    public StoreSettings withWindowSweeps(int sweeps) {
        return with(diskCapBytes, freeFloorBytes, sweeps, syncInterval, clock);
    }

    public StoreSettings withSyncInterval(Duration interval) {
        return with(diskCapBytes, freeFloorBytes, windowSweeps, interval, clock);
    }

    public StoreSettings withClock(InstantSource wallClock) {
        return with(diskCapBytes, freeFloorBytes, windowSweeps, syncInterval, wallClock);
    }

    private StoreSettings with(long cap, long floor, int sweeps, Duration interval, InstantSource wallClock) {
        return new StoreSettings(rawRetention, minuteRetention, hourRetention, cap, floor, sweeps, interval, wallClock);
    }
}
