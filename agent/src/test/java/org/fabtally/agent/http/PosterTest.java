package org.fabtally.agent.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PosterTest {
    private static final Duration PATIENT = Duration.ofMinutes(10);
    private static final char BODY = '!';

    private ServerSocket server;

    @BeforeEach
    void listen() throws IOException {
        server = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    @Test
    void anAnswerThatNeverEndsMeetsTheDeadlineThoughItKeepsComing() {
        var unused = CompletableFuture.runAsync(
                () -> {
                    try (Socket client = accept("HTTP/1.1 200 OK\r\nContent-Length: 999999999999\r\n\r\n")) {
                        while (true) {
                            client.getOutputStream().write('x');
                        }
                    } catch (IOException hungUpOn) {
                        // The end that is hoped for.
                    }
                },
                task -> new Thread(task).start());

        // On a loaded machine even the head may miss the deadline.
        assertThat(post(Duration.ofMillis(300)).join().status()).isIn(200, 0);
    }

    @Test
    void silenceMeetsTheDeadline() {
        Poster.Outcome outcome = post(Duration.ofMillis(100)).join();

        assertThat(outcome.isAnswered()).isFalse();
        assertThat(outcome.text()).startsWith("no answer within");
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 400})
    void theStatusCountsThoughTheBodyBreaksOff(int status) throws IOException {
        CompletableFuture<Poster.Outcome> outcome = post(PATIENT);

        accept("HTTP/1.1 " + status + " Said\r\nContent-Length: 100\r\n\r\npart")
                .close();

        assertThat(outcome.join().status()).isEqualTo(status);
    }

    @Test
    void cancellingHangsUp() throws IOException {
        CompletableFuture<Poster.Outcome> outcome = post(PATIENT);
        try (Socket client = accept("")) {
            outcome.cancel(true);

            assertThat(client.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void aRefusalIsQuotedBrieflyAndHarmlessly() throws IOException {
        CompletableFuture<Poster.Outcome> outcome = post(PATIENT);

        accept("HTTP/1.1 401 No\r\nContent-Length: 2004\r\n\r\n\u001b[2J" + "x".repeat(2000))
                .close();

        assertThat(outcome.join().status()).isEqualTo(401);
        assertThat(outcome.join().text()).isEqualTo("\\x1b[2J" + "x".repeat(496));
    }

    private CompletableFuture<Poster.Outcome> post(Duration timeout) {
        URI url = URI.create("http://127.0.0.1:" + server.getLocalPort());
        return new Poster(timeout, Optional.empty(), "tls_ca").post(HttpRequest.newBuilder(url), new byte[] {BODY});
    }

    /** Reads a whole request, and writes the start of an answer. */
    private Socket accept(String answer) throws IOException {
        Socket client = server.accept();
        InputStream in = client.getInputStream();
        int last;
        do {
            last = in.read();
        } while (last != BODY && last >= 0);
        client.getOutputStream().write(answer.getBytes(StandardCharsets.UTF_8));
        return client;
    }
}
