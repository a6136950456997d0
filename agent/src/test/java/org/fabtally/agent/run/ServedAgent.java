package org.fabtally.agent.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.client.SocketClient;
import org.fabtally.agent.http.Fetched;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.transport.source.ChannelSources;

/** A whole agent in this JVM, on a small emulated fabric, with a settings file and a control token. */
final class ServedAgent implements AutoCloseable {
    static final String TOKEN = "Authorization: Bearer 0123456789abcdef";

    final int port;

    private final Path folder;
    private final CompletableFuture<Object> stop = new CompletableFuture<>();
    private final CompletableFuture<Void> ended;

    ServedAgent(Path folder, String moreSettings, Consumer<EmulatedFabric> prepare) throws IOException {
        this.folder = folder;
        Files.setPosixFilePermissions(
                Files.writeString(folder.resolve("token"), "0123456789abcdef"),
                PosixFilePermissions.fromString("rw-------"));
        Settings settings = Settings.load(Site.of(null, write(moreSettings).toString(), Map.of()), Map.of());
        EmulatedFabric fabric = new EmulatedFabric(Blueprints.fatTree(4), 1, System::nanoTime);
        prepare.accept(fabric);
        CompletableFuture<Boolean> serving = new CompletableFuture<>();
        ended = CompletableFuture.runAsync(
                () -> new Agent(settings, 0, stop)
                        .run(() -> ChannelSources.relayed(fabric.attach()), () -> serving.complete(true)),
                Waiting.aside("agent"));
        CompletableFuture.anyOf(serving, ended).join();
        port = URI.create(askLocally("status").at("/agent/url").asText()).getPort();
    }

    /** Replaces what follows the basic settings. */
    Path write(String moreSettings) throws IOException {
        return Files.writeString(
                folder.resolve("agent.toml"),
                "data = 'data'\nlisten = '127.0.0.1:0'\ninterval = '100ms'\ntoken_file = 'token'\n" + moreSettings);
    }

    Fetched get(String route) {
        return Fetched.get(port, "/api/v1/" + route, TOKEN);
    }

    Fetched post(String route) {
        return Fetched.post(port, "/api/v1/" + route, "", TOKEN);
    }

    /** Tests after each sweep, the newest stored one included. A stream for each test would use up the agent's. */
    void sweepUntil(BooleanSupplier done) throws IOException {
        streamUntil("type=sweep", line -> line.startsWith("data:") && done.getAsBoolean());
    }

    /** Reads the event stream up to a line, and returns all that it read. */
    String streamUntil(String query, Predicate<String> last, String... headers) throws IOException {
        try (Socket socket = Fetched.ask(port, "GET /api/v1/stream?" + query, "", headers)) {
            BufferedReader in =
                    new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
            StringBuilder text = new StringBuilder();
            String line;
            do {
                line = Objects.requireNonNull(in.readLine(), text::toString);
                text.append(line).append('\n');
            } while (!last.test(line));
            return text.toString();
        }
    }

    @Override
    public void close() {
        stop.complete(true);
        ended.join();
    }

    private JsonNode askLocally(String route) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        SocketClient.ask(folder.resolve("data"), route, new Parameters(), new Answer() {
            @Override
            public void note(String text) {}

            @Override
            public OutputStream body(String contentType) {
                return body;
            }

            @Override
            public void progress(long done, long total) {}
        });
        return new ObjectMapper().readTree(body.toByteArray());
    }
}
