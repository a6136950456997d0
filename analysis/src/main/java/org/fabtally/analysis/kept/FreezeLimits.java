package org.fabtally.analysis.kept;

import java.time.Duration;
import java.util.function.Consumer;

/**
 * @param images how many different images may be frozen at once
 * @param lease how long a freeze lasts after its last use, unless it asks otherwise
 */
public record FreezeLimits(int images, Duration lease) {
    public static final int HOLDERS_PER_IMAGE = 64;

    /** Settings out of range are moved into it, with a warning each, and never stop an agent. */
    public static FreezeLimits clamped(long clients, long images, Duration lease, Consumer<String> warning) {
        long users = clamp("freeze.clients", clients, 3, 20, warning);
        long frozen = clamp("freeze.images", images, 2, 100, warning);
        long needed = 2 * users - 1;
        if (frozen < needed) {
            warning.accept(
                    "freeze.images is raised from %d to %d, which %d clients need.".formatted(frozen, needed, users));
        }
        return new FreezeLimits((int) Math.max(frozen, needed), lease);
    }

    private static long clamp(String name, long value, long least, long most, Consumer<String> warning) {
        long clamped = Math.max(least, Math.min(most, value));
        if (clamped != value) {
            warning.accept(
                    "%s must be from %d to %d, so %d is taken as %d.".formatted(name, least, most, value, clamped));
        }
        return clamped;
    }
}
