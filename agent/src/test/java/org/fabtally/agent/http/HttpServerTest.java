package org.fabtally.agent.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.fabtally.agent.api.AgentSocket;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.ClientGoneException;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.client.Credentials;
import org.fabtally.agent.client.RemoteClient;
import org.fabtally.agent.client.SocketClient;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ExtendWith(NoLeakedBuffers.class)
class HttpServerTest implements Api {
    private final Map<String, Endpoint> endpoints = new ConcurrentHashMap<>();
    private final HttpServer server = new HttpServer(this);
    private volatile Optional<String> trouble = Optional.empty();
    private Path directory;
    private int port;

    @Override
    public Optional<Endpoint> endpoint(String name) {
        return Optional.ofNullable(endpoints.get(name));
    }

    @Override
    public Optional<String> trouble() {
        return trouble;
    }

    @BeforeEach
    void serveInADirectoryTooDeepForASocketAddress(@TempDir Path folder) throws IOException {
        directory = Files.createDirectories(folder.resolve("deep".repeat(40)));
        server.serveSocketIn(directory);
        port = server.serveNetwork("127.0.0.1", 0, List.of("Mgmt.example.org"));
        serve(
                "echo",
                (parameters, answer) -> answer.body("text/plain")
                        .write(bytes(parameters.all("text").toString())));
    }

    @AfterEach
    void stopAndLeaveNoSocket() {
        server.close();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void theSocketIsForOwnerAndGroup() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.resolve("agent.sock"))))
                .isEqualTo("rw-rw----");
    }

    @Test
    void bytesNotesAndProgressArriveWholeOnBothPaths() throws IOException {
        byte[] large = new byte[5_000_001];
        new Random(1).nextBytes(large);
        serve("large", (parameters, answer) -> {
            answer.note(parameters.get("text").orElseThrow());
            answer.body("application/octet-stream").write(large);
            answer.progress(7, 7);
        });
        Parameters parameters = new Parameters().add("text", "MF0;a&b=c +é%");
        Collected local = new Collected();
        Collected remote = new Collected();
        assertThat(SocketClient.ask(directory, "large", parameters, local)).isTrue();
        remote().ask("large", parameters, remote);
        for (Collected answer : List.of(local, remote)) {
            assertThat(answer.body.toByteArray()).isEqualTo(large);
            assertThat(answer.asides).containsExactly("MF0;a&b=c +é%", "7/7");
        }
    }

    @Test
    void anAnswerThatFailsMidwayNeverLooksComplete() {
        serve("breaks", (parameters, answer) -> {
            answer.body("text/csv").write(new byte[300_000]);
            throw new FabtallyException("The disk failed.");
        });
        assertThatThrownBy(() -> SocketClient.ask(directory, "breaks", new Parameters(), new Collected()))
                .hasMessage("The disk failed.");
        assertThatThrownBy(() -> URI.create("http://127.0.0.1:" + port + "/api/v1/breaks")
                        .toURL()
                        .openStream()
                        .readAllBytes())
                .isInstanceOf(IOException.class);
    }

    @Test
    void wrongUsageStaysWrongUsage() throws IOException {
        serve("picky", (parameters, answer) -> {
            throw new UsageException("No.");
        });
        assertThatThrownBy(() -> SocketClient.ask(directory, "picky", new Parameters(), new Collected()))
                .isInstanceOf(UsageException.class);
        assertThat(get("/api/v1/picky", "")).startsWith("HTTP/1.1 400").contains("{\"error\":\"No.\"}");
        assertThat(get("/api/v1/echo?text=%zz", "")).startsWith("HTTP/1.1 400");
        assertThat(get("/api/v1/echo?text=" + "x".repeat(17_000), "")).startsWith("HTTP/1.1 400");
        assertThat(get("/elsewhere", "")).startsWith("HTTP/1.1 404");
    }

    @Test
    void anEndlessQueryIsHeldBackByItsClientAndStopsWhenThatGoes() {
        AtomicLong produced = new AtomicLong();
        CompletableFuture<Thread> running = new CompletableFuture<>();
        CompletableFuture<Void> stopped = new CompletableFuture<>();
        serve("endless", (parameters, answer) -> {
            running.complete(Thread.currentThread());
            try (OutputStream body = answer.body("text/plain")) {
                while (produced.addAndGet(1000) < 100_000_000) {
                    body.write(new byte[1000]);
                }
            } finally {
                stopped.complete(null);
            }
        });
        Collected leaving = new Collected() {
            @Override
            public OutputStream body(String contentType) {
                while (running.join().getState() != Thread.State.TIMED_WAITING) {
                    Thread.onSpinWait();
                }
                throw new ClientGoneException();
            }
        };
        assertThatThrownBy(() -> SocketClient.ask(directory, "endless", new Parameters(), leaving))
                .isInstanceOf(ClientGoneException.class);
        stopped.join();
        assertThat(produced.get()).isLessThan(10_000_000);
    }

    @Test
    void aCrowdOnTheNetworkIsTurnedAwayWhileTheSocketAndHealthStillAnswer() throws Exception {
        CompletableFuture<Void> released = new CompletableFuture<>();
        serve("slow", (parameters, answer) -> released.join());
        var threads = Executors.newCachedThreadPool();
        try {
            ExecutorCompletionService<String> crowd = new ExecutorCompletionService<>(threads);
            for (int i = 0; i <= QueryPool.THREADS + QueryPool.MOST_WAITING; i++) {
                var unused = crowd.submit(() -> get("/api/v1/slow", ""));
            }
            assertThat(crowd.take().get()).startsWith("HTTP/1.1 503").contains("busy");
            assertThat(SocketClient.ask(directory, "echo", new Parameters(), new Collected()))
                    .isTrue();
            assertThat(get("/healthz", "")).startsWith("HTTP/1.1 200");
        } finally {
            released.complete(null);
            threads.shutdown();
        }
    }

    @Test
    void ofPipelinedRequestsOnlyTheFirstIsRunAndTheConnectionEnds() throws IOException {
        List<String> run = new CopyOnWriteArrayList<>();
        serve("note", (parameters, answer) -> run.addAll(parameters.all("text")));

        String answer = exchange("GET /api/v1/note?text=1 HTTP/1.1\r\nHost: localhost\r\n\r\n"
                + "POST /api/v1/note HTTP/1.1\r\nHost: localhost\r\nContent-Length: 6\r\n\r\ntext=2"
                + "POST /api/v1/note HTTP/1.1\r\nHost: localhost\r\nContent-Length: 60\r\n\r\ntext=3");

        assertThat(answer).containsOnlyOnce("HTTP/1.1 200").contains("connection: close");
        assertThat(run).containsExactly("1");
    }

    @Test
    void requestsThatBreakOffOrAreTooLargeLeaveNothingBehind() throws IOException {
        String post = "POST /api/v1/echo HTTP/1.1\r\nHost: localhost\r\n";
        for (String part : List.of(
                "GET /api/v1/ec",
                post + "Content-Length: 100\r\n\r\ntext=",
                post + "Transfer-Encoding: chunked\r\n\r\n5\r\ntext=\r\n")) {
            try (Socket socket = connect()) {
                socket.getOutputStream().write(bytes(part));
                socket.shutdownOutput();
                assertThat(socket.getInputStream().readAllBytes()).isEmpty();
            }
        }
        assertThat(exchange(post + "Transfer-Encoding: chunked\r\n\r\n5\r\ntext=\r\nno number\r\n"))
                .startsWith("HTTP/1.1 400");
        assertThat(exchange(post + "Connection: close\r\nContent-Length: 300000\r\n\r\n"))
                .startsWith("HTTP/1.1 413")
                .contains("over 256 KiB");
    }

    @Test
    void aHashSignInAFormEndsNothing() {
        assertThat(Fetched.post(port, "/api/v1/echo", "text=ticket #12&text=b").text())
                .isEqualTo("[ticket #12, b]");
    }

    @Test
    void anAddressMayHoldUnescapedUtf8() throws IOException {
        assertThat(get("/api/v1/echo?text=nœud-à&text=%C3%A9", "")).endsWith("[nœud-à, é]");
    }

    @Test
    void aSignInProxysCookiesFit() throws IOException {
        assertThat(get("/api/v1/echo?text=a", "Cookie: session=" + "x".repeat(30_000) + "\r\n"))
                .endsWith("[a]");
    }

    @Test
    void aPromptAnswerThatCannotBeSentIsAnErrorAndNoSilence() throws IOException {
        Brief wrong = new Brief("text/plain", Map.of("x-node", "two\nlines"), bytes("text"));
        server.mount(Mount.prompt("/wrong", call -> CompletableFuture.completedFuture(wrong)));

        assertThat(get("/wrong", "")).startsWith("HTTP/1.1 500");
    }

    @Test
    void stoppingEndsTheQueryOfAClientThatReadsNothing() throws IOException {
        CompletableFuture<Void> stopped = new CompletableFuture<>();
        serve("endless", (parameters, answer) -> {
            try {
                OutputStream body = answer.body("text/plain");
                while (true) {
                    body.write(new byte[1000]);
                }
            } finally {
                stopped.complete(null);
            }
        });
        try (Socket socket = new Socket()) {
            try (HttpServer stopping = new HttpServer(this)) {
                socket.connect(new InetSocketAddress(
                        InetAddress.getByAddress(new byte[] {127, 0, 0, 1}),
                        stopping.serveNetwork("127.0.0.1", 0, List.of())));
                socket.getOutputStream().write(bytes("GET /api/v1/endless HTTP/1.0\r\n\r\n"));
                assertThat(socket.getInputStream().read()).isEqualTo('H');
            }
            assertThat(stopped).isDone();
        }
    }

    @Test
    void healthNamesTheTrouble() throws IOException {
        trouble = Optional.of("The disk is full.");
        assertThat(get("/healthz", "")).startsWith("HTTP/1.1 503").contains("The disk is full.");
    }

    @Test
    void controlNeedsTheSocket() throws IOException {
        AtomicLong calls = new AtomicLong();
        endpoints.put("control", new Endpoint((parameters, answer) -> calls.incrementAndGet(), true));
        assertThatThrownBy(() -> remote().ask("control", new Parameters(), new Collected()))
                .hasMessageContaining("not offered over the network");
        assertThat(calls).hasValue(0);
        SocketClient.ask(directory, "control", new Parameters(), new Collected());
        assertThat(calls).hasValue(1);
    }

    @Test
    void pagesOfOtherSitesAreRefused() throws IOException {
        for (String headers : List.of(
                "Host: rebound.example:9315",
                "Host: 127.0.0.1.rebound.example",
                "Host: localhost\r\nOrigin: http://other.example",
                "Host: localhost\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: script")) {
            assertThat(get("/api/v1/echo", headers + "\r\n")).as(headers).startsWith("HTTP/1.1 403");
        }
        for (String headers : List.of(
                "Host: localhost:9315\r\nOrigin: http://localhost:9315",
                "Host: [::1]:80",
                "Host: [::1]",
                "Host: mgmt.example.org.")) {
            assertThat(get("/api/v1/echo?text=a;b", headers + "\r\n"))
                    .as(headers)
                    .endsWith("[a;b]");
        }
    }

    @Test
    void aKilledAgentsSocketMeansNoAgent(@TempDir Path other) throws IOException {
        try (AgentSocket socket = AgentSocket.in(other);
                ServerSocketChannel dead = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            dead.bind(UnixDomainSocketAddress.of(socket.address()));
        }
        assertThat(SocketClient.ask(other, "echo", new Parameters(), new Collected()))
                .isFalse();
        try (HttpServer successor = new HttpServer(this)) {
            successor.serveSocketIn(other);
            assertThat(SocketClient.ask(other, "echo", new Parameters(), new Collected()))
                    .isTrue();
        }
    }

    private RemoteClient remote() {
        return new RemoteClient("127.0.0.1:" + port, Credentials.NONE);
    }

    private void serve(String name, Handler handler) {
        endpoints.put(name, new Endpoint(handler, false));
    }

    private String get(String path, String headers) throws IOException {
        return exchange("GET " + path + " HTTP/1.0\r\n" + headers + "\r\n");
    }

    private String exchange(String request) throws IOException {
        try (Socket socket = connect()) {
            socket.getOutputStream().write(bytes(request));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private Socket connect() throws IOException {
        return new Socket(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static class Collected implements Answer {
        final ByteArrayOutputStream body = new ByteArrayOutputStream();
        final List<String> asides = new ArrayList<>();

        @Override
        public OutputStream body(String contentType) {
            return body;
        }

        @Override
        public void note(String text) {
            asides.add(text);
        }

        @Override
        public void progress(long done, long total) {
            asides.add(done + "/" + total);
        }
    }
}
