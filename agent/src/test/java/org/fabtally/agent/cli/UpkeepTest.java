package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class UpkeepTest {
    @TempDir
    Path folder;

    private String data;

    @BeforeEach
    void nameADirectory() {
        data = "--data=" + folder.resolve("data");
    }

    @Test
    void aBackupOfAStoppedDirectoryOpensAsItIs() throws IOException {
        importAHistory();
        Path copy = folder.resolve("copy");

        JsonNode answer =
                Outcome.of("backup", copy.toString(), data, "--format=json").json();

        assertThat(answer.get("size_bytes").asLong()).isPositive();
        assertThat(Outcome.of("export", "--data=" + copy).text())
                .isEqualTo(Outcome.of("export", data).text());
        assertThat(Outcome.of("verify", "--data=" + copy).text()).contains("no damage");
        assertThat(Outcome.of("backup", copy.toString(), data).err()).contains("already holds something");
    }

    @Test
    void aRunningAgentBacksUpExportsAndVerifiesWhileItRecords() {
        Path copy = folder.resolve("copy");
        try (PeerProcess agent = startAgent("fat-tree:4")) {
            String before;
            do {
                before = Outcome.of("export", data).out();
            } while (before.lines().count() < 500 && agent.isAlive());

            assertThat(Outcome.of("backup", copy.toString(), data).text()).contains("It holds readings from");
            assertThat(Outcome.of("verify", data, "--format=json")
                            .json()
                            .get("intact")
                            .asBoolean())
                    .isTrue();
            String copied = Outcome.of("export", "--data=" + copy).text();
            assertThat(copied).startsWith(before);
            assertThat(agent.terminate().exitStatus()).isZero();
            assertThat(Outcome.of("export", data).text()).startsWith(copied);
        }
    }

    @Test
    void damageIsNamedAndFailsTheCommandWhoeverAnswers() throws IOException {
        importAHistory();
        List<String> whole = Outcome.of("export", data).text().lines().toList();
        flipABitInTheLargestTable();

        Outcome stopped = Outcome.of("verify", data);
        assertThat(stopped.status()).isEqualTo(1);
        assertThat(stopped.out()).contains("found damage").containsPattern("raw +\\d{4}-\\d\\d-\\d\\d ");
        assertThat(Outcome.of("export", data).text().lines().count()).isLessThan(whole.size());
        Outcome backup = Outcome.of("backup", folder.resolve("copy").toString(), data);
        assertThat(backup.status()).isEqualTo(1);
        assertThat(backup.err()).contains("The copy holds damage");

        Path fabric = Files.writeString(
                folder.resolve("fabric.topo"),
                "switchguid=0xf002c90300000000\nSwitch 4 \"s\"\n[1] \"h\"[1]\n\nHca 1 \"h\"\n[1] \"s\"[1]\n");
        try (PeerProcess agent = startAgent(fabric.toString())) {
            Outcome live = Outcome.of("verify", data, "--format=csv");
            assertThat(live.status()).isEqualTo(1);
            assertThat(live.out()).startsWith("part,from,to,ports,cause\nraw,");
            assertThat(agent.terminate().exitStatus()).isZero();
        }
    }

    private PeerProcess startAgent(String fabric) {
        PeerProcess agent = PeerProcess.start(Peers.command(
                Peers.java(Main.class, "run", "--emulate=" + fabric, "--interval=50ms", "--listen=off", data)));
        agent.err().await("Recording into");
        // What was imported is a day old, so a sweep in the last hour is this agent's.
        while (Outcome.of("sweeps", "--format=csv", data).out().lines().count() < 2) {
            assertThat(agent.isAlive()).as(agent.err().text()).isTrue();
        }
        return agent;
    }

    private void importAHistory() throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), RandomHistory.file(RandomHistory.rows(9, 100, 250)));
        Outcome.of("import", file.toString(), data).text();
    }

    private void flipABitInTheLargestTable() throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("data"))) {
            Path table = files.filter(file -> file.toString().endsWith(".sst"))
                    .max(Comparator.comparingLong(file -> file.toFile().length()))
                    .orElseThrow();
            byte[] bytes = Files.readAllBytes(table);
            bytes[bytes.length / 2] ^= 4;
            Files.write(table, bytes);
        }
    }
}
