package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.cli.Scenario.HDR;
import static org.fabtally.agent.cli.Scenario.port;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.fabtally.model.Counter;
import org.fabtally.model.NodeType;
import org.fabtally.model.Quality;
import org.fabtally.peers.RealFiles;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code check}, {@code mark} and {@code scan} as they are typed. */
class CheckCommandsTest {
    private static final String HOSTILE = "cn2 \"$(x)\"|\u001b[2J\n=1 " + "y".repeat(90);

    @TempDir
    Path scratch;

    private Scenario scenario;

    /** gpu01's second adapter has a critical cable, the hostile host a warning, and the namesakes are fine. */
    @BeforeEach
    void record() {
        scenario = new Scenario(scratch.resolve("data")).node(0x100, NodeType.SWITCH, "leaf1");
        List<String> hosts = List.of("gpu01 mlx5_0", "gpu01 mlx5_1", HOSTILE, "twin", "twin");
        for (int i = 1; i <= hosts.size(); i++) {
            scenario.node(0x200 + 16 * i, NodeType.ADAPTER, hosts.get(i - 1))
                    .cable(port(0x100, i), port(0x200 + 16 * i, 1), HDR);
        }
        scenario.sweep()
                .sweep()
                .add(port(0x220, 1), Counter.SYMBOL_ERROR, 5000)
                .add(port(0x100, 3), Counter.SYMBOL_ERROR, 20)
                .sweep()
                .sweep()
                .stop();
    }

    @Test
    void jsonHasTheAgreedShapeWorstFirst() throws IOException {
        Outcome outcome = scenario.askOverAll("check", "--format=json");
        JsonNode findings = json(outcome).get("findings");
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(findings.findValuesAsText("severity")).containsExactly("critical", "warning");
        assertThat(findings.get(0).fieldNames())
                .toIterable()
                .startsWith("kind", "severity", "summary", "advice", "ends");
        assertThat(findings.at("/0/ends"))
                .hasToString("[{\"guid\":\"0x0000000000000220\",\"port\":1,\"name\":\"gpu01 mlx5_1\"},"
                        + "{\"guid\":\"0x0000000000000100\",\"port\":2,\"name\":\"leaf1\"}]");
        assertThat(findings.at("/0/since").asText()).isEqualTo("2026-03-01T12:00:20.000Z");
    }

    @Test
    void selectorsAndFiltersSetTheStatus() {
        assertThat(scenario.askOverAll("check", "gpu01").status()).isEqualTo(2);
        assertThat(scenario.askOverAll("check", "gpu01 mlx5_0").status()).isZero();
        assertThat(scenario.askOverAll("check", "twin").text()).startsWith("OK: No findings on 2 cables\n");
        assertThat(scenario.askOverAll("check", "leaf1:3").status()).isEqualTo(1);
        assertThat(scenario.askOverAll("check", "leaf1:3", "--fail-on=critical").status())
                .isZero();
        assertThat(scenario.askOverAll("check", "--kind=slow,down").status()).isZero();
    }

    @Test
    void whateverKeepsItFromKnowingIsStatusThree() {
        List<Outcome> outcomes = List.of(
                scenario.ask("check"),
                scenario.ask("check", "--from=2020-01-01", "--to=2020-01-02"),
                scenario.ask("check", "--from=soon"),
                scenario.askOverAll("check", "nobody"),
                scenario.askOverAll("check", "twin,nobody"),
                scenario.askOverAll("check", "gpu[01-02]"),
                Outcome.of("scan", "--emulate=fat-tree:2", "--interval=20ms", "lid:1,nobody"),
                scenario.askOverAll("check", "--kind=odd"),
                scenario.askOverAll("check", "--evidence"),
                scenario.askOverAll("check", "--thresholds=" + scratch.resolve("absent")),
                Outcome.of("check"),
                Outcome.of("scan", "--emulate=" + scratch.resolve("absent")),
                Outcome.of("scan", "--emulate=fat-tree:2", "--set=emulator.loss=1", "--set=timeout=1ms"),
                Outcome.of("scan", "--emulate=fat-tree:2", "--sweeps=1"));
        assertThat(outcomes).allSatisfy(outcome -> {
            assertThat(outcome.status()).isEqualTo(3);
            assertThat(outcome.out()).startsWith("UNKNOWN: ");
        });
        assertThat(Outcome.of("check", "--nonsense").status()).isEqualTo(3);
        assertThat(Outcome.of("scan", "--clear-counters").status()).isEqualTo(3);
    }

    @Test
    void aNodesNameCanBreakNeitherTheFirstLineNorTheTerminal() {
        String out = scenario.askOverAll("check", "--evidence", "leaf1:3").out();
        assertThat(out.lines().findFirst().orElseThrow())
                .hasSizeLessThanOrEqualTo(120)
                .matches("WARNING: [\\w .,]+");
        assertThat(out).doesNotContain("\u001b").doesNotContain("\n=1");
    }

    @Test
    void theSitesFilesCountFromFlagsAndFromSettings() throws IOException {
        Path cables =
                Files.writeString(scratch.resolve("c.csv"), "\uFEFFSwitch;Port;Label;Rack\r\nleaf1;2;C-07;R12\r\n");
        Path limits = Files.writeString(scratch.resolve("limits"), "SymbolErrorCounter=20\r\n");
        Path file = Files.writeString(scratch.resolve("s.toml"), "[check]\ncables = 'c.csv'\nthresholds = 'limits'\n");
        for (Outcome outcome : List.of(
                scenario.askOverAll("check", "--format=json", "--cables=" + cables, "--thresholds=" + limits),
                scenario.askOverAll("check", "--format=json", "--config=" + file))) {
            assertThat(json(outcome).get("findings")).hasSize(1);
            assertThat(json(outcome).at("/findings/0/cable")).hasToString("{\"label\":\"C-07\",\"rack\":\"R12\"}");
        }
        Files.writeString(cables, "nonsense");
        Outcome unlabelled = scenario.askOverAll("check", "--config=" + file);
        assertThat(unlabelled.status()).isEqualTo(2);
        assertThat(unlabelled.err()).contains("without labels");
        assertThat(Outcome.of("config", "check", "--config=" + file).status()).isEqualTo(1);
    }

    @Test
    void evidenceHasBothEndsAndTheHoursWithErrors() throws IOException {
        JsonNode evidence = json(scenario.askOverAll("check", "--evidence", "gpu01 mlx5_1", "--format=json"))
                .get("evidence");
        assertThat(evidence).hasSize(1);
        assertThat(evidence.at("/0/identity/0").toString()).contains("gpu01 mlx5_1", "leaf1");
        assertThat(evidence.at("/0/hours/0/symbol_error").asLong()).isEqualTo(5000);
        assertThat(evidence.at("/0/hours/0/bit_error_rate").asText()).isEqualTo("8.3e-10");
    }

    @Test
    void marksAreKeptWithWhoAndWhyAndCanBeUndone() {
        scenario.ask("mark", "repaired", "gpu01", "--at", Scenario.timeOf(2), "--author=ada", "--reason=new cable")
                .text();
        assertThat(scenario.ask("mark", "maintenance", "leaf1:3", "--at", Scenario.timeOf(0), "--until=1h")
                        .text())
                .contains("is over. It ran from 2026-03-01 12:00:00 to 2026-03-01 13:00:00 UTC");
        assertThat(scenario.askOverAll("check").text()).contains("(1 silenced)", "mark 1 by ada: new cable");

        scenario.ask("mark", "undo", "1", "--author=bob").text();
        assertThat(scenario.askOverAll("check").status()).isEqualTo(2);
        JsonNode marks = scenario.ask("mark", "list", "--format=json").json();
        assertThat(marks.findValuesAsText("state")).containsExactly("undone", "ended");
        assertThat(marks.at("/0/undone_by").asText()).isEqualTo("bob");
        assertThat(scenario.ask("mark", "list", "leaf1:3", "--format=json").json())
                .hasSize(1);
    }

    @Test
    void aPlannedMarkShowsItsStartAndCanBeUndoneButNotEnded() {
        assertThat(scenario.ask("mark", "down", "leaf1:3", "--at=2200-01-01 08:00", "--until=+4h")
                        .text())
                .contains("may be down from 2200-01-01 08:00:00 UTC until 2200-01-01 12:00:00 UTC");
        assertThat(scenario.ask("mark", "end", "1").err()).contains("has not begun", "mark undo 1");
        scenario.ask("mark", "undo", "1").text();
        assertThat(scenario.ask("mark", "end", "1").err()).contains("already undone");
    }

    @Test
    void aWrongMarkIsRefusedAndNotKept() {
        assertThat(scenario.ask("mark", "repaired").status()).isEqualTo(2);
        assertThat(scenario.ask("mark", "maintenance", "leaf1").status()).isEqualTo(2);
        assertThat(scenario.ask("mark", "down", "leaf1", "--until=-1h").status())
                .isEqualTo(2);
        assertThat(scenario.ask("mark", "maintenance", "leaf1", "--at=14:00", "--until=16:00")
                        .err())
                .contains("'today 14:00' or 'tomorrow 14:00'");
        assertThat(scenario.ask("mark", "down", "leaf1", "--at=2:00").err()).contains("Add the day");
        assertThat(scenario.ask("mark", "down", "nobody").status()).isEqualTo(1);
        assertThat(scenario.ask("mark", "undo", "7").status()).isEqualTo(1);
        assertThat(scenario.ask("mark", "list").text()).isEqualTo("No marks.\n");
    }

    @Test
    void aScanOfAHealthyFabricIsFineAndLeavesNoDirectory() {
        Path unused = scratch.resolve("unused");
        assertThat(Outcome.of("scan", "--emulate=fat-tree:4", "--interval=20ms", "--data=" + unused)
                        .text())
                .startsWith("OK: No findings on 48 cables\n");
        assertThat(unused).doesNotExist();
    }

    @Test
    void ofRealFabricsOnlyTheDegradedLinkIsSlow() throws IOException {
        JsonNode one = json(scan("qdr-one-slow-link.ports")).get("findings");
        assertThat(one.findValuesAsText("kind")).containsExactly("slow");
        assertThat(one.at("/0/ends/1/name").asText()).startsWith("node008");
        assertThat(scan("hdr-mixed-speed-small.topo").json().get("findings")).isEmpty();
    }

    private static Outcome scan(String file) {
        return Outcome.of("scan", "--emulate=" + RealFiles.path(file), "--interval=20ms", "--format=json");
    }

    private static JsonNode json(Outcome outcome) throws IOException {
        return new ObjectMapper().readTree(outcome.out());
    }

    @Test
    void aCommandInTheAdviceStaysOnOneLineWhateverComesBeforeIt() {
        Scenario names = new Scenario(scratch.resolve("names")).node(0x100, NodeType.SWITCH, "leaf1");
        int hosts = 40;
        for (int i = 1; i <= hosts; i++) {
            names.node(0x200 + 16 * i, NodeType.ADAPTER, "n".repeat(i))
                    .cable(port(0x100, i), port(0x200 + 16 * i, 1), HDR);
        }
        names.sweep().sweep();
        for (int i = 1; i <= hosts; i++) {
            names.add(port(0x100, i), Counter.SYMBOL_ERROR, 5000);
        }
        names.sweep().stop();

        assertThat(names.askOverAll("check").out().lines())
                .filteredOn(line -> line.matches(".*'fabtally mark repaired 0x0+100:\\d+'.*"))
                .hasSize(hosts);
    }

    @Test
    void aCounterThatFilledAndWasClearedStillGivesALowerBound() {
        long bit = Counter.RECEIVE_ERRORS.bit();
        Scenario filled = new Scenario(scratch.resolve("filled"))
                .node(0x100, NodeType.SWITCH, "leaf1")
                .node(0x200, NodeType.ADAPTER, "cn1")
                .cable(port(0x100, 1), port(0x200, 1), HDR)
                .sweep()
                .sweep()
                .add(port(0x100, 1), Counter.RECEIVE_ERRORS, 65_535)
                .flag(port(0x100, 1), new Quality(bit, 0, 0, 0, false))
                .sweep()
                .sweep()
                .stop();

        assertThat(filled.askOverAll("check").out()).contains("counted at least 65,535 receive_errors");
    }

    @Test
    void configCheckTakesSettingsAsRunDoes() {
        assertThat(Outcome.of("config", "check", "--set=storage.raw_retention=30d", "--data=" + scratch.resolve("new"))
                        .text())
                .containsPattern("storage.raw_retention +30d +flag");
        assertThat(Outcome.of("config", "show", "--set=storage.raw_retention=1M")
                        .err())
                .contains("storage.raw_retention cannot be '1M'");
    }

    @Test
    void onePortIsNotCalledPorts() {
        String file = scratch.resolve("one.csv").toString();
        String data = "--data=" + scratch.resolve("one");
        scenario.askOverAll("export", "leaf1:1", "--output=" + file).text();

        assertThat(Outcome.of("import", file, data).text()).contains("4 readings of 1 port in 4 sweeps");
        assertThat(Outcome.of("top", "--by=errors", "--from=" + Scenario.timeOf(0), data)
                        .text())
                .contains("on the one port that was read");
    }
}
