package org.fabtally.agent.export;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.fabtally.model.text.Printable;

/** A file keeps a node's description byte for byte, but on a terminal its control characters must only be shown. */
final class PrintableLines extends BulkOutput {
    private final OutputStream out;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    PrintableLines(OutputStream out) {
        this.out = out;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        int start = offset;
        for (int at = offset; at < offset + length; at++) {
            if (bytes[at] == '\n') {
                line.write(bytes, start, at - start);
                out.write(TextBuffer.utf8(Printable.of(line.toString(StandardCharsets.UTF_8)) + "\n"));
                line.reset();
                start = at + 1;
            }
        }
        line.write(bytes, start, offset + length - start);
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }
}
