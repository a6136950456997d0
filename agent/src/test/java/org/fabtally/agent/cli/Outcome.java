package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/** What a command did, run in this JVM. */
record Outcome(int status, String out, String err) {
    static Outcome of(String... words) {
        return of(ZoneOffset.UTC, List.of(words));
    }

    static Outcome of(ZoneId zone, List<String> words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                out,
                new PrintStream(err, true, StandardCharsets.UTF_8),
                Map.of("FABTALLY_DATA", "/nonexistent/fabtally"),
                zone,
                100,
                false);
        int status = Main.run(terminal, words.toArray(String[]::new));
        return new Outcome(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** The output of a command that must have succeeded. */
    String text() {
        assertThat(status).as(err).isZero();
        return out;
    }

    JsonNode json() {
        try {
            return new ObjectMapper().readTree(text());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
