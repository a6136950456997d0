package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.cli.Scenario.HDR;
import static org.fabtally.agent.cli.Scenario.port;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.fabtally.agent.service.Route;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.NodeType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What a user learns from one command holds for every other: options, statuses, names and forms. */
class AgreementTest {
    private static final String RANGE = " --from=" + Scenario.timeOf(0) + " --to=" + Scenario.timeOf(2);

    /** Options that say whom to ask, or where the answer goes. */
    private static final Set<String> THE_CLIENTS_OWN = Set.of(
            "help", "fabric", "data", "config", "server", "token-file", "tls-ca", "output", "watch", "every", "file");

    /** Parameters that a command takes as arguments, or from its terminal. */
    private static final Set<String> NOT_OPTIONS =
            Set.of("zone", "width", "command", "argument", "directory", "name", "job", "renew", "release");

    private static Scenario fabric;

    @BeforeAll
    static void record(@TempDir Path directory) {
        fabric = new Scenario(directory)
                .node(0x100, NodeType.ADAPTER, "cn1")
                .node(0x200, NodeType.ADAPTER, "cn2")
                .node(0x300, NodeType.SWITCH, "leaf")
                .cable(port(0x100, 1), port(0x300, 1), HDR)
                .sweep()
                .cable(port(0x200, 1), port(0x300, 2), HDR)
                .event(Event.Kind.LINK_UP, port(0x300, 2), "up")
                .sweep()
                .add(port(0x100, 1), Counter.TRANSMIT_DATA_BYTES, 4000)
                .add(port(0x300, 1), Counter.SYMBOL_ERROR, 500)
                .sweep()
                .stop();
        ask("mark down cn2").text();
        ask("freeze --lease=forever").text();
    }

    @Test
    void anOptionHasOneLongNameAndTakesTheSameInEveryCommand() {
        Map<String, Set<String>> forms = new TreeMap<>();
        commands().flatMap(command -> command.options().stream()).forEach(option -> {
            assertThat(option.names()).filteredOn(name -> name.startsWith("--")).hasSize(1);
            assertThat(option.longestName()).matches("-(-[a-z]+)+");
            forms.computeIfAbsent(option.longestName(), name -> new TreeSet<>()).add(formOf(option));
        });

        // A ranking has one measure and a map several.
        assertThat(forms.remove("--by")).containsExactly("MEASURE", "MEASURE...");
        forms.forEach((name, taken) -> assertThat(taken).as(name).hasSize(1));
        assertThat(forms.keySet())
                .filteredOn(name -> forms.get(name).contains("TIME"))
                .as("moments; a length of time is a DURATION")
                .containsExactly("--at", "--from", "--to", "--until");
    }

    @Test
    void aQuerysOptionsAreItsRoutesParameters() {
        Map<Route, Set<String>> offered = new TreeMap<>();
        queries().forEach(command -> {
            Route route = ((QueryCommand) command.userObject()).route();
            Set<String> names = offered.computeIfAbsent(route, key -> new TreeSet<>());
            command.options().forEach(option -> names.add(option.longestName().substring(2)));
            assertThat(command.optionsMap()).as(command.qualifiedName()).containsKeys("--format", "--server", "--data");
            assertThat(command.findOption("--from") == null).isEqualTo(command.findOption("--to") == null);
        });

        offered.forEach((route, names) -> {
            Set<String> taken = new TreeSet<>(route.parameters());
            taken.removeAll(route == Route.MARK ? Set.of("type", "end", "undo") : Set.of());
            taken.removeAll(NOT_OPTIONS);
            names.removeAll(THE_CLIENTS_OWN);
            assertThat(names).as(route.label()).isEqualTo(taken);
        });
    }

    @Test
    void theSameMistakeGetsTheSameWordsAndStatus() {
        record Mistake(String option, String value, int status, String words) {}
        List<Mistake> mistakes = List.of(
                new Mistake("--format", "xml", 2, "--format cannot be 'xml'"),
                new Mistake("--from", "soon", 2, "--from 'soon' is not a time"),
                new Mistake("--at", "soon", 2, "--at 'soon' is not a time"),
                new Mistake("--limit", "0", 2, "--limit cannot be '0'"),
                new Mistake("--values", "odd", 2, "--values cannot be 'odd'"),
                new Mistake("--counter", "odd", 2, "There is no counter 'odd'"),
                new Mistake("--counter", "link_quality", 1, "InfiniBand has no counter link_quality"),
                new Mistake("--select", "nowhere", 1, "No port matches 'nowhere'"));
        Map<String, String> needs = Map.of(
                "mark repaired", " cn1",
                "mark maintenance", " cn1 --until=1h",
                "mark down", " cn1",
                "mark end", " 1",
                "mark undo", " 1",
                "clear", " cn1",
                "backup", " /nonexistent/backup",
                "job", " cn1");

        queries().forEach(command -> {
            String name = command.qualifiedName().replaceFirst("^fabtally ", "");
            for (Mistake mistake : mistakes) {
                // To job, a host without an adapter is a result.
                if (command.findOption(mistake.option) != null && !(name.equals("job") && mistake.status == 1)) {
                    String line = name + needs.getOrDefault(name, "") + " " + mistake.option + "=" + mistake.value;
                    Outcome outcome = ask(line);
                    assertThat(outcome.err()).as(line).contains(mistake.words).hasLineCount(1);
                    assertThat(outcome.status()).as(line).isEqualTo(name.equals("check") ? 3 : mistake.status);
                }
            }
        });
    }

    static Stream<String> answers() {
        return Stream.concat(
                Stream.concat(views(), Stream.of("check", "job cn1", "topology", "export"))
                        .map(line -> line + RANGE),
                Stream.of(
                        "status",
                        "topology",
                        "topology --list=nodes",
                        "topology --list=ports",
                        "counters",
                        "mark list",
                        "freeze list",
                        "group --list=terms",
                        "perfmgr pc",
                        "verify",
                        "config show"));
    }

    static Stream<String> views() {
        return Stream.of(
                "sweeps",
                "events",
                "counters",
                "history",
                "top",
                "map",
                "timeline",
                "image",
                "export",
                "group",
                "group All",
                "group All --list=ports",
                "group All --list=nodes",
                "group All --list=links",
                "group --list=load");
    }

    @ParameterizedTest
    @MethodSource("answers")
    void namesAndFormsAreTheSameInEveryAnswer(String line) throws IOException {
        JsonNode json = new ObjectMapper().readTree(ask(line + " --format=json").out());
        List<String> columns = List.of(ask(line + " --format=csv")
                .out()
                .lines()
                .findFirst()
                .orElseThrow()
                .split(",", -1));

        assertThat(json).isNotEmpty();
        holdToTheVocabulary(json, "");
        holdToTheVocabulary(columns);
        if (columns.contains("guid") && columns.contains("port")) {
            assertThat(columns).containsSequence("guid", "port");
        }
        JsonNode rows = json.isArray() ? json : json.has("rows") ? json.get("rows") : json.path("ports");
        if (rows.isArray() && rows.get(0).valueStream().noneMatch(JsonNode::isContainerNode)) {
            assertThat(namesOf(rows.get(0)))
                    .as("a JSON row's fields are the CSV's columns")
                    .isEqualTo(columns);
        }
    }

    @ParameterizedTest
    @MethodSource("views")
    void anEmptyRangeIsAnAnswerThatSaysWhatIsStored(String line) {
        for (String format : List.of("table", "json", "csv")) {
            Outcome outcome = ask(line + " --from=2020-01-01 --to=2020-01-02 --format=" + format);

            assertThat(outcome.status()).as(outcome.err()).isZero();
            assertThat(outcome.out() + outcome.err()).containsOnlyOnce("Stored readings run from 2026-03-01 12:00:00");
            assertThat(outcome.err()).contains("Stored readings");
        }
    }

    @ParameterizedTest
    @MethodSource("views")
    void onlyAnAnswerAboutThePresentWarnsThatSweepsHaveStopped(String line) {
        assertThat(ask(line).err()).containsOnlyOnce("old: no agent is running.");
        assertThat(ask(line + RANGE).err()).doesNotContain("no agent", "Stored readings");
    }

    @ParameterizedTest
    @ValueSource(strings = {"topology", "counters", "top", "map", "group", "image", "freeze"})
    void aMomentBeforeTheHistoryIsAnError(String command) {
        Outcome outcome = ask(command + " --at=2020-01-01");

        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("2020-01-01 00:00:00 UTC. Stored readings run from");
    }

    private static void holdToTheVocabulary(JsonNode value, String name) {
        if (value.isArray()) {
            value.forEach(item -> holdToTheVocabulary(item, name));
        } else if (value.isObject()) {
            // The two ends of a finding or a ranked link are the one place where a port has a name.
            if (!name.equals("ends")) {
                holdToTheVocabulary(namesOf(value));
            }
            value.properties().forEach(field -> holdToTheVocabulary(field.getValue(), field.getKey()));
        } else if (value.isTextual() && name.endsWith("guid")) {
            assertThat(value.asText()).as(name).matches("0x[0-9a-f]{16}");
        } else if (value.asText().matches("\\d{4}-\\d\\d-\\d\\d.*")) {
            assertThat(value.asText()).as(name).matches("[\\d-]{10}T[\\d:]{8}\\.\\d{3}Z");
        } else if (name.matches(".*_(ms|us|bytes|per_second|share)|(peer_)?(port|lid)") && !value.isNull()) {
            assertThat(value.isNumber()).as("%s is a number", name).isTrue();
        }
    }

    private static void holdToTheVocabulary(List<String> names) {
        assertThat(names).doesNotHaveDuplicates().allMatch(name -> name.matches("[a-z][a-z0-9]*(_[a-z0-9]+)*"));
        assertThat(names)
                .noneMatch(name -> name.matches("peer_name|(send|sent|xmit|rcv|tx|rx)_.*|.*_(millis|seconds)"));
        if (names.contains("port")) {
            assertThat(names).as("a port's node is called node").doesNotContain("name");
        }
    }

    private static List<String> namesOf(JsonNode object) {
        List<String> names = new ArrayList<>();
        object.fieldNames().forEachRemaining(names::add);
        return names;
    }

    private static String formOf(OptionSpec option) {
        return option.arity().max() == 0 ? "" : option.paramLabel() + (option.isMultiValue() ? "..." : "");
    }

    private static Stream<CommandSpec> queries() {
        return commands().filter(command -> command.userObject() instanceof QueryCommand);
    }

    private static Stream<CommandSpec> commands() {
        return Main.parser("").getSubcommands().values().stream()
                .flatMap(command -> Stream.concat(Stream.of(command), command.getSubcommands().values().stream()))
                .map(CommandLine::getCommandSpec);
    }

    private static Outcome ask(String line) {
        return fabric.ask(line.split(" ", -1));
    }
}
