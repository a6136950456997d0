package org.fabtally.agent.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people write them: {@code 500ms}, {@code 1.5s}, {@code 1h30m}, {@code 7 days}. */
public final class Durations {
    private static final long DAY_NANOS = 86_400_000_000_000L;
    private static final BigDecimal LONGEST_NANOS = BigDecimal.valueOf(200 * 365 * DAY_NANOS);
    private static final Pattern TERM = Pattern.compile("\\s*(\\d{1,19}(?:\\.\\d{1,9})?)\\s*([a-zµ]+)");

    /** A capital M is a month to Grafana and systemd. Read as a minute in a retention, it would drop the history. */
    private static final Pattern MONTHS = Pattern.compile("\\d\\s*(?:M|(?i:mo|mon|months?))(?![A-Za-z])");

    private record Unit(long nanos, List<String> names) {}

    /** Largest first; the first name is the one written. */
    private static final List<Unit> UNITS = List.of(
            new Unit(365 * DAY_NANOS, List.of("y", "year", "years")),
            new Unit(DAY_NANOS, List.of("d", "day", "days")),
            new Unit(3_600_000_000_000L, List.of("h", "hr", "hour", "hours")),
            new Unit(60_000_000_000L, List.of("m", "min", "minute", "minutes")),
            new Unit(1_000_000_000L, List.of("s", "sec", "second", "seconds")),
            new Unit(1_000_000L, List.of("ms")),
            new Unit(1_000L, List.of("us", "µs")),
            new Unit(7 * DAY_NANOS, List.of("w", "week", "weeks")));

    private Durations() {}

    /** Empty for anything else, a number without a unit and a month included, and beyond 200 years. */
    public static Optional<Duration> parse(String text) {
        if (MONTHS.matcher(text).find()) {
            return Optional.empty();
        }
        String rest = text.strip().toLowerCase(Locale.ROOT);
        if (rest.equals("0")) {
            return Optional.of(Duration.ZERO);
        }
        BigDecimal nanos = BigDecimal.ZERO;
        Matcher term = TERM.matcher(rest);
        int position = 0;
        do {
            if (!term.region(position, rest.length()).lookingAt()) {
                return Optional.empty();
            }
            nanos = nanos.add(new BigDecimal(term.group(1)).multiply(BigDecimal.valueOf(nanosOf(term.group(2)))));
            if (nanosOf(term.group(2)) == 0 || nanos.compareTo(LONGEST_NANOS) > 0) {
                return Optional.empty();
            }
            position = term.end();
        } while (position < rest.length());
        return Optional.of(Duration.ofNanos(nanos.longValue()));
    }

    /** A sentence to end a refusal with, after a space, if the text seems to count months. Else empty. */
    public static String adviceOnMonths(String text) {
        return MONTHS.matcher(text).find() ? " Write a month as 30d, and a minute as 1m." : "";
    }

    /** Exact to the microsecond, and read back by {@link #parse}. */
    public static String format(Duration duration) {
        StringBuilder text = new StringBuilder();
        // Not in nanoseconds, of which a long holds only 292 years.
        Duration rest = duration;
        for (Unit unit : UNITS) {
            Duration one = Duration.ofNanos(unit.nanos);
            if (rest.compareTo(one) >= 0) {
                long count = rest.dividedBy(one);
                text.append(count).append(unit.names.get(0));
                rest = rest.minus(one.multipliedBy(count));
            }
        }
        return text.isEmpty() ? "0s" : text.toString();
    }

    public static String format(long millis) {
        return format(Duration.ofMillis(millis));
    }

    private static long nanosOf(String name) {
        for (Unit unit : UNITS) {
            if (unit.names.contains(name)) {
                return unit.nanos;
            }
        }
        return 0;
    }
}
