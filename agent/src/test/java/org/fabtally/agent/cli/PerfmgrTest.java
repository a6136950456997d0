package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fabtally.agent.cli.Scenario.HDR;
import static org.fabtally.agent.cli.Scenario.port;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.perfmgr.ConsoleCommand;
import org.fabtally.agent.service.Route;
import org.fabtally.agent.service.StoppedDirectory;
import org.fabtally.agent.settings.Setting;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.Redirect;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Counter;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortKey;
import org.fabtally.model.Quality;
import org.fabtally.transport.source.ChannelSources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PerfmgrTest {
    private static final String SWITCH = "MF0;leaf1:MQM8700/U1";
    private static final PortKey HOST = port(0x20, 1);

    @TempDir
    Path folder;

    private Scenario twoHosts() {
        return new Scenario(folder)
                .node(0x10, NodeType.SWITCH, SWITCH)
                .node(0x20, NodeType.ADAPTER, "cn1 HCA-1")
                .node(0x30, NodeType.ADAPTER, "cn2 HCA-1")
                .cable(port(0x10, 1), HOST, HDR)
                .cable(port(0x10, 2), port(0x30, 1), HDR);
    }

    @Test
    void totalsCountFromTheFirstReadingAndThenFromAClear() {
        Scenario fabric = twoHosts()
                .sweep()
                .add(HOST, Counter.SYMBOL_ERROR, 7)
                .sweep()
                .sweep()
                .stop();
        assertThat(fabric.ask("perfmgr", "print_errors").text()).isEqualTo("""
                "cn1 HCA-1" 0x20 active TRUE port 1
                     Last Reset           : Sun Mar  1 12:00:00 2026
                     Last Error Update    : Sun Mar  1 12:00:20 2026
                     symbol_err_cnt       : 7
                """);
        assertThat(fabric.ask("pm", "clear_counters").text()).isEmpty();
        assertThat(fabric.ask("pm", "pe").text()).isEmpty();
        assertThat(fabric.ask("pm", "pc", "0x20").text()).contains("Last Reset           : Sun Mar  1 12:00:20 2026");
        assertThat(fabric.ask("counters", "cn1", "--values=total", "--format=json")
                        .json()
                        .findValue("symbol_error")
                        .asInt())
                .isEqualTo(7);
    }

    @Test
    void aNameMayHaveAColonOfItsOwn() {
        Scenario fabric = twoHosts().sweep().stop();
        assertThat(fabric.ask("pm", "pc", SWITCH).text()).contains("port 1\n", "port 2\n");
        assertThat(fabric.ask("pm", "pc", SWITCH + ":2").text())
                .contains("port 2\n")
                .doesNotContain("port 1\n");
        assertThat(fabric.ask("pm", "pc", "nosuch:1")).isEqualTo(new Outcome(1, "Node nosuch not found...\n", ""));
    }

    @Test
    void whatTheFormsCannotSayIsInANoteAndInJson() {
        Scenario fabric = twoHosts()
                .lacks(HOST, Counter.TRANSMIT_WAIT)
                .add(HOST, Counter.TRANSMIT_DATA_BYTES, 1024)
                .flag(HOST, new Quality(Counter.SYMBOL_ERROR.bit(), 0, 0, 0, false))
                .sweep()
                .stop();
        Outcome text = fabric.ask("pm", "pc", "cn1", "HCA-1");
        assertThat(text.out()).contains("xmit_data            : 256 (1024.000B)");
        assertThat(text.err()).contains("lower bound");
        JsonNode row = fabric.ask("pm", "pc", "0x20", "--format=json").json().get(0);
        assertThat(row.get("transmit_data_bytes").asInt()).isEqualTo(1024);
        assertThat(row.get("transmit_wait").isNull()).isTrue();
        assertThat(row.get("quality").asText()).isEqualTo("saturated:symbol_error");
    }

    @Test
    void noDescriptionBreaksAForm() {
        List<String> names = List.of(
                "=HYPERLINK(\"x\")",
                "a\u001b[2J\u009b\r\nforged\tcell",
                "x\" 0x1 active TRUE port 1",
                "%s %n \ufffd",
                "");
        Scenario fabric = new Scenario(folder).node(0x10, NodeType.SWITCH, "@leaf");
        for (int i = 0; i < names.size(); i++) {
            fabric.node(0x20 + 0x10L * i, NodeType.ADAPTER, names.get(i))
                    .cable(port(0x10, i + 1), port(0x20 + 0x10L * i, 1), HDR)
                    .add(port(0x20 + 0x10L * i, 1), Counter.LINK_DOWNED, 1);
        }
        fabric.sweep().stop();
        String machine = fabric.ask("pm", "dump_counters", "mach", "-o", "-").text();
        assertThat(machine).doesNotContainPattern("(?m)[\u001b\u009b\r\"]|^[=@]");
        assertThat(machine.lines().filter(line -> !line.isEmpty()))
                .hasSize(1 + 3 * names.size())
                .allSatisfy(line -> assertThat(line.split("\t", -1)).hasSize(28));
        for (String command : List.of("pc", "pe")) {
            assertThat(fabric.ask("pm", command).text().lines().filter(line -> !line.startsWith("     ")))
                    .hasSize(command.equals("pc") ? 2 * names.size() : names.size())
                    .allMatch(line -> line.matches("\"[^\"\\p{Cc}]*\" 0x\\d0 active TRUE port \\d"));
        }
        assertThat(fabric.ask("pm", "pe", "\\x3dHYPERLINK(\\x22x\\x22)").text()).contains("0x20");
        assertThat(fabric.ask("pm", "pe", "--format=json").json().findValuesAsText("node"))
                .isEqualTo(names);
        assertThat(fabric.ask("pm", "pc", "no\nsuch\u001b").out()).isEqualTo("Node no\\x0asuch\\x1b not found...\n");
    }

    @Test
    void missingNodesAreDroppedOrKeptUntilCleared() throws IOException {
        Scenario fabric = twoHosts().sweep().lose(0x20).sweep().stop();
        String keep =
                "--config=" + Files.writeString(folder.resolve("a.toml"), "[perfmgr]\nremove_missing_nodes = false");
        assertThat(fabric.ask("pm", "pc").text()).contains("cn2").doesNotContain("cn1");
        assertThat(fabric.ask("pm", "pc", keep).text()).contains("\"cn1 HCA-1\" 0x20 active FALSE port 1");
        assertThat(fabric.ask("pm", "clear_inactive", keep).text()).isEqualTo("Removed 1 nodes from Database\n");
        assertThat(fabric.ask("pm", "clear_inactive", keep).text()).isEqualTo("Removed 0 nodes from Database\n");
        assertThat(fabric.ask("pm", "pc", keep).text()).doesNotContain("cn1");
    }

    @Test
    void theConsoleSteersARunningAgent() throws IOException {
        Blueprint blueprint = Blueprint.builder()
                .addAdapter(0x100, "admin", 1)
                .addAdapter(0x110, "cn\"1\n", 1)
                .addSwitch(0xA01, "leaf1", 8)
                .cable(0xA01, 1, 0x100, 1)
                .cable(0xA01, 2, 0x110, 1)
                .localPort(port(0x100, 1))
                .build();
        EmulatedFabric fabric = new EmulatedFabric(blueprint, 1, System::nanoTime);
        int spare = fabric.subnetManager().spareLid();
        int own = fabric.port(port(0x110, 1)).lid();
        fabric.port(port(0x110, 1)).redirect(Redirect.to(spare, 5));
        Path data = folder.resolve("data");
        try (LiveRun agent = new LiveRun(data, Map.of(), ChannelSources.relayed(fabric.attach()))) {
            assertThat(agent.ask("pm dump_redir").text()).isEqualTo("""

                    Redirection Table
                    -----------------
                       Node GUID       ESP0   Name
                       ---------       ----   ----
                       0x110 0      cn\\x221

                       Port Valid  LIDs     PKey  QP    PKey Index
                       ---- -----  ----     ----  --    ----------
                       1    1      %d->%d  0xffff 0x5   0

                    """.formatted(own, spare));
            agent.ask("pm clear_redir admin").text();
            assertThat(agent.ask("pm dump_redir --format=json").json()).hasSize(1);
            agent.ask("pm clear_redir 0x110").text();
            assertThat(agent.ask("pm dump_redir --format=json").json()).isEmpty();
            agent.sweep();
            assertThat(agent.ask("pm dump_redir --format=csv").text()).contains("0x0000000000000110,1,");

            agent.ask("pm dump_counters mach").text();
            assertThat(data.resolve("opensm_port_counters.log")).content().contains("leaf1\t0xa01\tTRUE\t2\t");

            agent.ask("pm disable").text();
            assertThat(agent.ask("pm sweep").err()).contains("disabled");
            agent.ask("pm sweep_time 1").text();
            JsonNode status = agent.ask("pm status --format=json").json();
            assertThat(status.get("enabled").asBoolean()).isFalse();
            assertThat(status.get("interval_ms").asInt()).isEqualTo(1000);
            agent.ask("pm enable").text();
            LiveRun.await(() -> agent.sweeps() >= 4);
        }
    }

    @Test
    void omniPathsOwnCountersAreListedAndCleared() {
        EmulatedFabric fabric = new EmulatedFabric(Blueprints.fatTree(2).asOmniPath(), 1, System::nanoTime);
        fabric.stopTraffic();
        fabric.add(fabric.localPort(), Counter.UNCORRECTABLE_ERRORS, 3);
        try (LiveRun agent = new LiveRun(folder.resolve("data"), Map.of(), ChannelSources.relayed(fabric.attach()))) {
            assertThat(agent.ask("pm pe").text()).contains("     UncorrectableErrors  : 3\n");
            assertThat(agent.ask("pm pe --format=json").json().findValuesAsText("uncorrectable_errors"))
                    .contains("3");
            assertThat(agent.ask("pm pc").text()).contains("PortRcvFECN").doesNotContain("symbol_err_cnt");
            List<String> rows =
                    agent.ask("pm dump_counters mach -o -").text().lines().toList();
            assertThat(rows.get(1)).contains("Update\tsymbol_err_cnt\t", "\tmulticast_rcv_pkts\tFMConfigErrors\t");
            assertThat(rows.get(2).split("\t", -1)).hasSize(38);

            agent.ask("pm clear_counters").text();
            assertThat(agent.ask("pm pe").text()).isEmpty();
        }
    }

    @Test
    void adaptersThatOpenSmIgnoredAreNeitherListedNorFoundSilent() throws IOException {
        Path conf = Files.writeString(folder.resolve("opensm.conf"), "perfmgr_ignore_cas TRUE");
        EmulatedFabric fabric = new EmulatedFabric(Blueprints.fatTree(4), 1, System::nanoTime);
        Map<Setting, String> flags = Map.of(Setting.OPENSM_CONF, conf.toString());
        try (LiveRun agent = new LiveRun(folder.resolve("data"), flags, ChannelSources.relayed(fabric.attach()))) {
            agent.sweep();
            agent.sweep();
            assertThat(agent.ask("pm pc").text()).contains("leaf").doesNotContain("HCA");
            assertThat(agent.ask("check --format=json").out())
                    .contains("findings")
                    .doesNotContain("unreachable");
        }
    }

    @Test
    void theAgentLogsWhatItTookOverAndTheErrorsThatItFinds() throws IOException {
        Path log = folder.resolve("log");
        Path logging = Files.writeString(folder.resolve("logback.xml"), """
                <configuration>
                  <appender name="file" class="ch.qos.logback.core.FileAppender">
                    <file>%s</file><encoder><pattern>%%level %%msg%%n</pattern></encoder>
                  </appender>
                  <root level="warn"><appender-ref ref="file"/></root>
                </configuration>
                """.formatted(log));
        Path conf = Files.writeString(folder.resolve("opensm.conf"), "perfmgr TRUE\ntransaction_retries 5");
        EmulatedFabric fabric = new EmulatedFabric(Blueprints.fatTree(2), 1, System::nanoTime);
        fabric.port(fabric.livePorts().stream()
                        .filter(key -> key.number() != 0)
                        .findFirst()
                        .orElseThrow())
                .setCounterRate(Counter.SYMBOL_ERROR, 1e6);
        Map<Setting, String> flags = Map.of(
                Setting.OPENSM_CONF,
                conf.toString(),
                Setting.LOG_CONFIG,
                logging.toString(),
                Setting.LOG_LEVEL,
                "info");
        try (LiveRun agent = new LiveRun(folder.resolve("data"), flags, ChannelSources.relayed(fabric.attach()))) {
            agent.sweep();
        }
        assertThat(Files.readString(log))
                .contains("took over retries = 5", "perfmgr is TRUE")
                .containsPattern(
                        "WARN perfmgr_log_errors: ERR 5431: SymbolErrorCounter : \\d+ : node .* connected to ");
    }

    @Test
    void aDumpFileThatCannotBeWrittenIsNamedWithItsSetting() throws IOException {
        Scenario fabric = twoHosts().sweep().stop();
        Path settings = Files.writeString(folder.resolve("a.toml"), "[perfmgr]\ndump_file = 'absent/dump'");
        Outcome outcome = fabric.ask("pm", "dump_counters", "--config=" + settings);
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("absent/dump", "perfmgr.dump_file");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sweep_tim          | 2 | "sweep_tim" option not found. Did you mean 'sweep_time'?
            sweep_time         | 2 | requires a time period
            sweep_time 0       | 2 | requires a positive time period
            sweep_time 1.5     | 2 | requires a positive time period
            clear_counters cn1 | 2 | takes no argument
            dump_counters csv  | 2 | takes mach or nothing
            pe -o file         | 2 | only with dump_counters
            disable            | 1 | needs a running agent
            status             | 1 | needs a running agent
            """)
    void whatCannotBeDoneIsRefusedInOneLine(String words, int status, String message) {
        Outcome outcome = twoHosts().sweep().stop().ask(("perfmgr " + words).split(" ", -1));
        assertThat(outcome.err()).contains(message).hasLineCount(1);
        assertThat(outcome.status()).isEqualTo(status);
    }

    @Test
    void theRouteThatAnyoneMayAskChangesNothing() throws IOException {
        twoHosts().sweep().stop();
        assertThat(Route.PERFMGR_CONTROL.access()).isEqualTo(Route.Access.WRITE);
        for (ConsoleCommand command : ConsoleCommand.values()) {
            if (command.needsControl() && command != ConsoleCommand.DUMP_COUNTERS) {
                var parameters = new Parameters().add("command", command.label());
                assertThatThrownBy(() -> StoppedDirectory.ask(
                                folder, () -> null, Route.PERFMGR, parameters, new TerminalAnswer(null)))
                        .hasMessageContaining("perfmgr_control");
            }
        }
    }
}
