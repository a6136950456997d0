package org.fabtally.agent.imports;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.agent.text.Spelling;
import org.jspecify.annotations.Nullable;

/** Reads the times of one file in order, in any spelling that has only one meaning. */
final class RowTimes {
    private static final Pattern UNIX = Pattern.compile("(\\d{9,19})(?:[.,](\\d{1,9}))?");
    private static final Pattern BASIC = Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)T(\\d\\d)(\\d\\d)(\\d\\d)(.*)");
    private static final Pattern DATE_AND_CLOCK = Pattern.compile("(?<date>.+?)(?:(?:T|_|,? +)"
            + "(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
            + " *(?<half>[AP]M)? *(?<zone>Z|UTC|GMT|(?:UTC|GMT)?[-+]\\d\\d?(?::?\\d\\d)?)?(?: UTC)?)?");
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4}|\\d\\d)");
    private static final Pattern DAY_THEN_NAME =
            Pattern.compile("(?:[A-Z]+,? )?(?<day>\\d\\d?)\\.?[- ](?<month>[A-Z]{3,9})\\.?[- ](?<year>\\d{4}|\\d\\d)");
    private static final Pattern NAME_THEN_DAY =
            Pattern.compile("(?:[A-Z]+,? )?(?<month>[A-Z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})");

    /** A count of days, minutes and seconds alone, rounded Unix time, or a column that was too narrow. */
    private static final Pattern SHEET_REMAINS =
            Pattern.compile("\\d{5}(?:[.,]\\d+)?|\\d\\d:\\d\\d[.,]\\d|\\d[.,]\\d+E\\+\\d+|#+");

    private static final int CHARS_MAX = 64;
    private static final long LAST_MS = Instant.parse("2200-01-01T00:00:00Z").toEpochMilli();
    private static final String REMEDY = " Write times as export does, such as 2026-03-01T14:00:00.000Z.";

    private final @Nullable ZoneId zone;
    private @Nullable DateOrder order;
    private long lastMs;

    /** Either is null when not known. */
    RowTimes(@Nullable ZoneId zone, @Nullable DateOrder order) {
        this.zone = zone;
        this.order = order;
    }

    long parse(String text) {
        try {
            long timeMs = millisOf(text);
            if (timeMs <= 0 || timeMs >= LAST_MS) {
                throw new Refusal(Spelling.quote(text) + " is not between 1970 and 2200." + REMEDY);
            }
            lastMs = timeMs;
            return timeMs;
        } catch (DateTimeException e) {
            String cause = SHEET_REMAINS.matcher(text).matches()
                    ? " is not a time, but what a spreadsheet made of one. Import the file as it was exported."
                    : " is not a time." + REMEDY;
            throw new Refusal(Spelling.quote(text) + cause);
        }
    }

    private long millisOf(String text) {
        Matcher unix = UNIX.matcher(text);
        if (unix.matches()) {
            // Seconds have up to 10 digits; milliseconds, microseconds and nanoseconds 3 more each.
            int thousands = Math.max(0, (unix.group(1).length() - 9) / 3);
            return new BigDecimal(text.replace(',', '.'))
                    .movePointRight(3 - 3 * thousands)
                    .setScale(0, RoundingMode.DOWN)
                    .longValue();
        }
        String extended = BASIC.matcher(text.toUpperCase(Locale.ROOT)).replaceFirst("$1-$2-$3T$4:$5:$6$7");
        Matcher parts = DATE_AND_CLOCK.matcher(extended);
        if (text.length() > CHARS_MAX || !parts.matches()) {
            throw new DateTimeException(text);
        }
        LocalDateTime local = date(parts.group("date")).atTime(clock(parts));
        String ownZone = parts.group("zone");
        if (ownZone != null) {
            return local.atZone(ZoneId.of(ownZone)).toInstant().toEpochMilli();
        }
        return inGivenZone(local, text);
    }

    private long inGivenZone(LocalDateTime local, String text) {
        if (zone == null) {
            throw new Refusal(Spelling.quote(text) + " names no zone. Say which it is in: --time-zone UTC for an export"
                    + " that has lost its Z, or a name such as Europe/Paris.");
        }
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.isEmpty()) {
            throw new Refusal("%s never was in %s, where the clocks skipped that hour. Check --time-zone."
                    .formatted(Spelling.quote(text), zone));
        }
        // An hour comes twice when clocks go back, and rows are in order.
        long firstMs = local.toInstant(offsets.get(0)).toEpochMilli();
        return firstMs >= lastMs
                ? firstMs
                : local.toInstant(offsets.get(offsets.size() - 1)).toEpochMilli();
    }

    private static LocalTime clock(Matcher parts) {
        int hour = number(parts.group("hour"));
        String half = parts.group("half");
        if (half != null) {
            if (hour > 12) {
                throw new DateTimeException(half);
            }
            hour = hour % 12 + (half.equals("PM") ? 12 : 0);
        }
        String fraction = parts.group("fraction");
        int millis = fraction == null ? 0 : number((fraction + "00").substring(0, 3));
        return LocalTime.of(hour, number(parts.group("minute")), number(parts.group("second")), millis * 1_000_000);
    }

    private LocalDate date(String text) {
        Matcher match = YEAR_FIRST.matcher(text);
        if (match.matches()) {
            return LocalDate.of(number(match.group(1)), number(match.group(2)), number(match.group(3)));
        }
        if (match.usePattern(YEAR_LAST).matches()) {
            int first = number(match.group(1));
            int second = number(match.group(3));
            return isDayFirst(text, first, second)
                    ? LocalDate.of(year(match.group(4)), second, first)
                    : LocalDate.of(year(match.group(4)), first, second);
        }
        if (match.usePattern(DAY_THEN_NAME).matches()
                || match.usePattern(NAME_THEN_DAY).matches()) {
            return LocalDate.of(year(match.group("year")), month(match.group("month")), number(match.group("day")));
        }
        throw new DateTimeException(text);
    }

    private boolean isDayFirst(String date, int first, int second) {
        if (order == null && (first > 12 || second > 12 || date.contains("."))) {
            order = second > 12 ? DateOrder.MDY : DateOrder.DMY;
        }
        if (order == null && first != second) {
            throw new Refusal(Spelling.quote(date)
                    + " could have the day or the month first. Say which with --date-order dmy or --date-order mdy.");
        }
        return order != DateOrder.MDY;
    }

    private static Month month(String name) {
        for (Month month : Month.values()) {
            if (month.name().startsWith(name)) {
                return month;
            }
        }
        throw new DateTimeException(name);
    }

    /** InfiniBand is younger than the century. */
    private static int year(String digits) {
        return digits.length() == 2 ? 2000 + number(digits) : number(digits);
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
