package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.fabtally.storage.Store;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The agent in a JVM of its own, on an emulated fabric. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AgentProcessTest {
    @TempDir
    Path folder;

    @Test
    void aLiveAgentARemoteOneAndItsStoppedDirectoryGiveTheSameAnswers() throws IOException {
        Path data = folder.resolve("deep ".repeat(30).strip());
        String target = "--data=" + data;
        List<String> queries;
        List<String> live;
        try (PeerProcess agent = PeerProcess.start(run(data, "--listen=127.0.0.1:0"))) {
            JsonNode status = awaitSweeps(agent, data, 6);
            String url = status.at("/agent/url").asText();
            assertThat(URI.create(url + "/healthz").toURL().openStream()).hasContent("ok");
            JsonNode sweeps = Outcome.of("sweeps", target, "--format=json").json();
            String end = sweeps.at("/4/time").asText();
            queries = queries("--from=" + status.at("/agent/started").asText() + " --to=" + end, "--at=" + end);
            live = answers(queries, target);
            assertThat(answers(queries, "--server=" + url)).isEqualTo(live);

            PeerProcess.Result second = PeerProcess.run(run(data, "--listen=off"));
            assertThat(second.exitStatus()).isEqualTo(1);
            assertThat(second.err()).contains(data.toString()).doesNotContain("\tat ");
            assertThat(Outcome.of("status", target).text()).contains("collecting");

            PeerProcess.Result ended = agent.terminate();
            assertThat(ended.exitStatus()).as(ended.err()).isZero();
            assertThat(ended.out()).isEmpty();
        }
        assertThat(data.resolve("agent.sock")).doesNotExist();
        Map<Path, String> before = snapshot(data);
        assertThat(answers(queries, target)).isEqualTo(live);
        assertThat(Outcome.of("events", target).text()).contains("agent_stopped");
        assertThat(snapshot(data)).isEqualTo(before);
    }

    @Test
    void aKilledAgentsDirectoryAnswersAndTakesASetNumberOfFurtherSweeps() {
        Path data = folder.resolve("data");
        try (PeerProcess agent = PeerProcess.start(run(data, "--listen=off"))) {
            awaitSweeps(agent, data, 2);
            ProcessHandle.of(agent.pid()).orElseThrow().destroyForcibly();
            agent.finish();
        }
        int stored =
                Outcome.of("sweeps", "--data=" + data, "--format=json").json().size();
        assertThat(stored).isGreaterThanOrEqualTo(2);

        ProcessBuilder again = run(data, "--listen=off", "--sweeps=3", "--log-level=trace");
        again.environment().put("FABTALLY_M_KEY", "0xfedcba9876543210");
        PeerProcess.Result result = PeerProcess.run(again);
        assertThat(result.exitStatus()).as(result.err()).isZero();
        assertThat(result.err())
                .doesNotContainIgnoringCase("fedcba98")
                .doesNotContain(Long.toString(0xfedcba9876543210L));
        assertThat(Outcome.of("sweeps", "--data=" + data, "--format=json").json())
                .hasSize(stored + 3);
    }

    @Test
    void liveValuesAreMarkedWhileRecordingIsPaused() {
        Path data = folder.resolve("data");
        PeerProcess.run(run(data, "--listen=off", "--sweeps=1")).successfulOut();
        try (PeerProcess agent = PeerProcess.start(run(data, "--listen=off", "--set=storage.free_floor=1000PB"))) {
            await(agent, "/unstored", "true", "counters", "--data=" + data);
            assertThat(Outcome.of("counters", "--data=" + data).text()).contains("unstored");
            assertThat(Outcome.of("status", "--data=" + data).text()).contains("RECORDING IS PAUSED");
        }
    }

    @Test
    void anAgentThatWaitsForAReaderCanStillBeStopped() {
        new Scenario(folder).sweep().stop();
        try (Store reader = Store.openReadOnly(folder);
                PeerProcess agent = PeerProcess.start(run(folder, "--listen=off"))) {
            agent.err().await("Waiting for the queries");
            assertThat(agent.terminate().exitStatus()).isZero();
            assertThat(reader.extent()).isPresent();
        }
    }

    @Test
    void aPortThatWasAskedForAndIsTakenIsAnError() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            PeerProcess.Result result = PeerProcess.run(run(folder, "--listen=" + taken.getLocalPort()));
            assertThat(result.err()).contains("Cannot listen on 127.0.0.1:" + taken.getLocalPort());
            assertThat(result.exitStatus()).isEqualTo(1);
        }
    }

    @Test
    void aClosedPipeEndsQuietlyAndAFullDiskDoesNot() throws IOException, InterruptedException {
        Process reader = new ProcessBuilder(Peers.java(Main.class, "completion")).start();
        reader.getInputStream().close();
        assertThat(new String(reader.getErrorStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEmpty();
        assertThat(reader.waitFor()).isZero();

        Process full = new ProcessBuilder(Peers.java(Main.class, "--version"))
                .redirectOutput(Path.of("/dev/full").toFile())
                .start();
        assertThat(new String(full.getErrorStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("incomplete");
        assertThat(full.waitFor()).isEqualTo(1);
    }

    @Test
    void aRunningAgentWarnsOfThresholdsAndServesFreezesClearsAndRawValues() {
        String data = "--data=" + folder;
        try (PeerProcess agent = PeerProcess.start(run(
                folder,
                "--listen=off",
                "--set=warnings.congestion=2",
                "--set=thresholds.congestion=1",
                "--set=freeze.images=1"))) {
            agent.err().await("congestion score");
            agent.err().await("freeze.images is raised from 2 to 5");
            awaitSweeps(agent, folder, 3);
            assertThat(Outcome.of("freeze", data).text()).contains("Frozen as f1");
            assertThat(Outcome.of("group", "Uplinks", "--image=f1", data).text())
                    .contains("0 internal, 16 external");
            assertThat(Outcome.of("image", data).text()).contains("Master SM");
            assertThat(Outcome.of("clear", "--all", data).text()).contains("Cleared all counters");
            assertThat(Outcome.of("counters", "group:HFIs", "--values=raw", "--format=json", data)
                            .json()
                            .at("/ports/0/transmit_data_bytes")
                            .isNumber())
                    .isTrue();
            assertThat(agent.terminate().exitStatus()).isZero();
        }
    }

    private static ProcessBuilder run(Path data, String... options) {
        List<String> words =
                new ArrayList<>(List.of("run", "--emulate=fat-tree:4", "--interval=100ms", "--data=" + data));
        words.addAll(List.of(options));
        List<String> command = new ArrayList<>(Peers.java(Main.class, words.toArray(String[]::new)));
        command.add(1, "-XX:TieredStopAtLevel=1");
        return new ProcessBuilder(command);
    }

    private static JsonNode awaitSweeps(PeerProcess agent, Path data, int count) {
        return await(agent, "/last_sweep/id", "[" + count + "-9]|\\d\\d+", "status", "--data=" + data);
    }

    /** Asks until a field of the answer matches. */
    private static JsonNode await(PeerProcess agent, String field, String pattern, String command, String target) {
        agent.err().await("Recording into");
        while (true) {
            assertThat(agent.isAlive()).as(agent.err().text()).isTrue();
            JsonNode answer = Outcome.of(command, target, "--format=json").json();
            if (answer.at(field).asText().matches(pattern)) {
                return answer;
            }
        }
    }

    private static List<String> queries(String range, String moment) {
        return Stream.of(
                        "sweeps " + range,
                        "events " + range,
                        "top " + range,
                        "history lid:1 " + range,
                        "topology " + moment,
                        "counters " + moment)
                .flatMap(query -> Stream.of("table", "json", "csv").map(format -> query + " --format=" + format))
                .toList();
    }

    private static List<String> answers(List<String> queries, String target) {
        List<String> answers = new ArrayList<>();
        for (String query : queries) {
            List<String> words = new ArrayList<>(List.of(query.split(" ")));
            words.add(target);
            answers.add(Outcome.of(ZoneId.of("Asia/Kolkata"), words).text());
        }
        return answers;
    }

    private static Map<Path, String> snapshot(Path directory) throws IOException {
        Map<Path, String> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.toList()) {
                int content = Files.isRegularFile(path) ? Arrays.hashCode(Files.readAllBytes(path)) : 0;
                files.put(path, Files.getLastModifiedTime(path) + " " + content);
            }
        }
        return files;
    }
}
