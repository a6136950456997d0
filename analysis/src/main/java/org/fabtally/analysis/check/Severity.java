package org.fabtally.analysis.check;

import java.util.Locale;

/** Mildest first. */
public enum Severity {
    WARNING,
    CRITICAL;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
