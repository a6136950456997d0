package org.fabtally.model.history;

import java.util.List;
import java.util.Locale;

/** The levels of detail at which history is kept, finest first. Stored by position. */
public enum Tier {
    RAW(0),
    MINUTE(60_000),
    HOUR(3_600_000);

    public static final List<Tier> ALL = List.of(values());

    private final long resolutionMs;

    Tier(long resolutionMs) {
        this.resolutionMs = resolutionMs;
    }

    /** Zero for every reading. */
    public long resolutionMs() {
        return resolutionMs;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
