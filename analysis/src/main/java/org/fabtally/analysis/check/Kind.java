package org.fabtally.analysis.check;

import java.util.Locale;

/** What a finding is about. Of two equally severe ones on a cable, the one listed first names the finding. */
public enum Kind {
    UNREACHABLE,
    FLAPPING,
    DOWN,
    ERRORS,
    SLOW,
    SATURATED,
    CONGESTED;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
