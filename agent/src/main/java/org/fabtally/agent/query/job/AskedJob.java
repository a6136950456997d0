package org.fabtally.agent.query.job;

import java.time.ZoneId;
import java.util.OptionalLong;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;

/**
 * The value of a {@code job} parameter: {@code ID|START|END|HOSTS}, as {@code sacct -P} would print it. All but the id
 * may be empty.
 */
public record AskedJob(String id, OptionalLong startMs, OptionalLong endMs, String hostList) {
    public static final int MOST_AT_ONCE = 500;

    static AskedJob parse(String text, ZoneId zone, long nowMs) {
        String[] parts = text.split("\\|", 4);
        if (parts.length < 4 || parts[0].isBlank()) {
            throw new UsageException("job cannot be %s. Write it like 4711|2026-03-01T14:00|2026-03-01T18:00|cn[01-64]."
                    .formatted(Spelling.quote(text)));
        }
        OptionalLong startMs = time(parts[1], zone, nowMs);
        OptionalLong endMs = startMs.isEmpty() || parts[2].isEmpty()
                ? time(parts[2], zone, nowMs)
                : OptionalLong.of(Times.parseEnd("A job's time", parts[2], startMs.getAsLong(), zone, nowMs));
        return new AskedJob(parts[0], startMs, endMs, parts[3]);
    }

    public String asParameter() {
        return String.join("|", id, text(startMs), text(endMs), hostList);
    }

    private static OptionalLong time(String text, ZoneId zone, long nowMs) {
        return text.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(Times.parse("A job's time", text, Times.Day.START, zone, nowMs));
    }

    private static String text(OptionalLong timeMs) {
        return timeMs.isPresent() ? Times.utc(timeMs.getAsLong()) : "";
    }
}
