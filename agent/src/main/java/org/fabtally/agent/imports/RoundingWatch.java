package org.fabtally.agent.imports;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Notices totals that a spreadsheet has cut to 15 digits and filled up with zeros, which no single cell shows. */
final class RoundingWatch {
    private static final long SIXTEEN_DIGITS = 1_000_000_000_000_000L;
    /** A count of bytes ends in zero one time in five, so this many in a row is no chance. */
    private static final int SUSPECTS_ENOUGH = 20;

    private boolean sawExact;
    private int suspects;
    private @Nullable Refusal first;

    boolean caresFor(long total) {
        return !sawExact && Long.compareUnsigned(total, SIXTEEN_DIGITS) >= 0;
    }

    /** Takes a total that differs from the one before it. */
    void consider(long total, long row, String column) {
        String digits = Long.toUnsignedString(total);
        if (!digits.substring(15).chars().allMatch(digit -> digit == '0')) {
            sawExact = true;
        } else if (!digits.startsWith("00", 13) && suspects++ == 0) {
            // A number that is rounder still was made so by a person.
            first = new Refusal(digits + " and every other long total end in zeros after 15 digits, so a spreadsheet"
                            + " has rounded them. Import the file as it was exported.")
                    .inCell(row, column);
        }
    }

    void finish(Consumer<String> warnings) {
        if (first == null || sawExact) {
            return;
        }
        if (suspects >= SUSPECTS_ENOUGH) {
            throw first;
        }
        warnings.accept("Every total of over 15 digits ends in zeros. If the file has been through a spreadsheet,"
                + " they are rounded: import it as it was exported.");
    }
}
