package org.fabtally.agent.imports;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What a file may leave unsaid. Null means that the user did not say either, so a file that needs it is refused.
 *
 * @param zone of times that name none
 */
public record ImportSettings(
        @Nullable ZoneId zone, @Nullable DateOrder dateOrder) {
    public static final ImportSettings NONE = new ImportSettings(null, null);
}
