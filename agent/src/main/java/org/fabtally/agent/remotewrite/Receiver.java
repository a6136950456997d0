package org.fabtally.agent.remotewrite;

import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.concurrent.CompletableFuture;
import org.fabtally.agent.http.Poster;
import org.fabtally.agent.metrics.AgentSeries;
import org.fabtally.model.FabtallyException;

/** The far side of remote write, and what the specification makes of its answers. */
final class Receiver {
    private static final int TOO_MANY_REQUESTS = 429;

    enum Verdict {
        TAKEN,
        /** The specification forbids sending it again. */
        REFUSED,
        TRY_AGAIN
    }

    /** @param waitMs how long the receiver asked to be left alone */
    record Reply(Verdict verdict, String reason, long waitMs) {}

    private final WriteSettings settings;
    private final Poster poster;

    Receiver(WriteSettings settings) {
        this.settings = settings;
        poster = new Poster(settings.timeout(), settings.tls(), "remote_write.ca_file, cert_file");
    }

    /** Completes within the timeout, and never with an exception. Cancelling it ends the request. */
    CompletableFuture<Reply> post(byte[] body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(settings.url())
                .header("Content-Encoding", "snappy")
                .header("Content-Type", "application/x-protobuf")
                .header("User-Agent", "fabtally/" + AgentSeries.VERSION)
                .header("X-Prometheus-Remote-Write-Version", "0.1.0");
        settings.headers().forEach(request::header);
        try {
            settings.credentials().authorization().ifPresent(value -> request.header("Authorization", value));
        } catch (FabtallyException e) {
            return CompletableFuture.completedFuture(new Reply(Verdict.TRY_AGAIN, String.valueOf(e.getMessage()), 0));
        }
        CompletableFuture<Poster.Outcome> outcome = poster.post(request, body);
        CompletableFuture<Reply> reply = outcome.thenApply(Receiver::judge);
        var unused = reply.whenComplete((any, failure) -> outcome.cancel(true));
        return reply;
    }

    private static Reply judge(Poster.Outcome outcome) {
        int status = outcome.status();
        if (outcome.isTaken()) {
            return new Reply(Verdict.TAKEN, "", 0);
        }
        if (!outcome.isAnswered()) {
            return new Reply(Verdict.TRY_AGAIN, outcome.text(), 0);
        }
        String detail = status / 100 == 3
                ? "a redirect to " + outcome.header("Location").orElse("nowhere")
                        + ". Put the final address in remote_write.url"
                : outcome.text();
        return new Reply(
                status / 100 == 4 && status != TOO_MANY_REQUESTS ? Verdict.REFUSED : Verdict.TRY_AGAIN,
                "status " + status + (detail.isEmpty() ? "" : ", " + detail),
                outcome.header("Retry-After").map(Receiver::waitMs).orElse(0L));
    }

    private static long waitMs(String retryAfter) {
        if (retryAfter.matches("\\d{1,9}")) {
            return 1000 * Long.parseLong(retryAfter);
        }
        try {
            Instant until = ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME)
                    .toInstant();
            return Math.max(0, Duration.between(Instant.now(), until).toMillis());
        } catch (DateTimeParseException e) {
            return 0;
        }
    }
}
