package org.fabtally.bench.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.StringJoiner;
import org.fabtally.peers.PeerProcess;

/** An HTTP server that the benchmark starts on this host. Requests share one connection, which stays open. */
public record Loopback(int port) {
    public static final long POLL_MS = 250;

    private static final ObjectMapper JSON = new ObjectMapper();

    public static Loopback onFreePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new Loopback(probe.getLocalPort());
        }
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    public void awaitListening(PeerProcess server) throws IOException, InterruptedException {
        while (true) {
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return;
            } catch (ConnectException notYet) {
                if (!server.isAlive()) {
                    throw new IOException(
                            "The server did not start:\n" + server.err().text(), notYet);
                }
                Thread.sleep(POLL_MS);
            }
        }
    }

    /** @param parameters names and values in turn */
    public static String target(String path, String... parameters) {
        StringJoiner query = new StringJoiner("&", path + "?", "");
        for (int i = 0; i < parameters.length; i += 2) {
            query.add(parameters[i] + "=" + URLEncoder.encode(parameters[i + 1], StandardCharsets.UTF_8));
        }
        return query.toString();
    }

    byte[] get(String target) throws IOException {
        return body(open(target));
    }

    public JsonNode json(String target) throws IOException {
        return JSON.readTree(get(target));
    }

    HttpURLConnection open(String target) throws IOException {
        return (HttpURLConnection)
                URI.create("http://" + address() + target).toURL().openConnection(Proxy.NO_PROXY);
    }

    static byte[] body(HttpURLConnection connection) throws IOException {
        boolean failed = connection.getResponseCode() >= HttpURLConnection.HTTP_BAD_REQUEST;
        try (InputStream in = failed ? connection.getErrorStream() : connection.getInputStream()) {
            byte[] body = in == null ? new byte[0] : in.readAllBytes();
            if (failed) {
                throw new IOException(connection.getURL() + " failed: " + new String(body, StandardCharsets.UTF_8));
            }
            return body;
        }
    }
}
