package org.fabtally.agent.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.GZIPInputStream;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.client.Credentials;
import org.fabtally.agent.client.RemoteClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ExtendWith(NoLeakedBuffers.class)
class MountsTest implements Api {
    private final HttpServer server = new HttpServer(this);
    private int port;

    @Override
    public Optional<Endpoint> endpoint(String name) {
        return Optional.empty();
    }

    @Override
    public Optional<String> trouble() {
        return Optional.empty();
    }

    @BeforeEach
    void listen() throws IOException {
        port = server.serveNetwork("127.0.0.1", 0, List.of());
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aPrefixGetsWhatIsNobodyElsesAndNothingOfTheApi() {
        server.mount(Mount.under("/", (call, reply) -> say(reply, "page " + call.path())));
        server.mount(Mount.at("/metrics", (call, reply) -> say(reply, "metrics")));

        assertThat(Fetched.get(port, "/a%20b/c.js?v=1").text()).isEqualTo("page /a b/c.js");
        assertThat(Fetched.get(port, "/metrics").text()).isEqualTo("metrics");
        assertThat(Fetched.get(port, "/healthz").text()).isEqualTo("ok\n");
        assertThat(Fetched.get(port, "/api/v1/nothing").status()).isEqualTo(404);
        assertThat(Fetched.send(port, "HEAD /metrics", "").bytes()).isEmpty();
        assertThat(Fetched.send(port, "PUT /metrics", "").status()).isEqualTo(405);
    }

    @Test
    void gzipIsUsedOnlyWhenAcceptedAndNeverForAnError() throws IOException {
        byte[] large = new byte[1_000_000];
        new Random(1).nextBytes(large);
        server.mount(Mount.at("/large", (call, reply) -> {
                    OutputStream body = reply.body("text/plain");
                    if (call.parameters().get("fail").isPresent()) {
                        throw new Refusal(409, "No.");
                    }
                    body.write(large);
                })
                .gzip());

        Fetched packed = Fetched.get(port, "/large", "Accept-Encoding: br, gzip;q=0.5");
        assertThat(new GZIPInputStream(new ByteArrayInputStream(packed.bytes())).readAllBytes())
                .isEqualTo(large);
        assertThat(Fetched.get(port, "/large", "Accept-Encoding: gzip;q=0").bytes())
                .isEqualTo(large);
        Fetched failed = Fetched.get(port, "/large?fail=1", "Accept-Encoding: gzip");
        assertThat(failed.status()).isEqualTo(409);
        assertThat(failed.head()).doesNotContain("gzip");
    }

    @Test
    void aStreamArrivesAsItIsFlushedAndEndsWithItsClient() throws IOException {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        server.mount(Mount.at("/api/v1/ticks", (call, reply) -> {
                    try (OutputStream body = reply.body("application/octet-stream")) {
                        body.write(7);
                        body.flush();
                        while (!ended.isDone()) {
                            reply.requireClient();
                            LockSupport.parkNanos(1_000_000);
                        }
                    } finally {
                        ended.complete(null);
                    }
                })
                .streams(1));
        RemoteClient client = new RemoteClient("127.0.0.1:" + port, Credentials.NONE);

        try (InputStream ticks = client.open("/api/v1/ticks", new Parameters(), Duration.ofMinutes(1))) {
            assertThat(ticks.read()).isEqualTo(7);
            assertThatThrownBy(() -> client.open("/api/v1/ticks", new Parameters(), Duration.ofMinutes(1)))
                    .hasMessageContaining("busy");
        }
        ended.join();
    }

    @Test
    void stalledClientsMakeWayForOneThatReads() throws IOException {
        Semaphore begun = new Semaphore(0);
        server.mount(Mount.at("/data", (call, reply) -> {
            begun.release();
            OutputStream body = reply.body("text/plain");
            while (call.parameters().get("endless").isPresent()) {
                body.write(new byte[65_536]);
            }
        }));
        List<Socket> stalled = new ArrayList<>();
        for (int i = 0; i < QueryPool.THREADS; i++) {
            stalled.add(Fetched.ask(port, "GET /data?endless=1", ""));
        }
        begun.acquireUninterruptibly(QueryPool.THREADS);

        assertThat(Fetched.get(port, "/data").status()).isEqualTo(200);
        for (Socket socket : stalled) {
            socket.close();
        }
    }

    @Test
    void whatIsTooLargeIsRefusedBeforeItIsRead() throws IOException {
        server.mount(Mount.at("/echo", (call, reply) -> {}));

        assertThat(Fetched.get(port, "/echo", "Cookie: " + "x".repeat(66_000)).status())
                .isEqualTo(400);
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write("POST /echo HTTP/1.0\r\nContent-Length: 300000\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
            Fetched refusal = Fetched.from(socket);
            assertThat(refusal.status()).isEqualTo(413);
            assertThat(refusal.json().path("error").asText()).contains("256 KiB");
        }
    }

    @Test
    void whatPeopleGiveCurlIsReadAsTheyMeantIt() {
        server.mount(
                Mount.at("/echo", (call, reply) -> say(reply, call.parameters().asForm())));

        assertThat(Fetched.post(port, "/echo", " {\"a\":1}", "Content-Type: application/x-www-form-urlencoded")
                        .text())
                .isEqualTo("a=1");
        assertThat(Fetched.post(
                                port,
                                "/echo?from=2026-03-01T14:00:00+01:00&to=2026-03-01+14:00",
                                "zone=+02:00&a=+02:00")
                        .text())
                .isEqualTo("from=2026-03-01T14%3A00%3A00%2B01%3A00&to=2026-03-01+14%3A00&zone=%2B02%3A00&a=+02%3A00");
        assertThat(Fetched.post(port, "/echo?from=now+1h30m&to=+2h", "").text()).isEqualTo("from=now%2B1h30m&to=%2B2h");
        assertThat(Fetched.post(port, "/echo", "--x", "Content-Type: Multipart/form-data; boundary=x")
                        .text())
                .contains("curl -d");
    }

    @Test
    void parametersMayComeAsJson() {
        server.mount(
                Mount.at("/echo", (call, reply) -> say(reply, call.parameters().asForm())));
        String json = "Content-Type: application/json";

        assertThat(Fetched.post(port, "/echo?a=1", "{\"b\":[\"x\",2],\"c\":true,\"d\":null}", json)
                        .text())
                .isEqualTo("a=1&b=x&b=2&c=true");
        for (String bad : List.of("[]", "{\"a\":{}}", "{\"a\":[[1]]}", "{\"a\":[1", "{\"a\":", "{} {}", "a=1")) {
            assertThat(Fetched.post(port, "/echo", bad, json).status()).as(bad).isEqualTo(400);
        }
    }

    private static void say(Reply reply, String text) throws IOException {
        reply.body("text/plain").write(text.getBytes(StandardCharsets.UTF_8));
    }
}
