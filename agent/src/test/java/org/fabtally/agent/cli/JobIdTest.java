package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.fabtally.agent.slurm.Sacct;
import org.fabtally.model.NodeType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job id, with a script in the place of sacct. */
class JobIdTest {
    @TempDir
    Path directory;

    @Test
    void sacctIsAskedForTheJobInUnixSeconds() throws IOException {
        Scenario scenario = new Scenario(directory.resolve("data"))
                .node(0x10, NodeType.SWITCH, "leaf")
                .node(0x20, NodeType.ADAPTER, "cn1 mlx5_0")
                .cable(Scenario.port(0x10, 1), Scenario.port(0x20, 1), Scenario.HDR);
        scenario.sweep().sweep().sweep().stop();
        sacct("""
                echo "$SLURM_TIME_FORMAT" "$@" >"$0.asked"
                echo 'JobID|JobIDRaw|State|Start|End|NodeList'
                echo '7_2|9|TIMEOUT|1772366400|1772366420|cn1'
                """);

        assertThat(job("7_2").text())
                .startsWith("Job 7_2 on cn1: no evidence")
                .contains("2026-03-01 12:00:00 to 2026-03-01 12:00:20 UTC");
        assertThat(directory.resolve("sacct.asked")).content().startsWith("%s --jobs=7_2 ");
        assertThat(job("7_2", "--to=12:00:10").text()).contains("2026-03-01 12:00:00 to 2026-03-01 12:00:10 UTC");
        assertThat(job("7_2", "--from=12:00:10").text()).contains("2026-03-01 12:00:10 to 2026-03-01 12:00:20 UTC");
        assertThat(job("7_2", "--from=11:00", "--to=+2h").text())
                .contains("2026-03-01 11:00:00 to 2026-03-01 13:00:00 UTC");
        assertThat(job("7_2", "--to=11:00").err()).contains("Job 7_2 did not run within");
        assertThat(job("7_2", "--from=3:00", "--to=4:00").err()).contains("Job 7_2 did not run within");
        assertThat(job("7_2", "--from=0:00").text()).contains("2026-03-01 00:00:00 to 2026-03-01 12:00:20 UTC");

        Path listing = Files.writeString(directory.resolve("listing"), """
                JobID|Start|End|NodeList
                1|1772366400|1772366420|cn1
                2|1772266400|1772266420|cn1
                """);
        Outcome one = job("--file=" + listing, "--from=2026-03-01 12:00");
        assertThat(one.text()).contains("Job 1 on cn1").doesNotContain("Job 2");
        assertThat(one.err()).contains("Job 2 did not run within");
    }

    @Test
    void eachWayOfFailingSaysWhatToDo() throws IOException {
        assertThat(job("7").err()).contains("not on PATH", "--from and --to");

        sacct("echo 'JobID|JobIDRaw|State|Start|End|NodeList'");
        assertThat(job("7").err()).contains("There is no job 7");

        sacct("printf 'no route to \\033[2Jslurmdbd\\n' >&2; exit 4");
        Outcome failed = job("7");
        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.err()).contains("sacct failed with status 4: no route to \\x1b[2Jslurmdbd");
    }

    @Test
    void oneThatHangsIsGivenUpOn() throws IOException {
        sacct("exec /bin/sleep 600");
        Sacct sacct = new Sacct(Map.of("PATH", directory.toString()), Duration.ofMillis(50));

        assertThatThrownBy(() -> sacct.list(List.of("7"))).hasMessageContaining("no answer in 50ms");
    }

    private void sacct(String script) throws IOException {
        Path file = Files.writeString(directory.resolve("sacct"), "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private Outcome job(String... words) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        Map<String, String> environment = Map.of("PATH", "/nonexistent:" + directory);
        var messages = new PrintStream(err, true, StandardCharsets.UTF_8);
        int status = Main.run(
                new Terminal(out, messages, environment, ZoneOffset.UTC, 100, false),
                Stream.concat(Stream.of("job", "--data=" + directory.resolve("data")), Stream.of(words))
                        .toArray(String[]::new));
        return new Outcome(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }
}
