package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.cli.Scenario.port;

import java.nio.file.Path;
import java.util.List;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.LinkRate;
import org.fabtally.model.NodeType;
import org.fabtally.model.Speed;
import org.fabtally.peers.SimulatedFabric;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Any host sets its own description. */
class HostileNamesTest {
    private static final List<String> NAMES = List.of(
            "=HYPERLINK(\"x\",\"y\")",
            "a\u001b[2J\u009b\u202e\r\nforged,line",
            "w=0 s=99 lid 7 lmc 9 12xSDR #@",
            "x\"\nSwitch 8 \"S-1\"\ninclude \"none\"",
            "",
            "%s %n 计算节点 \ufffd",
            "\ufffd".repeat(64),
            "@SUM(1);+1",
            "plain");

    private static Scenario fabric;

    @BeforeAll
    static void record(@TempDir Path directory) {
        fabric = new Scenario(directory).node(0x10, NodeType.SWITCH, "enhanced port 0 lid 5 w=0");
        for (int i = 0; i < NAMES.size(); i++) {
            fabric.node(0x20 + 0x10L * i, i == 7 ? NodeType.ROUTER : NodeType.ADAPTER, NAMES.get(i));
            LinkRate rate = new LinkRate(new int[] {1, 2, 4, 8, 12}[i % 5], Speed.withId(i + 1));
            fabric.cable(port(0x10, i + 1), port(0x20 + 0x10L * i, 1), rate);
        }
        fabric.sweep();
        for (int i = 0; i < NAMES.size(); i++) {
            fabric.add(port(0x20 + 0x10L * i, 1), Counter.TRANSMIT_DATA_BYTES, 4);
            fabric.event(Event.Kind.NODE_RENAMED, port(0x20 + 0x10L * i, 1), NAMES.get(i));
        }
        fabric.sweep().stop();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "top",
                "events",
                "history",
                "history lid:3",
                "counters",
                "counters lid:3",
                "topology",
                "topology --list=nodes",
                "topology --list=ports"
            })
    void noFormatLetsANameActOnATerminalOrASpreadsheet(String command) {
        for (String format : List.of("table", "csv", "json")) {
            String[] words = (command + " --format=" + format).split(" ", -1);
            Outcome outcome = command.matches("counters.*|topology.*") ? fabric.ask(words) : fabric.askOverAll(words);
            assertThat(outcome.text()).contains("forged").doesNotContainPattern("[\u001b\u009b\u202e\r]|\nforged");
            if (format.equals("csv")) {
                assertThat(outcome.text()).doesNotContainPattern("(?m)(^|[,;])\"?[=+@]");
            }
        }
    }

    @Test
    void jsonKeepsEveryNameExactly() {
        assertThat(fabric.ask("topology", "--format=json").json().findValuesAsText("description"))
                .containsAll(NAMES);
    }

    @Test
    void aNameCanBeSelectedAsATableShowsIt() {
        assertThat(fabric.ask("counters", "a\\x1b[2J\\x9b\\u202e\\x0d\\x0aforged,line")
                        .text())
                .contains("0x0000000000000030");
    }

    @Test
    void theEmulatorLoadsTheIbnetdiscoverFormWithEveryRate() {
        var blueprint = Blueprints.parse(
                fabric.ask("topology", "--format=ibnetdiscover").text(), "the output");
        assertThat(blueprint.nodes()).hasSize(NAMES.size() + 1);
        assertThat(blueprint.cables().stream()
                        .map(cable -> cable.rate().speed())
                        .distinct())
                .hasSize(NAMES.size());
    }

    @Test
    void ibsimLoadsTheIbnetdiscoverForm() {
        try (SimulatedFabric ibsim = SimulatedFabric.start(
                fabric.ask("topology", "--format=ibnetdiscover").text())) {
            String found = ibsim.run("ibnetdiscover");
            for (int i = 0; i < NAMES.size(); i++) {
                assertThat(found).containsPattern("\\[%d]\\s+\"[HR]-%016x\"\\[1]".formatted(i + 1, 0x20 + 0x10 * i));
            }
            assertThat(found).contains("# \"w=0 s=99 lid 7 lmc 9 12xSDR #@\"", "# lid 4 lmc 0 ");
        }
    }
}
