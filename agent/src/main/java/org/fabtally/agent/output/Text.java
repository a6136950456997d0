package org.fabtally.agent.output;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.fabtally.model.text.Printable;

/** Lines for a terminal. Whatever a line holds, it stays one line and cannot act on the terminal. */
public record Text(OutputStream out) {
    public static final String CONTENT_TYPE = "text/plain; charset=utf-8";

    public void line(String line) {
        try {
            out.write((Printable.of(line).stripTrailing() + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A heading that begins with {@code >} is that of a column aligned to the right. */
    public Table table(String... headings) {
        return new Table(this, headings);
    }
}
