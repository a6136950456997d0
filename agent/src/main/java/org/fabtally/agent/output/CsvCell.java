package org.fabtally.agent.output;

import java.util.regex.Pattern;

/** Writes text as a CSV cell that no spreadsheet runs as a formula, in a way that can be undone. */
public final class CsvCell {
    /** The start, or a character at which a spreadsheet with other regional settings would start a new cell. */
    private static final String CELL_START = "(?<![^;\t\r\n])";

    /** Text that already looks guarded counts too, which is what makes the guard reversible. */
    private static final String BEFORE_FORMULA = "(?=[' \"]*+[-=+@\t\r\uFF0D\uFF1D\uFF0B\uFF20])";

    private static final Pattern NEEDS_GUARD = Pattern.compile(CELL_START + BEFORE_FORMULA);
    private static final Pattern GUARD = Pattern.compile(CELL_START + "'" + BEFORE_FORMULA);
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[,;\"\\x00-\\x1f]|^ | \\z");

    private CsvCell() {}

    /** Puts an apostrophe before what would be a formula, and quotes the cell if need be. Not for numbers. */
    public static String of(String text) {
        String guarded = NEEDS_GUARD.matcher(text).replaceAll("'");
        return NEEDS_QUOTES.matcher(guarded).find() ? '"' + guarded.replace("\"", "\"\"") + '"' : guarded;
    }

    /** The text that {@link #of} was given, from a cell whose quotes have been taken off. */
    public static String original(String cell) {
        return GUARD.matcher(cell).replaceAll("");
    }
}
