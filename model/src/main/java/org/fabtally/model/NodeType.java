package org.fabtally.model;

import java.util.Locale;

/** Stored by position: add new types at the end. */
public enum NodeType {
    ADAPTER,
    SWITCH,
    ROUTER;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
