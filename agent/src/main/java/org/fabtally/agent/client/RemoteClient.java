package org.fabtally.agent.client;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Frames;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;

/** Asks an agent at its {@code --listen} address, or behind a proxy that adds TLS. */
public final class RemoteClient {
    private static final int CONNECT_TIMEOUT_MS = 10_000;

    private RemoteClient() {}

    public static void ask(String server, String route, Parameters parameters, Answer answer) throws IOException {
        ask(server, route, parameters, answer, Patience.USUAL);
    }

    static void ask(String server, String route, Parameters parameters, Answer answer, Duration spell)
            throws IOException {
        HttpURLConnection connection = connection(server, Frames.API_PATH + route);
        try (Patience patience = new Patience("The agent at " + server, spell, () -> askHealth(server))) {
            try {
                InputStream body = patience.await(() -> send(server, connection, parameters));
                new FrameReader(new BufferedInputStream(patience.watching(body), Frames.MOST_PAYLOAD_BYTES))
                        .replay(answer);
            } finally {
                patience.withoutWaiting(connection::disconnect);
            }
        }
    }

    /** It has no timeout of its own: a host that has vanished must look frozen. */
    private static int askHealth(String server) throws IOException {
        HttpURLConnection connection = connection(server, "/healthz");
        try {
            return connection.getResponseCode();
        } finally {
            connection.disconnect();
        }
    }

    private static HttpURLConnection connection(String server, String path) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) address(server, path).toURL().openConnection();
        connection.setInstanceFollowRedirects(false);
        return connection;
    }

    private static InputStream send(String server, HttpURLConnection connection, Parameters parameters) {
        connection.setConnectTimeout(CONNECT_TIMEOUT_MS);
        connection.setRequestProperty("Accept", Frames.CONTENT_TYPE);
        connection.setDoOutput(true);
        try {
            try (OutputStream form = connection.getOutputStream()) {
                form.write(parameters.asForm().getBytes(StandardCharsets.US_ASCII));
            }
            int status = connection.getResponseCode();
            InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream();
            if (body == null || !Frames.CONTENT_TYPE.equals(connection.getContentType())) {
                throw new FabtallyException(
                        "%s answered with HTTP status %d, and not as a fabtally agent does. Check the address."
                                .formatted(server, status));
            }
            return body;
        } catch (IOException e) {
            throw new FabtallyException(
                    "Cannot reach an agent at %s: %s. Check that it runs, and its --listen address."
                            .formatted(server, e instanceof UnknownHostException ? "unknown host" : e.getMessage()),
                    e);
        }
    }

    private static URI address(String server, String path) {
        String base = server.contains("://") ? server : "http://" + server;
        try {
            URI uri = new URI(base.replaceFirst("/+$", "") + path);
            boolean http = "http".equals(uri.getScheme()) || "https".equals(uri.getScheme());
            if (http && uri.getHost() != null && uri.getPort() <= 0xffff && uri.getQuery() == null) {
                return uri;
            }
        } catch (URISyntaxException e) {
            throw notAnAddress(server);
        }
        throw notAnAddress(server);
    }

    private static UsageException notAnAddress(String server) {
        return new UsageException(
                "--server " + Spelling.quote(server) + " is not an address. Write it like http://127.0.0.1:9315.");
    }
}
