package org.fabtally.agent.client;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.fabtally.agent.api.AgentSocket;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Frames;
import org.fabtally.agent.api.Parameters;
import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;

/** Asks the agent that holds a directory. It speaks HTTP/1.0 by itself, because loading a library would be most of a command's time. */
public final class SocketClient {
    private static final int LONGEST_HEAD_CHARS = 16_384;

    private SocketClient() {}

    /** Returns false, with nothing answered, when no agent listens there. */
    public static boolean ask(Path directory, String route, Parameters parameters, Answer answer) throws IOException {
        return Files.exists(directory.resolve(AgentSocket.FILE_NAME))
                && ask(directory, route, parameters, answer, Patience.USUAL);
    }

    /** Whether one listens there. */
    public static boolean hasAgent(Path directory) {
        try (SocketChannel channel = connect(directory)) {
            return channel != null;
        } catch (IOException onClosing) {
            return true;
        }
    }

    static boolean ask(Path directory, String route, Parameters parameters, Answer answer, Duration spell)
            throws IOException {
        try (Patience patience = new Patience("The agent in " + directory, spell, () -> askHealth(directory));
                SocketChannel channel = patience.await(() -> Optional.ofNullable(connect(directory)))
                        .orElse(null)) {
            if (channel == null) {
                return false;
            }
            InputStream in = new BufferedInputStream(
                    patience.watching(Channels.newInputStream(channel)), Frames.MOST_PAYLOAD_BYTES);
            String head;
            try {
                patience.await(() -> channel.write(ByteBuffer.wrap(request(route, parameters.asForm()))));
                head = head(in);
            } catch (IOException stopping) {
                throw new FabtallyException(
                        "The agent in " + directory + " closed the connection without an answer. Ask again.", stopping);
            }
            if (!head.contains(Frames.CONTENT_TYPE)) {
                throw new FabtallyException(
                        "The agent refused the request: " + head.substring(head.indexOf(' ') + 1, head.indexOf('\r')));
            }
            new FrameReader(in).replay(answer);
            return true;
        }
    }

    private static int askHealth(Path directory) throws IOException {
        try (SocketChannel channel = connect(directory)) {
            if (channel == null) {
                return -1;
            }
            channel.write(StandardCharsets.US_ASCII.encode("GET /healthz HTTP/1.0\r\n\r\n"));
            return channel.read(ByteBuffer.allocate(1));
        }
    }

    private static @Nullable SocketChannel connect(Path directory) {
        Path file = directory.resolve(AgentSocket.FILE_NAME);
        try (AgentSocket socket = AgentSocket.in(directory)) {
            return SocketChannel.open(UnixDomainSocketAddress.of(socket.address()));
        } catch (ConnectException leftByAKilledAgent) {
            return null;
        } catch (IOException e) {
            if (!Files.exists(file)) {
                return null;
            }
            throw new FabtallyException(
                    "Cannot reach the agent at %s: %s. Join the group that owns the socket, or use --server."
                            .formatted(file, e.getMessage()),
                    e);
        }
    }

    private static byte[] request(String route, String form) {
        return String.join(
                        "\r\n",
                        "POST " + Frames.API_PATH + route + " HTTP/1.0",
                        "Accept: " + Frames.CONTENT_TYPE,
                        "Content-Type: application/x-www-form-urlencoded",
                        "Content-Length: " + form.length(),
                        "",
                        form)
                .getBytes(StandardCharsets.US_ASCII);
    }

    private static String head(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", Math.max(0, head.length() - 4)) < 0) {
            int c = in.read();
            if (c < 0 || head.length() > LONGEST_HEAD_CHARS) {
                throw new IOException("no HTTP response");
            }
            head.append((char) c);
        }
        return head.toString();
    }
}
