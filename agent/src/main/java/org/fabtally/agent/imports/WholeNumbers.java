package org.fabtally.agent.imports;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.agent.text.Spelling;
import org.fabtally.model.text.UserText;

/** Reads the unsigned whole numbers of one file, as export or a spreadsheet writes them. Never rounds or guesses. */
final class WholeNumbers {
    private static final Pattern DIGITS = Pattern.compile("\\+?(\\d+)");
    private static final Pattern GROUPED =
            Pattern.compile("\\+?([1-9]\\d{0,2}([,. '\u2019_])(?:\\d{2,3}\\2)*\\d{3})(?:(?!\\2)([.,])0+)?");
    private static final Pattern ZERO_FRACTION = Pattern.compile("\\+?(\\d+)([.,])0+");
    private static final Pattern FRACTION = Pattern.compile("\\+?\\d[\\d,. ']*[.,]\\d+");
    private static final Pattern NEGATIVE = Pattern.compile("-\\d[\\d,. ']*");
    private static final Pattern ALL_DIGITS_AND_EXPONENT = Pattern.compile("\\d(?:[.,]\\d+)?[eE]\\+?\\d\\d?");
    private static final BigDecimal EXACT_IN_A_DOUBLE_BELOW = BigDecimal.valueOf(1L << 53);
    private static final int CHARS_MAX = 64;

    /** Which of point and comma the file has shown to separate thousands, or zero. */
    private char thousandsMark;

    WholeNumbers(char cellSeparator) {
        // Where the comma is the decimal mark, it does not separate cells.
        thousandsMark = cellSeparator == ',' ? ',' : 0;
    }

    long parse(String text) {
        try {
            return Long.parseUnsignedLong(digitsOf(text));
        } catch (NumberFormatException e) {
            throw new Refusal(Spelling.quote(text) + " is more than 64 bits hold (18446744073709551615). Correct it.");
        }
    }

    private String digitsOf(String text) {
        Matcher match = DIGITS.matcher(text);
        if (match.matches()) {
            return match.group(1);
        }
        if (text.length() < CHARS_MAX && match.usePattern(GROUPED).matches() && isGrouped(text, match)) {
            return match.group(1).replace(match.group(2), "");
        }
        if (text.length() < CHARS_MAX && match.usePattern(ZERO_FRACTION).matches()) {
            thousandsMark = match.group(2).equals(".") ? ',' : '.';
            return exactly(new BigDecimal(match.group(1)), text);
        }
        if (text.length() < CHARS_MAX
                && match.usePattern(ALL_DIGITS_AND_EXPONENT).matches()) {
            BigDecimal number = new BigDecimal(text.replace(',', '.'));
            // With no digit left out, nothing was rounded.
            if (number.scale() >= 0 && number.stripTrailingZeros().scale() <= 0) {
                return exactly(number, text);
            }
        }
        throw new Refusal(Spelling.quote(text) + whyNot(text));
    }

    private static String exactly(BigDecimal number, String text) {
        if (number.compareTo(EXACT_IN_A_DOUBLE_BELOW) >= 0) {
            throw new Refusal(Spelling.quote(text) + " has been through floating point, which loses digits of a"
                    + " number this long. Import the file as it was exported.");
        }
        return number.toBigInteger().toString();
    }

    private boolean isGrouped(String text, Matcher match) {
        char mark = match.group(2).charAt(0);
        if (mark != '.' && mark != ',') {
            return true;
        }
        if (match.group(3) != null || text.indexOf(mark) != text.lastIndexOf(mark)) {
            thousandsMark = mark;
        }
        if (thousandsMark == 0) {
            throw new Refusal(Spelling.quote(text) + " could be thousands or a fraction."
                    + " Save the numbers without thousands separators and decimals.");
        }
        return mark == thousandsMark;
    }

    private static String whyNot(String text) {
        if (text.length() >= CHARS_MAX) {
            return " is too long for a number. Write up to 20 digits.";
        }
        if (UserText.isRounded(text)) {
            return " " + UserText.ROUNDED;
        }
        if (FRACTION.matcher(text).matches()) {
            return " is not a whole number. If these are rates, export again with --values total.";
        }
        if (NEGATIVE.matcher(text).matches()) {
            return " is negative, and counts never are. Correct it, or leave the cell empty for no value.";
        }
        return " is not a whole number. Write digits only, or leave the cell empty for no value.";
    }
}
