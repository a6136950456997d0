package org.fabtally.agent.http;

import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.fabtally.agent.text.Durations;
import org.fabtally.model.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * Posts to other servers, with one deadline for each whole exchange. It never posts twice by itself, and follows no
 * redirect, which would take the credentials to another host. Any thread.
 */
public final class Poster {
    private static final int QUOTED_BYTES_MAX = 500;

    /**
     * @param status zero if none came
     * @param text the start of the answer's body, or why there is no answer; printable
     */
    public record Outcome(int status, String text, Optional<HttpHeaders> headers) {
        public boolean isAnswered() {
            return status != 0;
        }

        public boolean isTaken() {
            return status / 100 == 2;
        }

        public Optional<String> header(String name) {
            return headers.flatMap(all -> all.firstValue(name)).map(Printable::of);
        }
    }

    private final Duration timeout;
    private final Optional<SSLContext> tls;
    private final String tlsSettings;
    private @Nullable HttpClient client;

    /** @param tlsSettings what a user is to check when TLS fails */
    public Poster(Duration timeout, Optional<SSLContext> tls, String tlsSettings) {
        this.timeout = timeout;
        this.tls = tls;
        this.tlsSettings = tlsSettings;
    }

    /** Completes within the timeout, and never with an exception. Cancelling it ends the request. */
    public CompletableFuture<Outcome> post(HttpRequest.Builder request, byte[] body) {
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        CompletableFuture<HttpResponse.ResponseInfo> head = new CompletableFuture<>();
        HttpResponse.BodyHandler<Void> listener = info -> {
            head.complete(info);
            return HttpResponse.BodySubscribers.ofByteArrayConsumer(part -> part.ifPresent(
                    bytes -> said.write(bytes, 0, Math.min(bytes.length, QUOTED_BYTES_MAX - said.size()))));
        };
        CompletableFuture<HttpResponse<Void>> exchange = client().sendAsync(
                        request.POST(HttpRequest.BodyPublishers.ofByteArray(body))
                                .build(),
                        listener);
        // The client's own timeout ends with the response's head, and a body may stall too.
        CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        var unused = exchange.copy()
                .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .handle((response, failure) ->
                        head.isDone() ? answer(head.join(), said) : new Outcome(0, explain(failure), Optional.empty()))
                .thenAccept(outcome::complete);
        var unusedToo = outcome.whenComplete((any, failure) -> exchange.cancel(true));
        return outcome;
    }

    /** The status decides, whatever became of the body: what was taken or refused must not be sent again. */
    private static Outcome answer(HttpResponse.ResponseInfo head, ByteArrayOutputStream said) {
        String text = Printable.of(said.toString(StandardCharsets.UTF_8).strip());
        return new Outcome(head.statusCode(), text, Optional.of(head.headers()));
    }

    /** Made at the first post, since it has a thread and descriptors, and most agents never post. */
    private synchronized HttpClient client() {
        if (client == null) {
            HttpClient.Builder builder =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(timeout);
            tls.ifPresent(builder::sslContext);
            client = builder.build();
        }
        return client;
    }

    private String explain(Throwable failure) {
        String reason = "";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String message = Printable.of(Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
            if (cause instanceof TimeoutException || cause instanceof HttpTimeoutException) {
                return "no answer within " + Durations.format(timeout);
            } else if (cause instanceof UnresolvedAddressException) {
                return "the host's name is not known";
            } else if (cause instanceof SSLException) {
                return "TLS failed (%s). Check %s and the host's name".formatted(message, tlsSettings);
            } else if (cause instanceof ConnectException) {
                reason = "cannot connect";
            } else if (!reason.equals("cannot connect")) {
                reason = message;
            }
        }
        return reason;
    }
}
