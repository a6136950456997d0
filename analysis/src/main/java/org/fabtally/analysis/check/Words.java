package org.fabtally.analysis.check;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Amounts as findings word them. */
public final class Words {
    static final long MINUTE_MS = 60_000;
    static final long HOUR_MS = 60 * MINUTE_MS;
    static final long DAY_MS = 24 * HOUR_MS;

    private static final int NAMES_SHOWN = 6;

    private Words() {}

    /** Rounded as a person would say it: {@code 40 s}, {@code 12 min}, {@code 3 h 5 min}, {@code 9 days}. */
    public static String span(long millis) {
        long minutes = (millis + MINUTE_MS / 2) / MINUTE_MS;
        if (millis < 90_000) {
            return (millis < 1000 ? rounded(millis / 1000.0) : Long.toString((millis + 500) / 1000)) + " s";
        }
        if (minutes < 60) {
            return minutes + " min";
        }
        if (millis < 2 * DAY_MS) {
            return minutes / 60 + " h" + (minutes % 60 == 0 ? "" : " " + minutes % 60 + " min");
        }
        return (millis + DAY_MS / 2) / DAY_MS + " days";
    }

    /** Such as {@code 1 cable} or {@code 1,200 cables}. */
    public static String count(long number, String noun) {
        return grouped(number) + " " + noun + (number == 1 ? "" : noun.endsWith("ch") ? "es" : "s");
    }

    static String grouped(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    static String rounded(double value) {
        return value >= 100
                ? grouped(Math.round(value))
                : BigDecimal.valueOf(value)
                        .round(new MathContext(2))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    static String percent(double share) {
        return rounded(Math.min(1, share) * 100) + "%";
    }

    /** The first few in the order given, and how many more there are. */
    public static String some(Collection<String> names) {
        List<String> distinct = names.stream().distinct().toList();
        String shown = distinct.stream().limit(NAMES_SHOWN).collect(Collectors.joining(", "));
        return distinct.size() > NAMES_SHOWN
                ? shown + " and " + grouped(distinct.size() - NAMES_SHOWN) + " more"
                : shown;
    }
}
