package org.fabtally.agent.alert;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.fabtally.agent.http.Poster;
import org.fabtally.agent.output.Json;
import org.fabtally.model.FabtallyException;

/** A URL that JSON is posted to. Its path and its password may be secrets, so only its host is ever shown. */
final class Address {
    private final URI uri;
    private final Poster poster;
    private final Optional<String> token;

    private Address(URI uri, Poster poster, Optional<String> token) {
        this.uri = uri;
        this.poster = poster;
        this.token = token;
    }

    static Address of(String setting, String text, Poster poster, Optional<String> token) {
        try {
            URI uri = new URI(text.strip());
            if (String.valueOf(uri.getScheme()).matches("(?i)https?")
                    && uri.getHost() != null
                    && uri.getPort() <= 0xffff) {
                return new Address(uri, poster, token);
            }
        } catch (URISyntaxException e) {
            throw notAnAddress(setting);
        }
        throw notAnAddress(setting);
    }

    /** With this at the end of its path, unless that is there already. */
    Address endingIn(String path) {
        String base = uri.getScheme() + "://" + uri.getRawAuthority()
                + uri.getRawPath().replaceFirst("/+$", "");
        String query = uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery();
        return new Address(URI.create((base.endsWith(path) ? base : base + path) + query), poster, token);
    }

    String host() {
        return uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
    }

    /** A new password does not make it another receiver. */
    String digest() {
        String place = host() + uri.getRawPath() + "?" + Objects.toString(uri.getRawQuery(), "");
        return UUID.nameUUIDFromBytes(place.getBytes(StandardCharsets.UTF_8)).toString();
    }

    void post(byte[] json) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri)
                .header("Content-Type", Json.CONTENT_TYPE)
                .header("User-Agent", "fabtally");
        authorization().ifPresent(value -> request.header("Authorization", value));
        Poster.Outcome outcome = await(poster.post(request, json));
        if (!outcome.isAnswered()) {
            throw new IOException(outcome.text());
        }
        if (!outcome.isTaken()) {
            // An error page may quote the path.
            String reason = outcome.text().contains("/") ? "" : outcome.text();
            throw new IOException(("it answered with HTTP status " + outcome.status() + " " + reason).strip());
        }
    }

    private Optional<String> authorization() {
        return token.map(secret -> "Bearer " + secret)
                .or(() -> Optional.ofNullable(uri.getUserInfo())
                        .map(login -> login.getBytes(StandardCharsets.UTF_8))
                        .map(login -> "Basic " + Base64.getEncoder().encodeToString(login)));
    }

    private static Poster.Outcome await(CompletableFuture<Poster.Outcome> outcome) throws IOException {
        try {
            return outcome.get();
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } catch (InterruptedException e) {
            outcome.cancel(true);
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the agent is stopping");
        }
    }

    private static FabtallyException notAnAddress(String setting) {
        return new FabtallyException(setting
                + " cannot be what was given. It must be an address like https://host/path, or a list of them.");
    }
}
