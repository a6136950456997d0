package org.fabtally.agent.manual;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a line into commands and words as a shell would, as far as the manual's examples need. */
final class ShellLine {
    private static final Pattern TOKEN =
            Pattern.compile("(?<comment>#.*)|(?<end><\\(|[|;&()])|(?<redirection>\\d?[<>]+ *\\S+)"
                    + "|(?<word>(?:'[^']*'|\"[^\"]*\"|\\$\\([^)]*\\)|[^\\s'\"|;&()<>])+)");
    private static final Pattern QUOTED = Pattern.compile("'([^']*)'|\"([^\"]*)\"");

    /** What runs the command that follows it. */
    private static final String WRAPPER = "(^|[|;&] *)(\\$ |sudo -u \\S+ |sudo |ssh \\S+ |ibsim-run |[A-Z_]+=\\S* )+";

    private ShellLine() {}

    /** The words of each command, without comments, redirections and wrappers such as {@code sudo}. */
    static List<List<String>> commands(String line) {
        List<List<String>> commands = new ArrayList<>(List.of(new ArrayList<>()));
        for (Matcher token = TOKEN.matcher(line.strip().replaceAll(WRAPPER, "$1")); token.find(); ) {
            if (token.group("end") != null) {
                commands.add(new ArrayList<>());
            } else if (token.group("word") != null) {
                commands.get(commands.size() - 1)
                        .add(QUOTED.matcher(token.group()).replaceAll("$1$2"));
            }
        }
        commands.removeIf(List::isEmpty);
        return commands;
    }

    static boolean isFabtally(List<String> command) {
        return command.get(0).matches("(\\./)?fabtally");
    }

    /** The arguments of each {@code fabtally} in the line. */
    static List<List<String>> calls(String line) {
        return commands(line).stream()
                .filter(ShellLine::isFabtally)
                .map(command -> command.subList(1, command.size()))
                .toList();
    }
}
