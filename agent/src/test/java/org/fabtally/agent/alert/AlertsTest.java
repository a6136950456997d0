package org.fabtally.agent.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.fabtally.agent.http.Fetched;
import org.fabtally.agent.http.Poster;
import org.fabtally.agent.judge.Cluster;
import org.fabtally.agent.settings.Setting;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.model.LinkRate;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Faults in an emulated fabric, in virtual time, as real receivers on loopback hear of them. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AlertsTest {
    private final Map<String, Courier> couriers = new HashMap<>();
    private Path folder;
    private Cluster cluster;
    private Inbox inbox;
    private Ledger ledger;
    private Tracker tracker;

    @BeforeEach
    void start(@TempDir Path temporary) throws IOException {
        folder = temporary;
        inbox = new Inbox();
        cluster = new Cluster(folder.resolve("data")).sweeps(2);
        cluster.set(Setting.ALERTS_WEBHOOK, inbox.url() + "/secret").set(Setting.REBOOT_GRACE, "2m");
        ledger = new Ledger(cluster.source.shelf());
        tracker = new Tracker(ledger);
        ledger.load();
    }

    @AfterEach
    void stop() {
        inbox.close();
        cluster.close();
    }

    @Test
    void faultsAreAnnouncedTogetherOnceAndClearWhenTheyStayAway() {
        LinkRate full = slow(3);
        slow(4);
        assertThat(after(5)).containsExactly("opened warning slow, opened warning slow");

        restart();
        cluster.link(3).setLinkRate(full);
        assertThat(after(4)).as("not yet").isEmpty();
        slow(3);
        assertThat(after(10)).as("it came back").isEmpty();
        cluster.link(4).setLinkRate(full);
        assertThat(after(10)).containsExactly("cleared warning slow");
        restart();
        assertThat(after(10)).isEmpty();
    }

    @Test
    void aRebootIsNoAlertButAHostThatStaysAwayIs() {
        cluster.host(2).reboot(Duration.ofSeconds(50));
        cluster.link(5).pullCable();
        assertThat(after(10)).isEmpty();
        assertThat(after(8)).containsExactly("opened critical down");

        cluster.mark(Mark.Type.DOWN, 5);
        run(4);
        assertThat(inbox.take().get(0).body().at("/alerts/0/silenced").asBoolean())
                .isTrue();
    }

    @Test
    void whatGetsWorseIsAnnouncedAgain() {
        slow(3);
        assertThat(after(5)).containsExactly("opened warning slow");
        cluster.spoil(3);
        assertThat(after(10)).last().isEqualTo("changed critical errors");
    }

    @Test
    void whatARefusingReceiverMissedArrivesLaterAndAfterARestart() {
        inbox.status = 503;
        LinkRate full = slow(3);
        slow(4);
        run(4);
        cluster.link(4).setLinkRate(full);
        run(10);
        Receiver webhook = settings().receivers().get(1);
        Delivery record = couriers.get(webhook.key()).record(webhook);
        assertThat(record.failed()).isBetween(3L, 10L);
        assertThat(record.waiting()).isEqualTo(2);
        assertThat(record.toString()).contains("503").doesNotContain("secret");

        restart();
        inbox.status = 200;
        assertThat(after(5)).containsExactly("opened warning slow, cleared warning slow");
    }

    @Test
    void aNewReceiverHearsWhatIsOpenAndNothingThatIsOver() {
        LinkRate full = slow(3);
        slow(4);
        run(4);
        cluster.link(4).setLinkRate(full);
        after(10);

        cluster.set(Setting.ALERTS_WEBHOOK, inbox.url() + "/secret," + inbox.url() + "/other");
        assertThat(after(5)).containsExactly("opened warning slow");
    }

    @Test
    void oldSweepsClearNothingAndAreAnAlertThemselves() {
        slow(3);
        after(5);
        for (int i = 0; i < 10; i++) {
            cluster.idle(Duration.ofMinutes(1));
            step();
        }
        assertThat(after(0)).containsExactly("opened critical stale");
        assertThat(after(10)).containsExactly("cleared critical stale");
    }

    @Test
    void onlyTheChosenSeverityAndKindsAreAnnounced() {
        cluster.set(Setting.ALERTS_SEVERITY, "critical").set(Setting.ALERTS_KINDS, "Slow, down");
        slow(3);
        cluster.spoil(4);
        assertThat(after(5)).isEmpty();
        cluster.set(Setting.ALERTS_KINDS, "slow,errors");
        assertThat(after(5)).containsExactly("opened critical errors");
    }

    @Test
    void aHostileNameReachesEveryReceiverAsText() throws IOException {
        Path got = folder.resolve("got");
        cluster.set(Setting.ALERTS_SLACK, inbox.url() + "/slack")
                .set(Setting.ALERTS_ALERTMANAGER, inbox.url().replace("//", "//ada:pw@") + "/")
                .set(Setting.ALERTS_TOKEN_FILE, Files.writeString(folder.resolve("token"), "hook"))
                .set(Setting.ALERTS_PROGRAM, program("cat >" + got));
        cluster.host(3).rename(Cluster.hostileDescription());
        cluster.sweeps(3).spoil(3).sweeps(6);
        step();

        Map<String, Inbox.Post> posts = inbox.take().stream().collect(Collectors.toMap(Inbox.Post::path, post -> post));
        Inbox.Post webhook = posts.get("/secret");
        assertThat(webhook.body().at("/alerts/0/ends/0/name").asText()).startsWith(Cluster.HOSTILE);
        assertThat(webhook.authorization()).isEqualTo("Bearer hook");
        assertThat(new ObjectMapper().readTree(got.toFile())).isEqualTo(webhook.body());
        assertThat(posts.get("/slack").authorization()).isEqualTo("null");
        assertThat(posts.get("/slack").body().get("text").asText())
                .hasLineCount(2)
                .contains("&lt;!channel&gt;&amp;")
                .doesNotContain("\u001b", "@all");
        assertThat(posts.get("/api/v2/alerts").authorization()).isEqualTo("Basic YWRhOnB3");
        assertThat(posts.get("/api/v2/alerts").body().at("/0/labels/node").asText())
                .contains("\\x1b[2J\\x0d\\x0aforged");
        assertThat(ledger.after(0).get(0).line()).doesNotContainPattern("\\p{Cntrl}");
    }

    @Test
    void aProgramThatFailsOrHangsIsNoDelivery() throws IOException {
        Message message = new Message("a", 0, List.of(), List.of());
        Path failing = program("echo no pager; exit 3");
        assertThatThrownBy(() -> new Program(failing, Duration.ofMinutes(1)).deliver(message))
                .hasMessage("it ended with status 3: no pager");
        Path hanging = program("exec sleep 600");
        assertThatThrownBy(() -> new Program(hanging, Duration.ofMillis(50)).deliver(message))
                .hasMessageContaining("killed");
    }

    @Test
    void aLoginInTheAddressIsSentUnlessThereIsATokenAndNoFailureShowsIt() throws IOException {
        Poster poster = new Poster(Duration.ofMinutes(1), Optional.empty(), "alerts.tls_ca");
        String url = inbox.url().replace("//", "//me:p%40ss@") + "/secret";
        byte[] json = {'{', '}'};

        Address.of("webhook", url, poster, Optional.empty()).post(json);
        Address.of("webhook", url, poster, Optional.of("token")).post(json);
        inbox.status = 401;

        assertThat(inbox.take())
                .extracting(Inbox.Post::authorization)
                .containsExactly("Basic bWU6cEBzcw==", "Bearer token");
        assertThatThrownBy(() ->
                        Address.of("webhook", url, poster, Optional.empty()).post(json))
                .hasMessage("it answered with HTTP status 401");
    }

    @Test
    void wrongSettingsAreRefusedWithoutShowingAnAddress() {
        cluster.set(Setting.ALERTS_PROGRAM, folder);
        assertThatThrownBy(this::settings).hasMessageContaining("alerts.program");
        cluster.set(Setting.ALERTS_SLACK, "slack.example/secret");
        assertThatThrownBy(this::settings).hasMessageContaining("alerts.slack").hasMessageNotContaining("secret");
        cluster.set(Setting.ALERTS_KINDS, "eros");
        assertThatThrownBy(this::settings).hasMessageContaining("errors");
    }

    @Test
    void aNewerLedgerIsLeftUntouchedAndADamagedOneIsReplaced() {
        byte[] newer = {2, 0};
        cluster.source.shelf().put(Ledger.KEY, newer);
        restart();
        slow(3);
        assertThat(after(5)).hasSize(1);
        assertThat(cluster.source.shelf().get(Ledger.KEY).orElseThrow()).isEqualTo(newer);

        cluster.source.shelf().put(Ledger.KEY, new byte[] {1, 0});
        restart();
        assertThat(after(1)).hasSize(1);
        restart();
        assertThat(after(1)).isEmpty();
    }

    @Test
    void aStandbyAnnouncesAndStoresNothingUntilItIsInCharge() throws InterruptedException {
        slow(3);
        cluster.sweeps(5);
        AtomicBoolean master = new AtomicBoolean();
        try (Alerts alerts = new Alerts(cluster.judge, cluster.source.shelf(), cluster.source.clock(), settings())) {
            alerts.onlyWhile(master::get);
            alerts.tick();
            assertThat(cluster.judge.latest()).isPresent();
            assertThat(alerts.deliveries()).isEmpty();
            assertThat(cluster.source.shelf().get(Ledger.KEY)).isEmpty();

            master.set(true);
            cluster.sweeps(2);
            alerts.tick();
            assertThat(inbox.posts.take().body().get("summary").asText()).isEqualTo("1 opened");
        }
    }

    @Test
    void debiansAlertmanagerFollowsAnAlertThroughAChangeToItsEnd() throws IOException {
        Path config =
                Files.writeString(folder.resolve("am.yml"), "route: {receiver: none}\nreceivers: [{name: none}]\n");
        int port;
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        try (PeerProcess peer = PeerProcess.start(alertmanager(
                "--config.file=" + config,
                "--storage.path=" + folder.resolve("am"),
                "--cluster.listen-address=",
                "--web.listen-address=127.0.0.1:" + port))) {
            peer.err().await("Listening on");
            cluster.set(Setting.ALERTS_ALERTMANAGER, "http://127.0.0.1:" + port);
            cluster.idle(Duration.ofMillis(System.currentTimeMillis() - cluster.nowMs())
                    .minusMinutes(10));
            cluster.host(3).rename(Cluster.hostileDescription());
            slow(3);
            run(5);
            assertThat(Fetched.get(port, "/api/v2/alerts").json().findValuesAsText("alertname"))
                    .containsExactly("FabtallySlow");
            cluster.spoil(3);
            run(10);
            assertThat(Fetched.get(port, "/api/v2/alerts").json().findValuesAsText("alertname"))
                    .containsExactly("FabtallyErrors");
            cluster.mark(Mark.Type.MAINTENANCE, 3);
            run(1);
            assertThat(Fetched.get(port, "/api/v2/alerts").json()).isEmpty();
        }
    }

    /** Debian's build reads its templates from /usr/share, so an unpacked one sees its own there, in a private mount. */
    private static ProcessBuilder alertmanager(String... options) {
        Path program = Peers.require("prometheus-alertmanager");
        List<String> words = new ArrayList<>();
        if (!program.startsWith("/usr")) {
            String share = program.resolveSibling("../share").toString();
            words.addAll(List.of("unshare", "-rm", "sh", "-c", "mount --bind \"$0\" /usr/share && exec \"$@\"", share));
            assumeTrue(PeerProcess.run(Peers.command(words)).exitStatus() == 0, "'unshare -rm' cannot mount here");
        }
        words.add(program.toString());
        words.addAll(List.of(options));
        return Peers.command(words);
    }

    /** Returns the rate that it had. */
    private LinkRate slow(int host) {
        LinkRate full = cluster.link(host).rate();
        cluster.link(host).setLinkRate(new LinkRate(1, full.speed()));
        return full;
    }

    private Path program(String line) throws IOException {
        return Files.setPosixFilePermissions(
                Files.writeString(folder.resolve("program " + line.length()), "#!/bin/sh\n" + line + "\n"),
                PosixFilePermissions.fromString("rwx------"));
    }

    private AlertSettings settings() {
        return new AlertSettings(cluster.source.settings().get());
    }

    private void restart() {
        ledger = new Ledger(cluster.source.shelf());
        tracker = new Tracker(ledger);
        ledger.load();
        couriers.clear();
    }

    private void run(int sweeps) {
        for (int i = 0; i < sweeps; i++) {
            cluster.sweeps(1);
            step();
        }
    }

    private void step() {
        AlertSettings settings = settings();
        ledger.receivers(settings.receivers().stream().map(Receiver::key).collect(Collectors.toSet()));
        tracker.follow(cluster.judge.fresh().join(), settings);
        for (Receiver receiver : settings.receivers()) {
            couriers.computeIfAbsent(receiver.key(), key -> new Courier(ledger, receiver.name()))
                    .step(receiver, settings, cluster.nowMs());
        }
    }

    /** A line for each message to a webhook. */
    private List<String> after(int sweeps) {
        run(sweeps);
        List<String> messages = new ArrayList<>();
        for (Inbox.Post post : inbox.take()) {
            List<String> alerts = new ArrayList<>();
            for (JsonNode alert : post.body().get("alerts")) {
                alerts.add(String.join(
                        " ",
                        alert.get("change").asText(),
                        alert.get("severity").asText(),
                        alert.get("kind").asText()));
            }
            messages.add(String.join(", ", alerts));
        }
        return messages;
    }
}
