package org.fabtally.storage;

import java.util.List;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;

/** What reading every checksum found. */
public record VerifyReport(long bytesRead, int windows, List<Damage> damage) {
    /**
     * Something that cannot be read.
     *
     * @param part a tier's label, {@code journal} or {@code catalogue}
     * @param range the readings concerned; null for the catalogue
     * @param ports how many ports lost readings there; zero if none did, or if that cannot be known
     */
    public record Damage(String part, @Nullable TimeRange range, int ports, String cause) {}

    public boolean isClean() {
        return damage.isEmpty();
    }
}
