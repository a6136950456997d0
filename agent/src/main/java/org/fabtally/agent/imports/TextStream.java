package org.fabtally.agent.imports;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.fabtally.model.text.FileStart;

/** Turns a file, whatever its name, into bytes in which ASCII is ASCII: gunzipped, out of UTF-16, with no BOM. */
final class TextStream {
    private static final String EXPORT_AGAIN = "Export the history again with --format csv.";

    private TextStream() {}

    static InputStream of(InputStream raw) throws IOException {
        PushbackInputStream in = peekable(raw);
        if (peek(in).is("\u001f\u008b")) {
            in = peekable(new GZIPInputStream(in, 64 * 1024));
        }
        FileStart start = peek(in);
        if (start.whyNotText().isPresent()) {
            throw new Refusal(start.whyNotText().get());
        }
        if (start.wideCharset().isPresent()) {
            in = peekable(new Transcoded(in, start.wideCharset().get()));
        }
        if (peek(in).is("\u00ef\u00bb\u00bf")) {
            in.skipNBytes(3);
        }
        if (start.is("PAR1")) {
            throw new Refusal("it is a Parquet file. " + EXPORT_AGAIN);
        }
        if (Stream.of("{\"", "[{", "[\n{").anyMatch(peek(in)::is)) {
            throw new Refusal("it is JSON. " + EXPORT_AGAIN);
        }
        return in;
    }

    private static PushbackInputStream peekable(InputStream in) {
        return new PushbackInputStream(in, FileStart.BYTES) {
            /** GZIPInputStream takes zero for the end, and would drop the later members of a stream from a pipe. */
            @Override
            public int available() {
                return 1;
            }
        };
    }

    private static FileStart peek(PushbackInputStream in) throws IOException {
        byte[] head = in.readNBytes(FileStart.BYTES);
        in.unread(head);
        return new FileStart(head);
    }

    /** Another encoding, read as UTF-8. */
    private static final class Transcoded extends InputStream {
        private final Reader reader;
        private final char[] chars = new char[32 * 1024];
        private ByteBuffer ready = ByteBuffer.allocate(0);

        Transcoded(InputStream in, Charset charset) {
            reader = new InputStreamReader(in, charset);
        }

        @Override
        public int read() throws IOException {
            return fill() ? ready.get() & 0xff : -1;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (!fill()) {
                return -1;
            }
            int count = Math.min(length, ready.remaining());
            ready.get(bytes, offset, count);
            return count;
        }

        private boolean fill() throws IOException {
            while (!ready.hasRemaining()) {
                int count = reader.read(chars, 0, chars.length - 1);
                if (count < 0) {
                    return false;
                }
                if (count > 0 && Character.isHighSurrogate(chars[count - 1])) {
                    count += Math.max(0, reader.read(chars, count, 1));
                }
                ready = ByteBuffer.wrap(new String(chars, 0, count).getBytes(StandardCharsets.UTF_8));
            }
            return true;
        }
    }
}
