package org.fabtally.agent.manual;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fabtally.agent.cli.Grammar;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Holds commands and options, wherever they are shown, to the real parser. */
class CommandLinesTest {
    private static final CommandLine ROOT = Grammar.parser("");
    private static final Set<String> COMMANDS = ROOT.getSubcommands().keySet();

    /** Options that the manual names, of programs that are not in this project. */
    private static final String FOREIGN =
            "--(web|collector|no-collector|exporter|perfquery|ibnetdiscover)\\..*" + "|--(sudo|skip-sl|device)";

    @RegisterExtension
    final Edits edits = new Edits();

    @Test
    void everyExampleInAPageParses() {
        for (Page page : Page.ALL) {
            page.lines("sh|console|").forEach(line -> parse(page, line, true));
        }
    }

    @Test
    void everyCommandInASentenceParses() {
        for (Page page : Page.ALL) {
            for (String span : page.spans()) {
                boolean bare = COMMANDS.contains(span.split(" ", -1)[0]) && span.contains(" -");
                // Those are the names of service records.
                if (!span.matches("fabtally (master|standby|inactive)")) {
                    parse(
                            page,
                            (bare ? "fabtally " : "")
                                    + span.replaceAll("COMMAND|…", "").replaceAll(" N\\b", " 1"),
                            false);
                }
            }
        }
    }

    @Test
    void everyCommandThatAMessageOrAShippedFileSuggestsParses() {
        String suggestion = "(?:'|: |Exec\\w+=\\S*/)(fabtally [a-z][^'\"\\n\\\\{]*)";
        Checkout.SHIPPED.forEach((path, text) -> Checkout.found(suggestion, text).stream()
                .filter(line -> path.startsWith("config/") || path.endsWith(".service"))
                .forEach(line -> parse(path, line, false)));
        Checkout.MAIN.forEach((path, text) -> Checkout.found("'(fabtally [a-z][^'\"\\n]*)'", text).stream()
                .filter(line -> !line.matches("fabtally (mark )?%.*"))
                .forEach(line -> parse(path, line, false)));
    }

    @Test
    void everyCommandsHelpHasExamplesThatParseAndDescribesEachOption() {
        for (CommandSpec command : below(ROOT).toList()) {
            String place = "the help of `" + command.qualifiedName() + "`";
            List<String> footer = String.join("\n", command.usageMessage().footer())
                    .formatted()
                    .lines()
                    .filter(line -> line.startsWith("  "))
                    .toList();
            footer.forEach(line -> parse(place, line, true));
            edits.require(
                    command.parent().parent() != null
                            || footer.stream()
                                    .anyMatch(line -> !ShellLine.calls(line).isEmpty()),
                    place,
                    "add an example to its footer");
            command.args()
                    .forEach(argument -> edits.require(
                            argument.hidden() || argument.description().length > 0, place, "describe " + argument));
        }
    }

    @Test
    void theTableOfCommandsHasThemAll() {
        Page page = Page.at("docs/commands.md");
        List<String> listed =
                page.keys("Command").stream().map(key -> key.split(" ", -1)[0]).toList();
        edits.requireSame(page, "command", listed, COMMANDS);
    }

    @Test
    void everyOptionThatAPageNamesExists() {
        Set<String> known = Stream.concat(
                        Stream.concat(Stream.of(ROOT.getCommandSpec()), below(ROOT))
                                .flatMap(command -> command.optionsMap().keySet().stream()),
                        Checkout.MAIN.entrySet().stream()
                                .filter(file -> file.getKey().startsWith("bench/"))
                                .flatMap(file -> Checkout.found("\"(--[\\w-]+)", file.getValue()).stream()))
                .collect(Collectors.toSet());
        for (Page page : Page.ALL) {
            for (String span : page.spans()) {
                for (String option : span.startsWith("--") ? Checkout.found("(--[\\w.-]+)", span) : List.<String>of()) {
                    edits.require(
                            known.contains(option) || option.matches(FOREIGN),
                            page,
                            "correct " + option + ", which no command takes; or add it to FOREIGN in this test");
                }
            }
        }
    }

    private static Stream<CommandSpec> below(CommandLine command) {
        return command.getSubcommands().values().stream()
                .flatMap(child -> Stream.concat(Stream.of(child.getCommandSpec()), below(child)));
    }

    /** The parser takes any text, so counters and measures are held to what completion offers. */
    private static void checkValues(ParseResult parsed) {
        parsed.subcommands().forEach(CommandLinesTest::checkValues);
        for (OptionSpec option : parsed.matchedOptions()) {
            if (option.longestName().matches("--by|--counter") && option.completionCandidates() != null) {
                Set<String> offered = new HashSet<>();
                option.completionCandidates().forEach(offered::add);
                for (String value :
                        String.join(",", option.originalStringValues()).split(",", -1)) {
                    if (!offered.contains(value) && !value.matches("[A-Z]+|%s")) {
                        throw new IllegalArgumentException(option.longestName() + " does not take " + value);
                    }
                }
            }
        }
    }

    /** @param whole false in a sentence, which may name a command or an option without what it needs */
    private void parse(Object place, String line, boolean whole) {
        for (List<String> words : ShellLine.calls(line)) {
            if (words.isEmpty() || words.get(0).equals("help")) {
                continue;
            }
            edits.requireSuccess(place, line.strip(), () -> {
                try {
                    checkValues(ROOT.parseArgs(words.toArray(String[]::new)));
                } catch (MissingParameterException e) {
                    if (whole) {
                        throw e;
                    }
                }
                for (int i = 1; i < words.size(); i++) {
                    if (words.get(i - 1).equals("--set") && !words.get(i).startsWith("KEY")) {
                        Grammar.checkAssignment(words.get(i));
                    }
                }
            });
        }
    }
}
