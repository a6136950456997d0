package org.fabtally.agent.cli;

import picocli.CommandLine;

/** The real parser, for tests outside this package. */
public final class Grammar {
    private Grammar() {}

    /** Knows the named command alone, or all of them when there is none by that name. */
    public static CommandLine parser(String command) {
        return Main.parser(command);
    }

    /** Throws as the commands do for a {@code --set} that names no setting. */
    public static void checkAssignment(String assignment) {
        SetOptions set = new SetOptions();
        set.assignments.add(assignment);
        set.flags();
    }
}
