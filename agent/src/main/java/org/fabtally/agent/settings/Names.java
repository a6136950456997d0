package org.fabtally.agent.settings;

/** What a fabric, a group or a virtual fabric may be called. Such names go into paths, selectors and labels. */
final class Names {
    private static final int CHARS_MAX = 64;

    static final String ADVICE = "Use up to %d letters, digits, dots, dashes and underscores.".formatted(CHARS_MAX);

    private Names() {}

    static boolean allow(String name) {
        return name.length() <= CHARS_MAX && name.matches("\\w[\\w.-]*");
    }
}
