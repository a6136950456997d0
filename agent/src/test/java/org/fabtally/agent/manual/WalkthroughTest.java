package org.fabtally.agent.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.peers.PeerProcess;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs every command in the README and in the page of everyday tasks, taken from their text. The demo's cluster, emulated from
 * its topology, stands in for hardware.
 */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WalkthroughTest {
    /** The lines that cannot be run here, by their first words, and why. */
    private static final Map<String, String> NOT_RUN = Map.of(
            "scripts/test", "it is what runs this test",
            "scripts/package", "PackagesTest runs it, and what it makes",
            "chown", "it needs root and the package's user");

    private static final String DATA = "/var/lib/fabtally/default";
    private static final List<String> README = Page.at("README.md").lines("sh");

    @TempDir
    static Path folder;

    private static Reader installed;
    private static PeerProcess agent;
    private static Path topology;

    @BeforeAll
    @Timeout(300)
    static void startTheDemo() throws IOException {
        assertThat(README.get(0)).as("The README should begin with the demo").startsWith("./fabtally demo");
        installed = new Reader(folder);
        agent = installed.start(README.get(0).replaceFirst("#.*", "") + " --listen 127.0.0.1:0 --data " + DATA);
        assertThat(agent.out().await("Ctrl-C")).contains("Its page is at http://", "fabtally check");

        installed.environment.put("FABTALLY_DATA", installed.path(DATA).toString());
        topology = Files.writeString(
                folder.resolve("cluster.topo"), installed.type("fabtally topology --format ibnetdiscover"));
        // The demo's own interval is so short that a loaded machine could make check find its sweeps stale.
        installed.type("fabtally perfmgr sweep_time 600");
        installed.awaitReadings(agent);
    }

    @AfterAll
    static void stop() {
        if (agent != null) {
            agent.close();
        }
    }

    @Test
    void theReadme(@TempDir Path home) {
        Reader reader = new Reader(home);
        standInForHardware(reader);
        reader.environment.put("FABTALLY_DATA", home.resolve("data").toString());
        List<String> lines = README.subList(1, README.size());
        String run = lines.stream()
                .filter(line -> line.startsWith("./fabtally run"))
                .findFirst()
                .orElseThrow();

        Map<String, String> answers = new LinkedHashMap<>();
        lines.subList(0, lines.indexOf(run)).forEach(line -> type(reader, line, answers));
        try (PeerProcess running = reader.start(run)) {
            reader.awaitReadings(running);
            lines.subList(lines.indexOf(run) + 1, lines.size()).forEach(line -> type(reader, line, answers));
            assertThat(running.terminate().exitStatus()).isZero();
        }

        assertThat(answerTo("fabtally scan", answers)).contains("206 cables");
        assertThat(answerTo("fabtally status", answers)).contains("collecting");
        assertThat(answerTo("fabtally check", answers)).contains("206 cables");
        assertThat(answerTo("fabtally history", answers)).contains("cn001", "transmit_data_bytes");
        assertThat(home.resolve("last-hour.csv"))
                .content()
                .startsWith("time,guid,port")
                .contains("cn001");
    }

    @Test
    void theEverydayTasks() throws IOException {
        standInForSlurm();
        Files.createDirectories(installed.path("/srv/backup/fabtally"));

        Map<String, String> answers = new LinkedHashMap<>();
        for (String line : Page.at("docs/tasks.md").lines("sh")) {
            // There is no systemd here, so this test does what the unit would.
            if (line.equals("systemctl stop fabtally@default")) {
                assertThat(agent.terminate().exitStatus()).isZero();
            } else if (line.equals("systemctl start fabtally@default")) {
                standInForHardware(installed);
                agent = installed.start("fabtally run");
                installed.awaitReadings(agent);
            } else {
                type(installed, line, answers);
            }
        }

        assertThat(answerTo("check --evidence", answers)).contains("symbol_error", "cn025");
        assertThat(answerTo("check leaf02:9", answers)).contains("The repair of leaf02:9");
        assertThat(answerTo("job 4711", answers)).contains("Job 4711", "affected");
        assertThat(answerTo("job 'cn", answers)).contains("affected");
        assertThat(answerTo("top --by wait_share", answers)).contains("oss01");
        assertThat(installed.path("month.csv")).content().contains("elapsed_ms", "cn025");
        assertThat(installed.type("fabtally mark list")).as("after the restore").contains("new cable");
        assertThat(installed.type("fabtally check --from -1d --to -1h")).contains("leaf02");
    }

    private static void type(Reader reader, String line, Map<String, String> answers) {
        if (!NOT_RUN.containsKey(line.split(" ", -1)[0])) {
            answers.put(line, reader.type(line));
        }
    }

    private static String answerTo(String words, Map<String, String> answers) {
        return answers.entrySet().stream()
                .filter(answer -> answer.getKey().contains(words))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(() -> new AssertionError("No line has `" + words + "`. Put it back, or edit this test."));
    }

    private static void standInForHardware(Reader reader) {
        reader.environment.put("FABTALLY_EMULATE", topology.toString());
        reader.environment.put("FABTALLY_LISTEN", "127.0.0.1:0");
    }

    private static void standInForSlurm() throws IOException {
        long now = Instant.now().getEpochSecond();
        Path sacct = Files.writeString(folder.resolve("sacct"), """
                #!/bin/sh
                echo 'JobID|JobIDRaw|State|Start|End|NodeList'
                echo '4711|4711|COMPLETED|%d|%d|cn[025-040]'
                """.formatted(now - 7200, now - 3600));
        Files.setPosixFilePermissions(sacct, PosixFilePermissions.fromString("rwx------"));
        installed.environment.put("PATH", folder.toString());
    }
}
