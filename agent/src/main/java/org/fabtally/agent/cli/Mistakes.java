package org.fabtally.agent.cli;

import java.util.Map;
import java.util.Set;
import org.fabtally.agent.text.Spelling;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words a command line that does not parse: what is wrong, and what was probably meant. */
final class Mistakes {
    /** What other tools, or other commands, call an option. It counts where the command has the one on the right. */
    private static final Map<String, String> KNOWN_AS = Map.of(
            "--since", "--from",
            "--until", "--to",
            "--at", "--to",
            "--counter", "--by",
            "--by", "--counter",
            "--count", "--limit",
            "--json", "--format",
            "--csv", "--format");

    private Mistakes() {}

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
