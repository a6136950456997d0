package org.fabtally.agent.output;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import org.fabtally.model.Counter;

/** Numbers with their units. Prefixes are decimal, as link rates are. */
public final class Units {
    private static final String[] PREFIXES = {"", "k", "M", "G", "T", "P", "E"};
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private Units() {}

    /** A counter's 64 bits as the number that they stand for. */
    public static Number unsigned(long bits) {
        return bits >= 0 ? Long.valueOf(bits) : new BigInteger(Long.toUnsignedString(bits));
    }

    /** Exact, with commas between the thousands. */
    public static String grouped(Number number) {
        StringBuilder digits = new StringBuilder(Json.plain(number));
        int point = digits.indexOf(".");
        for (int i = (point < 0 ? digits.length() : point) - 3; i > (number.doubleValue() < 0 ? 1 : 0); i -= 3) {
            digits.insert(i, ',');
        }
        return digits.toString();
    }

    /** Three significant digits, such as {@code 1.25 GB}. */
    public static String scaled(double value, String unit) {
        // A whole number is spared the slow way through decimal text.
        boolean isWhole = Math.abs(value) < 0x1p53 && value == Math.rint(value);
        BigDecimal rounded =
                (isWhole ? BigDecimal.valueOf((long) value) : BigDecimal.valueOf(value)).round(THREE_DIGITS);
        int wholeDigits = rounded.precision() - rounded.scale();
        int prefix = Math.min(Math.max(0, wholeDigits - 1) / 3, PREFIXES.length - 1);
        String gap = unit.isEmpty() || unit.startsWith("/") ? "" : " ";
        return rounded.scaleByPowerOfTen(-3 * prefix).stripTrailingZeros().toPlainString()
                + gap
                + PREFIXES[prefix]
                + unit;
    }

    /** Errors exactly, since each one counts; the rest scaled. */
    public static String amount(Counter.Unit unit, Number value) {
        return unit == Counter.Unit.ERRORS
                ? grouped(value)
                : scaled(value.doubleValue(), unit == Counter.Unit.BYTES ? "B" : "");
    }

    /** Data in bits, to compare with a link's rate. */
    public static String rate(Counter.Unit unit, double perSecond) {
        return unit == Counter.Unit.BYTES ? scaled(perSecond * Byte.SIZE, "b/s") : scaled(perSecond, "/s");
    }

    public static String percent(double share) {
        return BigDecimal.valueOf(Math.round(share * 1000), 1)
                        .stripTrailingZeros()
                        .toPlainString() + "%";
    }
}
