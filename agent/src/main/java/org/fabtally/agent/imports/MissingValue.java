package org.fabtally.agent.imports;

import java.util.Locale;
import java.util.Set;

/** What R, pandas, databases and spreadsheets write for an empty cell. */
final class MissingValue {
    private static final Set<String> SPELLINGS = Set.of("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n");

    private MissingValue() {}

    static boolean is(String text) {
        return SPELLINGS.contains(text.toLowerCase(Locale.ROOT));
    }
}
