package org.fabtally.agent.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.fabtally.agent.cli.Main;
import org.fabtally.agent.cli.Terminal;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;

/**
 * Someone who types the manual's lines. Every path in them is taken to be below one folder. A query runs in this JVM, and what
 * collects gets a process of its own; {@code LauncherTest} covers the script that would start them.
 */
final class Reader {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    final Map<String, String> environment = new HashMap<>();
    private final Path folder;

    Reader(Path folder) {
        this.folder = folder;
    }

    Path path(String typed) {
        return folder.resolve(typed.replaceFirst("^/", ""));
    }

    /** Runs a line that must succeed, and returns its output. */
    String type(String line) {
        List<String> words = words(line);
        PeerProcess.Result result = !ShellLine.isFabtally(words)
                ? PeerProcess.run(new ProcessBuilder(words))
                : words.get(1).equals("scan") ? PeerProcess.run(process(words)) : inThisJvm(words);
        // These two give their verdict as their status, and 3 when they have none.
        int highest = words.get(1).matches("check|scan") ? 2 : 0;
        assertThat(result.exitStatus())
                .as("Correct `%s`, which says:%n%s%s", line, result.out(), result.err())
                .isBetween(0, highest);
        return result.out();
    }

    PeerProcess start(String line) {
        return PeerProcess.start(process(words(line)));
    }

    /** Has an agent that was just started sweep until it has something to compare, without waiting for its interval. */
    void awaitReadings(PeerProcess agent) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        // Before the socket is there, a command would open the directory itself.
        while (!Files.exists(Path.of(environment.get("FABTALLY_DATA"), "agent.sock"))
                || inThisJvm(words("fabtally perfmgr sweep")).exitStatus() != 0
                || inThisJvm(words("fabtally check")).exitStatus() > 2) {
            assertThat(agent.isAlive() && System.nanoTime() - deadline < 0)
                    .as("The agent does not collect:%n%s", agent.err().text())
                    .isTrue();
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
    }

    private List<String> words(String line) {
        List<List<String>> commands = ShellLine.commands(line);
        assertThat(commands).as("Teach this test to run `%s`", line).hasSize(1);
        List<String> words = new ArrayList<>(commands.get(0));
        for (int i = 1; i < words.size(); i++) {
            if (words.get(i).startsWith("/") || words.get(i - 1).equals("-o")) {
                words.set(i, path(words.get(i)).toString());
            }
        }
        return words;
    }

    private ProcessBuilder process(List<String> words) {
        List<String> command = new ArrayList<>(Peers.java(Main.class, arguments(words)));
        command.add(1, "-XX:TieredStopAtLevel=1");
        ProcessBuilder process = new ProcessBuilder(command);
        process.environment().putAll(environment);
        return process;
    }

    private PeerProcess.Result inThisJvm(List<String> words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        PrintStream messages = new PrintStream(err, true, StandardCharsets.UTF_8);
        int status = Main.run(new Terminal(out, messages, environment, ZoneOffset.UTC, 100, false), arguments(words));
        return new PeerProcess.Result(
                status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    private static String[] arguments(List<String> words) {
        return words.stream().skip(1).toArray(String[]::new);
    }
}
