package org.fabtally.analysis.mark;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.fabtally.model.PortKey;

/**
 * What a person has said about some cables.
 *
 * @param id rises with each mark, and is never given twice
 * @param ports both ends of each cable as it was then, so that the mark survives a swap of one end
 * @param untilMs when it lapses, or was ended; {@link #NEVER} if it does not
 * @param undoneMs when it was taken back, and so counts as never made; {@link #NEVER} if it was not
 */
public record Mark(
        long id,
        Type type,
        List<String> selectors,
        Set<PortKey> ports,
        long timeMs,
        long untilMs,
        String by,
        String reason,
        long undoneMs,
        String undoneBy) {
    public static final long NEVER = Long.MAX_VALUE;

    /** Stored by name: never rename one. */
    public enum Type {
        /** Checks count from this moment. */
        REPAIRED,
        /** Silences every finding. */
        MAINTENANCE,
        /** Down on purpose: silences what says that the link is down or out of reach. */
        DOWN;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public boolean isUndone() {
        return undoneMs != NEVER;
    }

    public boolean holdsAt(long atMs) {
        return !isUndone() && timeMs <= atMs && atMs < untilMs;
    }

    Mark ended(long atMs) {
        return new Mark(id, type, selectors, ports, timeMs, atMs, by, reason, undoneMs, undoneBy);
    }

    Mark undone(long atMs, String who) {
        return new Mark(id, type, selectors, ports, timeMs, untilMs, by, reason, atMs, who);
    }
}
