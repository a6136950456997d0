package org.fabtally.agent.text;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.model.history.TimeRange;

/** Points in time as people write them, and as answers show them. */
public final class Times {
    private static final Pattern CALENDAR = Pattern.compile("(\\d{4})-?(\\d\\d)-?(\\d\\d)"
            + "(?:(?:T| +)(\\d\\d?)(?::?(\\d\\d)(?::?(\\d\\d)(?:[.,](\\d{1,9}))?)?)?"
            + " *(Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?)?)?");
    private static final Pattern CLOCK = Pattern.compile("\\d\\d?:\\d\\d(?::\\d\\d)?");
    private static final List<String> NAMED_DAYS = List.of("YESTERDAY", "TODAY", "TOMORROW");
    private static final Pattern NAMED_DAY = Pattern.compile("(" + String.join("|", NAMED_DAYS) + ")(?: .*)?");

    /** Nine digits at least, so that a year or a date without dashes is never taken for a moment in 1970. */
    private static final Pattern UNIX_SECONDS = Pattern.compile("@?(0|\\d{9,10}(\\.\\d{1,9})?)|@\\d{1,8}");

    private static final DateTimeFormatter UTC =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT);
    private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private Times() {}

    /** Which moment of its day a bare date means. */
    public enum Day {
        START,
        END
    }

    /**
     * Returns milliseconds since the epoch. A time of day alone is the last such time up to now.
     *
     * @param option how an error calls the value
     */
    public static long parse(String option, String text, Day day, ZoneId zone, long nowMs) {
        String time = text.strip().toUpperCase(Locale.ROOT);
        if (time.equals("NOW")) {
            return nowMs;
        }
        if (time.startsWith("-") || time.startsWith("NOW-")) {
            return Math.max(0, nowMs - lengthAfter('-', option, text));
        }
        if (time.startsWith("+") || time.startsWith("NOW+")) {
            return nowMs + lengthAfter('+', option, text);
        }
        LocalDate today = dateOf(nowMs, zone);
        if (CLOCK.matcher(time).matches()) {
            long todayMs = dated(option, text, today + " " + time, day, zone);
            return todayMs <= nowMs ? todayMs : dated(option, text, today.minusDays(1) + " " + time, day, zone);
        }
        Matcher named = NAMED_DAY.matcher(time);
        if (named.matches()) {
            LocalDate date = today.plusDays(NAMED_DAYS.indexOf(named.group(1)) - 1L);
            return dated(option, text, date + time.substring(named.end(1)), day, zone);
        }
        return dated(option, text, time, day, zone);
    }

    /**
     * The end of what starts at {@code startMs}. A time of day alone is the first such time after that, and
     * {@code +2h} counts from there.
     */
    public static long parseEnd(String option, String text, long startMs, ZoneId zone, long nowMs) {
        String time = text.strip();
        if (time.startsWith("+")) {
            return startMs + lengthAfter('+', option, text);
        }
        if (!lacksItsDay(time)) {
            return parse(option, text, Day.END, zone, nowMs);
        }
        LocalDate first = dateOf(startMs, zone);
        long sameDayMs = dated(option, text, first + " " + time, Day.END, zone);
        return sameDayMs > startMs ? sameDayMs : dated(option, text, first.plusDays(1) + " " + time, Day.END, zone);
    }

    /** A time of day alone: the first such time within a range, or else that on the day of the range's start or end. */
    public static long timeOfDayIn(String option, String text, TimeRange range, Day side, ZoneId zone) {
        long firstMs = parseEnd(option, text, range.fromMs() - 1, zone, range.toMs());
        LocalDate date = dateOf(side == Day.START ? range.fromMs() : range.toMs(), zone);
        return firstMs <= range.toMs() ? firstMs : dated(option, text, date + " " + text.strip(), side, zone);
    }

    public static boolean isWholeDay(String text) {
        return NAMED_DAYS.contains(text.toUpperCase(Locale.ROOT)) || text.matches("\\d{4}-\\d\\d-\\d\\d");
    }

    public static boolean lacksItsDay(String text) {
        return CLOCK.matcher(text.strip()).matches();
    }

    /** For a time in a file, which must mean the same whenever it is read. */
    public static long parseDated(String option, String text, ZoneId zone) {
        return dated(option, text, text.strip().toUpperCase(Locale.ROOT), Day.START, zone);
    }

    private static long dated(String option, String typed, String time, Day day, ZoneId zone) {
        if (UNIX_SECONDS.matcher(time).matches()) {
            return new BigDecimal(time.replace("@", "")).movePointRight(3).longValue();
        }
        Matcher calendar = CALENDAR.matcher(time);
        if (!calendar.matches()) {
            throw notATime(option, typed);
        }
        try {
            return Math.max(0, onCalendar(calendar, day, zone).toEpochMilli());
        } catch (DateTimeException e) {
            throw new UsageException("%s %s is not on the calendar. Write year-month-day hour:minute."
                    .formatted(option, Spelling.quote(typed)));
        }
    }

    private static long lengthAfter(char sign, String option, String text) {
        return Durations.parse(text.substring(text.indexOf(sign) + 1))
                .orElseThrow(() -> notATime(option, text))
                .toMillis();
    }

    private static LocalDate dateOf(long timeMs, ZoneId zone) {
        return LocalDate.ofInstant(Instant.ofEpochMilli(timeMs), zone);
    }

    /** As machine output has it: {@code 2026-03-01T14:00:00.000Z}. */
    public static String utc(long timeMs) {
        return UTC.format(Instant.ofEpochMilli(timeMs).atOffset(ZoneOffset.UTC));
    }

    /** As a table has it, whose caption names the zone. */
    public static String local(long timeMs, ZoneId zone) {
        return LOCAL.format(Instant.ofEpochMilli(timeMs).atZone(zone));
    }

    public static String localWithZone(long timeMs, ZoneId zone) {
        return local(timeMs, zone) + " " + zoneName(zone);
    }

    public static String zoneName(ZoneId zone) {
        return zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
    }

    private static Instant onCalendar(Matcher parts, Day day, ZoneId clientZone) {
        LocalDate date = LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
        if (parts.group(4) == null) {
            return date.plusDays(day == Day.END ? 1 : 0)
                    .atStartOfDay(clientZone)
                    .toInstant();
        }
        int nanos = parts.group(7) == null ? 0 : Integer.parseInt((parts.group(7) + "00000000").substring(0, 9));
        LocalTime time = LocalTime.of(number(parts, 4), number(parts, 5), number(parts, 6), nanos);
        return date.atTime(time)
                .atZone(parts.group(8) == null ? clientZone : ZoneId.of(parts.group(8)))
                .toInstant();
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    private static UsageException notATime(String option, String text) {
        if (Durations.parse(text).isPresent()) {
            return new UsageException("%s %s is a length of time. For that long ago, write %s; for that much later, %s."
                    .formatted(
                            option,
                            Spelling.quote(text),
                            Spelling.quote("-" + text.strip()),
                            Spelling.quote("+" + text.strip())));
        }
        return new UsageException(("%s %s is not a time. Write it like 2026-03-01T14:00:00Z, '2026-03-01 14:00',"
                        + " 2026-03-01, 14:00, yesterday, 1772373600 (Unix seconds), now or -2h.%s")
                .formatted(option, Spelling.quote(text), Durations.adviceOnMonths(text)));
    }
}
