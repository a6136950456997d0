package org.fabtally.analysis.image;

import java.util.Locale;

/** How reading a port went. The labels are output values. */
public enum PortStatus {
    OK,
    /** Its link was not active at the image's end, or it was not seen. */
    INACTIVE,
    /** It has no counters to read, like a switch's base port 0. */
    SKIPPED,
    /** It was active, and the image's last sweep got no answer. */
    NO_RESPONSE,
    /** A counter fell without fabtally's doing. */
    UNEXPECTED_CLEAR;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
