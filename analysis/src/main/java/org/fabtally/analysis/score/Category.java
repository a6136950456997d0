package org.fabtally.analysis.score;

import java.util.Locale;

/** The kinds of trouble that ports are scored for. The labels are input and output values. */
public enum Category {
    INTEGRITY,
    CONGESTION,
    SMA_CONGESTION,
    BUBBLE,
    SECURITY,
    ROUTING;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
