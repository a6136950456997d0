package org.fabtally.model;

import java.util.Locale;

/** Stored by position: add new states at the end. */
public enum PortState {
    /** The node answers, but this port's state could not be read. */
    UNKNOWN,
    /** Discovery no longer reaches the port, so nothing can be said of its link. */
    NOT_SEEN,
    DOWN,
    DISABLED,
    /** The link is up, but the subnet manager has not made it active. */
    INITIALIZING,
    ACTIVE;

    public boolean isLinkUp() {
        return this == INITIALIZING || this == ACTIVE;
    }

    public boolean isDown() {
        return this == DOWN || this == DISABLED;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
