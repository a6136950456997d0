package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.fabtally.agent.settings.Setting;
import org.fabtally.peers.SimulatedFabric;
import org.fabtally.transport.source.ChannelSources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An administrator's first week, on ibsim under OpenSM, doing what each answer says to do. */
class WeekOnIbsimTest {
    private static final String TOPOLOGY = """
            Hca 1 "mgmt"
            [1] "leaf"[1]

            Hca 1 "cn1"
            [1] "leaf"[2]

            Hca 1 "cn2"
            [1] "leaf"[3]

            Switch 8 "leaf"
            [1] "mgmt"[1]
            [2] "cn1"[1]
            [3] "cn2"[1]
            """;

    @TempDir
    Path home;

    @Test
    @Timeout(180)
    void fromOpenSmToARestoredBackup() throws IOException {
        Path conf =
                Files.writeString(home.resolve("opensm.conf"), "perfmgr FALSE\nperfmgr_max_outstanding_queries 8\n");
        Path thresholds = Files.writeString(home.resolve("thresholds"), "SymbolErrorCounter=600\n");
        Map<Setting, String> flags =
                Map.of(Setting.OPENSM_CONF, conf.toString(), Setting.THRESHOLDS, thresholds.toString());
        assertThat(Outcome.of("config", "check", "--opensm-conf=" + conf, "--data=" + home.resolve("data"))
                        .text())
                .contains("took over window = 8");

        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY).withOpenSm()) {
            try (LiveRun agent =
                    new LiveRun(home.resolve("data"), flags, ChannelSources.ibsim(fabric.socketName(), ""))) {
                agent.sweep();
                assertThat(agent.ask("status").text()).startsWith("Keeping up: ");
                assertThat(agent.ask("check").text()).startsWith("OK: No findings on 3 cables");

                fabric.console("PerformanceSet \"leaf\"[2] PortCounters.SymbolErrorCounter=500");
                agent.sweep();
                aSlipInTheThresholdFileChangesNoVerdict(agent, thresholds);
                fabric.console("PerformanceSet \"leaf\"[2] PortCounters.SymbolErrorCounter=7000");
                agent.sweep();
                assertThat(agent.ask("perfmgr print_errors").text()).containsPattern("symbol_err_cnt +: 7000");
                assertThat(agent.ask("job cn[1-2] --from=-1h").text()).startsWith("Job on cn[1-2]: affected");
                theBadCableIsFoundAndRepaired(agent);

                agent.ask("export --from=-30d --step=1d --values=delta --counter=symbol_error -o "
                                + home.resolve("month.csv"))
                        .text();
                List<String> month = Files.readAllLines(home.resolve("month.csv"));
                assertThat(month.get(0)).startsWith("time,guid,port,node,peer_guid,peer_port,symbol_error,");
                assertThat(month.stream()
                                .skip(1)
                                .map(row -> row.split(",", -1)[6])
                                .filter(cell -> !cell.isEmpty())
                                .mapToLong(Long::parseLong)
                                .sum())
                        .isEqualTo(7000);

                agent.ask("backup " + home.resolve("backup")).text();
            }
            assertThat(Outcome.of("status", "--data=" + home.resolve("data")).text())
                    .startsWith("NOT RECORDING: ");

            assertThat(Outcome.of("restore").err()).contains("stop the agent and put the copy in place");
            assertThat(Outcome.of("verify", "--data=" + home.resolve("backup")).text())
                    .contains("no damage");
            Files.move(home.resolve("data"), home.resolve("lost"));
            Files.move(home.resolve("backup"), home.resolve("data"));
            try (LiveRun agent =
                    new LiveRun(home.resolve("data"), flags, ChannelSources.ibsim(fabric.socketName(), ""))) {
                assertThat(agent.ask("counters leaf:2 --format=json")
                                .json()
                                .at("/ports/0/symbol_error")
                                .asLong())
                        .isEqualTo(7000);
                assertThat(agent.ask("check").text()).startsWith("OK: ").contains("The repair of");
            }
        }
    }

    /** The built-in limits would find these errors, and the site's do not. */
    private static void aSlipInTheThresholdFileChangesNoVerdict(LiveRun agent, Path thresholds) throws IOException {
        String good = Files.readString(thresholds);
        Files.writeString(thresholds, "SymbolErorCounter=600\n");

        Outcome check = agent.ask("check");

        assertThat(check.text()).startsWith("OK: ");
        assertThat(check.err()).contains("SymbolErorCounter", "last good contents");
        assertThat(agent.ask("job cn1 --from=-1h").err()).contains("last good contents");
        Files.writeString(thresholds, good);
    }

    private static void theBadCableIsFoundAndRepaired(LiveRun agent) {
        Outcome check = agent.ask("check");
        assertThat(check.status()).isPositive();
        assertThat(check.out().lines().findFirst().orElseThrow())
                .endsWith("7,000 symbol_error on leaf port 2 to cn1 port 1");

        String advised = check.out().replaceAll("\\s+", " ").replaceFirst(".*Then run 'fabtally ([^']*)'.*", "$1");
        assertThat(agent.ask("mark maintenance leaf --until=1h").text()).contains("It covers 3 cables.");
        Outcome repaired = agent.ask(advised);
        assertThat(repaired.text()).contains("It covers 1 cable.");
        assertThat(repaired.err()).contains("still silences", "'fabtally mark end 1'");
        assertThat(agent.ask("mark end 1").text()).startsWith("Mark 1 (maintenance leaf) is over.");
        agent.sweep();
        assertThat(agent.ask("check").text()).startsWith("OK: ").contains("clean so far");
    }
}
