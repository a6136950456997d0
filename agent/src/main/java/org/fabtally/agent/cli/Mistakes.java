package org.fabtally.agent.cli;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words a mistaken command line: what is wrong, and what was probably meant. */
final class Mistakes {
    /** What other tools, or other commands, call an option. It counts where the command has the one on the right. */
    private static final Map<String, String> KNOWN_AS = Map.of(
            "--since", "--from",
            "--until", "--to",
            "--from", "--at",
            "--at", "--to",
            "--counter", "--by",
            "--by", "--counter",
            "--count", "--limit",
            "--json", "--format",
            "--csv", "--format");

    private static final Set<String> TIME_OPTIONS = Set.of("--from", "--to", "--at", "--until");

    private Mistakes() {}

    /** Without its quotes a time parses too, but as midnight and a selector. */
    static void refuseSplitTime(String... words) {
        for (int at = 1; at < words.length; at++) {
            String[] before = words[at - 1].split("=", 2);
            String option = before.length == 2 || at == 1 ? before[0] : words[at - 2];
            String day = before[before.length - 1];
            if (TIME_OPTIONS.contains(option) && Times.isWholeDay(day) && Times.lacksItsDay(words[at])) {
                throw new UsageException(
                        "Put the time in quotes: %s '%s %s'.".formatted(option, day, words[at].strip()));
            }
        }
    }

    /** Refuses a selector that looks like a file's name, by one of these endings. */
    static void refuseFileNames(List<String> selectors, String endings, String option) {
        for (String selector : selectors) {
            if (selector.matches("(?i).*\\.(" + endings + ")")) {
                throw new UsageException("%s looks like a file. Put %s before it, or --select if it is a host."
                        .formatted(Spelling.quote(selector), option));
            }
        }
    }

    static String explain(ParameterException error) {
        CommandSpec spec = error.getCommandLine().getCommandSpec();
        String seeHelp = "See '" + spec.qualifiedName() + " --help'.";
        if (!(error instanceof UnmatchedArgumentException unmatched)
                || unmatched.getUnmatched().isEmpty()) {
            return error.getMessage() + ". " + seeHelp;
        }
        // Only the option's name is repeated: its value could be a secret.
        String word = unmatched.getUnmatched().get(0).split("=", -1)[0];
        if (word.startsWith("-")) {
            Set<String> options = spec.optionsMap().keySet();
            String meant = KNOWN_AS.getOrDefault(word, word);
            return "There is no option %s here. %s"
                    .formatted(
                            Spelling.quote(word),
                            Spelling.advice(options.contains(meant) ? meant : word, options, seeHelp));
        }
        Set<String> commands = spec.subcommands().keySet();
        if (commands.isEmpty()) {
            // backup takes its directory as an argument, so people give verify one too.
            String remedy = spec.name().equals("verify") ? "Name the directory to verify with --data." : seeHelp;
            return "The argument %s is one too many. %s".formatted(Spelling.quote(word), remedy);
        }
        if (spec.parent() == null && word.equals("restore")) {
            return "There is no command 'restore'. " + BackupCommand.TO_RESTORE;
        }
        String otherwise = spec.parent() == null
                ? seeHelp
                : "After '%s' comes one of %s.".formatted(spec.qualifiedName(), String.join(", ", commands));
        return "There is no command %s. %s".formatted(Spelling.quote(word), Spelling.advice(word, commands, otherwise));
    }
}
