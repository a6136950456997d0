package org.fabtally.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.agent.alert.Inbox;
import org.fabtally.agent.cli.Main;
import org.fabtally.agent.http.Fetched;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A whole agent, as clients on the network and a service manager use it. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServingTest {
    @TempDir
    Path folder;

    @Test
    void aTokenBacksUpOnlyWhereTheSiteAllows() throws IOException {
        Path backups = Files.createDirectory(folder.resolve("backups"));
        try (ServedAgent agent = new ServedAgent(folder, "", fabric -> {})) {
            assertThat(agent.post("backup?directory=" + backups.resolve("a")).status())
                    .isEqualTo(403);
            agent.write("backup_directory = 'backups'\n");
            agent.post("reload");

            for (String outside :
                    List.of("", "..", "../out", "a/b", folder + "/out", backups + "/../out", backups + "x")) {
                assertThat(agent.post("backup?directory=" + outside).status())
                        .as(outside)
                        .isEqualTo(403);
            }
            assertThat(backups).isEmptyDirectory();
            assertThat(folder.resolve("out")).doesNotExist();
            assertThat(agent.post("backup?directory=" + folder + "/out&directory=monday")
                            .status())
                    .isEqualTo(200);
            assertThat(agent.post("backup?directory=" + backups.resolve("tuesday"))
                            .status())
                    .isEqualTo(200);
            assertThat(backups.toFile().list()).containsExactlyInAnyOrder("monday", "tuesday");
        }
    }

    @Test
    void aReloadTakesEffectWholeOrNotAtAll() throws IOException, InterruptedException {
        try (Inbox inbox = new Inbox();
                ServedAgent agent = new ServedAgent(folder, "", fabric -> {})) {
            agent.sweepUntil(() -> true);
            String guid = agent.get("topology").json().at("/nodes/0/guid").asText();
            Files.writeString(folder.resolve("names"), guid + " \"renamed\"\n");
            String good =
                    "node_name_map = 'names'\nretries = 5\n[groups]\nmine = ['node00001']\n[alerts]\nwebhook = '%s'\n"
                            .formatted(inbox.url());

            for (String bad : List.of("[check]\nthresholds = 'missing'\n", "nonsense", "kinds = 'eros'\n")) {
                agent.write(good + bad);
                assertThat(agent.post("reload").text()).contains("the old ones stay in force");
                assertThat(agent.get("group?name=mine").status()).isNotEqualTo(200);
            }
            for (String member : List.of("node[1-", "group:mine", "group:other", "lid:x")) {
                agent.write(good.replace("node00001", member));
                assertThat(agent.post("reload").text()).contains("the old ones stay in force", "The group 'mine'");
                assertThat(agent.get("group").status()).isEqualTo(200);
            }
            agent.write(good + "[thresholds]\nintegrity = 4321\n");
            Files.writeString(folder.resolve("token"), "new-token-that-is-long\n0123456789abcdef\n");
            assertThat(agent.post("reload").text())
                    .contains("node_name_map", "thresholds.integrity", "groups", "\"needs_restart\":[\"retries\"]");

            assertThat(agent.get("group?name=mine").status()).isEqualTo(200);
            assertThat(agent.get("group?list=terms").text()).contains("4321");
            agent.sweepUntil(() -> agent.get("topology").text().contains("renamed"));
            assertThat(Fetched.post(
                                    agent.port,
                                    "/api/v1/alerts/test",
                                    "",
                                    "Authorization: Bearer new-token-that-is-long")
                            .status())
                    .isEqualTo(200);
            assertThat(inbox.posts.stream()
                            .map(post -> post.body().at("/alerts/0/kind").asText()))
                    .contains("test");
        }
    }

    @Test
    void theStreamResumesAfterItsLastIdWhileOthersStall() throws IOException {
        try (ServedAgent agent = new ServedAgent(folder, "", fabric -> {})) {
            List<Socket> stalled = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                stalled.add(Fetched.ask(
                        agent.port,
                        "GET /api/v1/" + List.of("export", "counters", "stream").get(i % 3),
                        ""));
            }
            String first = agent.streamUntil("from=-1h", line -> line.startsWith("data: {\"id\":5,"));
            assertThat(first).contains("text/event-stream", "event: event\ndata: {\"time\":", "agent_started");
            Matcher third = Pattern.compile("event: sweep\nid: (\\d+)\ndata: \\{\"id\":3,")
                    .matcher(first);
            assertThat(third.find()).as(first).isTrue();

            assertThat(agent.streamUntil(
                            "type=sweep", line -> line.startsWith("data:"), "Last-Event-ID: " + third.group(1)))
                    .contains("data: {\"id\":4,");
            assertThat(agent.get("stream?type=sweeps").status()).isEqualTo(400);
            for (Socket socket : stalled) {
                socket.close();
            }
        }
    }

    @Test
    void sighupReloadsEvenUnderNohup() throws IOException {
        Path file = Files.writeString(folder.resolve("agent.toml"), "");
        List<String> words = new ArrayList<>(List.of("nohup"));
        words.addAll(Peers.java(
                Main.class,
                "run",
                "--emulate=fat-tree:4",
                "--listen=off",
                "--config=" + file,
                "--data=" + folder.resolve("data")));
        try (PeerProcess agent = PeerProcess.start(Peers.command(words))) {
            agent.err().await("Recording into");
            hangUp(agent, file, "[log]\nlevel = 'loud'\n", "the old ones stay in force");
            hangUp(agent, file, "[log]\nlevel = 'info'\n[groups]\na = ['b']\n", "Changed: groups");
            int quietFrom = agent.err().length();
            hangUp(agent, file, "retries = 1\n[log]\nlevel = 'warn'\n", "only after a restart: retries");

            PeerProcess.Result ended = agent.terminate();
            assertThat(ended.exitStatus()).isZero();
            assertThat(ended.err().substring(quietFrom)).doesNotContain("Reloaded", "Stopped");
        }
    }

    private static void hangUp(PeerProcess agent, Path file, String settings, String expected) throws IOException {
        Files.writeString(file, settings);
        PeerProcess.run(Peers.command("sh", "-c", "kill -HUP " + agent.pid())).successfulOut();
        agent.err().await(expected);
    }
}
