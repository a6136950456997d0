package org.fabtally.bench.soak;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.SocketAddress;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.fabtally.agent.api.AgentSocket;
import org.fabtally.agent.client.SocketClient;

/** The ways in which clients treat an agent, good and bad. */
final class Clients implements AutoCloseable {
    private static final int STALLED_AT_ONCE = 8;
    private static final int PATIENCE_MS = 300_000;

    private final int port;
    private final Path data;
    private final String token;
    private final Deque<SocketChannel> stalled = new ArrayDeque<>();

    Clients(int port, Path data, String token) {
        this.port = port;
        this.data = data;
        this.token = token;
    }

    /** As a command asks. */
    Kept overSocket(String target) throws IOException {
        Kept answer = new Kept();
        if (!SocketClient.ask(data, Kept.routeOf(target), Kept.parametersOf(target), answer)) {
            throw new IOException("No agent listens in " + data);
        }
        return answer;
    }

    String overHttp(String method, String path, boolean gzip) throws IOException {
        HttpURLConnection http = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
        http.setRequestMethod(method);
        http.setReadTimeout(PATIENCE_MS);
        http.setRequestProperty("Authorization", "Bearer " + token);
        http.setRequestProperty("Accept", "*/*");
        http.setRequestProperty("Accept-Encoding", gzip ? "gzip" : "identity");
        int status = http.getResponseCode();
        try (InputStream in =
                status >= HttpURLConnection.HTTP_BAD_REQUEST ? http.getErrorStream() : http.getInputStream()) {
            String body = in == null ? "" : new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            if (status >= HttpURLConnection.HTTP_BAD_REQUEST) {
                throw new Refused(status, path + " gave " + status + ": " + body);
            }
            return body;
        }
    }

    /** Reads so much, and hangs up. */
    void abandon(boolean overSocket, String path, int bytes) throws IOException {
        try (SocketChannel channel = send(overSocket, request(path))) {
            requireAnswer(channel, path, bytes);
        }
    }

    /** Reads the status line and no more. It hangs up when enough others have stalled after it. */
    void stall(boolean overSocket, String path) throws IOException {
        SocketChannel channel = send(overSocket, request(path));
        keep(channel);
        requireAnswer(channel, path, 16);
    }

    /** Never finishes its request. */
    void mumble(boolean overSocket) throws IOException {
        keep(send(overSocket, "GET /api/v1/status HTTP/1.1\r\nHo"));
    }

    private void keep(SocketChannel channel) throws IOException {
        stalled.add(channel);
        if (stalled.size() > STALLED_AT_ONCE) {
            stalled.remove().close();
        }
    }

    private static void requireAnswer(SocketChannel channel, String path, int bytes) throws IOException {
        String start = new String(Channels.newInputStream(channel).readNBytes(bytes), StandardCharsets.ISO_8859_1);
        if (!start.startsWith("HTTP/1.1 200")) {
            throw new IOException(path + " gave " + start);
        }
    }

    private static String request(String path) {
        return "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
    }

    private SocketChannel send(boolean overSocket, String text) throws IOException {
        try (AgentSocket socket = AgentSocket.in(data)) {
            SocketAddress address = overSocket
                    ? UnixDomainSocketAddress.of(socket.address())
                    : new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
            SocketChannel channel = SocketChannel.open(address);
            channel.write(StandardCharsets.US_ASCII.encode(text));
            return channel;
        }
    }

    void hangUp() throws IOException {
        while (!stalled.isEmpty()) {
            stalled.remove().close();
        }
    }

    @Override
    public void close() throws IOException {
        hangUp();
    }

    /** An answer with a status of 400 or more. */
    static final class Refused extends IOException {
        private static final long serialVersionUID = 1;

        final int status;

        Refused(int status, String message) {
            super(message);
            this.status = status;
        }
    }
}
