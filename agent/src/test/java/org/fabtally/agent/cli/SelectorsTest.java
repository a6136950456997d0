package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.cli.Scenario.HDR;
import static org.fabtally.agent.cli.Scenario.port;
import static org.fabtally.agent.cli.Scenario.timeOf;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.fabtally.model.NodeType;
import org.fabtally.model.Port;
import org.fabtally.model.PortState;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorsTest {
    private static Scenario fabric;

    @BeforeAll
    static void record(@TempDir Path directory) {
        fabric = new Scenario(directory).node(0x10, NodeType.SWITCH, "MF0;leaf1:MQM8700/U1");
        List<String> names = List.of(
                "cn009 mlx5_0",
                "cn010.cluster mlx5_0",
                "gpu01 mlx5_0",
                "gpu01 mlx5_1",
                "lid:2",
                "cn*",
                "odd, [name]:7",
                "factory name");
        for (int i = 0; i < names.size(); i++) {
            fabric.node(0x20 + 0x10L * i, NodeType.ADAPTER, names.get(i));
            fabric.cable(port(0x10, i + 1), port(0x20 + 0x10L * i, 1), HDR);
        }
        fabric.set(new Port(
                port(0x40, 1), 0x41, 64, 2, PortState.ACTIVE, port(0x10, 3), HDR, HDR, List.of(0x8002), 0, false));
        fabric.sweep()
                .sweep()
                .node(0x90, NodeType.ADAPTER, "db7 mlx5_0")
                .sweep()
                .sweep()
                .stop();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gpu01 mlx5_1           | 50:1
            gpu01                  | 40:1 50:1
            GPU01                  | 40:1 50:1
            cn010                  | 30:1
            leaf1:3                | 10:3
            MF0;leaf1:MQM8700/U1:2 | 10:2
            cn[009-010]            | 20:1 30:1
            cn[009-010],gpu01:1    | 20:1 30:1 40:1 50:1
            leaf1:1,leaf1:2        | 10:1 10:2
            leaf1:[1-2]            | 10:1 10:2
            cn*                    | 20:1 30:1 70:1
            *mlx5_?:1              | 20:1 30:1 40:1 50:1 90:1
            odd, [name]:7          | 80:1
            0x0000000000000020     | 20:1
            0x31                   | 30:1
            0x10:4                 | 10:4
            lid:2                  | 20:1
            lid:1:5                | 10:5
            lid:0x43               | 40:1
            pkey:0x0002            | 40:1
            group:SWs:8            | 10:8
            group:hfis             | 20:1 30:1 40:1 50:1 60:1 70:1 80:1 90:1
            group:All:2            | 10:2
            """)
    void selects(String selector, String ports) {
        assertThat(portsIn(fabric.ask("counters", selector, "--format=json"), "ports"))
                .isEqualTo(ports);
    }

    @Test
    void anOldNameCountsOnlyWhileItHeldButANewOneFindsTheWholePast() {
        assertThat(portsIn(fabric.askOverAll("history", "factory name", "--format=json"), "rows"))
                .isEqualTo("90:1");
        assertThat(fabric.ask("counters", "factory name").status()).isEqualTo(1);
        assertThat(portsIn(fabric.ask("counters", "db7", "--at", timeOf(0), "--format=json"), "ports"))
                .isEqualTo("90:1");
        assertThat(fabric.askOverAll("history", "db7", "--format=json").json().findValuesAsText("node"))
                .hasSize(4)
                .containsOnly("db7 mlx5_0");
    }

    @Test
    void hostsOfAListThatAreMissingAreNamed() {
        Outcome outcome = fabric.ask("counters", "--select", "cn[008-010]", "--format=json");
        assertThat(portsIn(outcome, "ports")).isEqualTo("20:1 30:1");
        assertThat(outcome.err()).contains("No port matches 'cn008'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            gpu10                         | 1 | Did you mean 'gpu01'?
            leaf1:99                      | 1 | 'leaf1' has ports 1 to 8
            lid:999                       | 1 | No port matches 'lid:999'
            lid:x                         | 2 | needs a number
            group:HFI                     | 2 | Did you mean 'HFIs'?
            node[0-99999999999]           | 2 | limit of 65,536 hosts
            a[1-999]b[1-999]c[1-999]      | 2 | limit of 65,536 hosts
            a[1-9999]*                    | 2 | too many globs
            cn[5-1]                       | 2 | not a host list
            cn[1                          | 2 | not a host list
            """)
    void refuses(String selector, int status, String message) {
        Outcome outcome = fabric.ask("counters", selector);
        assertThat(outcome.err()).contains(message);
        assertThat(outcome.status()).isEqualTo(status);
        assertThat(outcome.out()).isEmpty();
    }

    private static String portsIn(Outcome outcome, String field) {
        List<String> ports = new ArrayList<>();
        outcome.json()
                .get(field)
                .forEach(row -> ports.add(row.get("guid").asText().substring(16) + ":" + row.get("port")));
        return String.join(" ", new TreeSet<>(ports));
    }
}
