package org.fabtally.agent.imports;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** Turns a file, whatever its name, into bytes in which ASCII is ASCII: gunzipped, out of UTF-16, with no BOM. */
final class TextStream {
    private static final int PEEK_BYTES = 8;
    private static final String SAVE_AS_CSV = "Save the sheet as CSV.";
    private static final String UNPACK = "Unpack it first, or pipe it into: fabtally import -";
    private static final Map<String, String> OTHER_FORMATS = Map.of(
            "PAR1", "it is a Parquet file. Export the history again with --format csv.",
            "PK\3\4", "it is a spreadsheet or a zip archive. " + SAVE_AS_CSV,
            "\u00d0\u00cf\u0011\u00e0", "it is a spreadsheet. " + SAVE_AS_CSV,
            "\u00fd7zXZ", "it is compressed with xz. " + UNPACK,
            "(\u00b5/\u00fd", "it is compressed with zstd. " + UNPACK,
            "BZh", "it is compressed with bzip2. " + UNPACK,
            "{\"", "it is JSON. Export the history again with --format csv.",
            "[\n{", "it is JSON. Export the history again with --format csv.");

    private TextStream() {}

    static InputStream of(InputStream raw) throws IOException {
        PushbackInputStream in = peekable(raw);
        if (peek(in).startsWith("\u001f\u008b")) {
            in = peekable(new GZIPInputStream(in, 64 * 1024));
        }
        String head = peek(in);
        for (Map.Entry<String, String> format : OTHER_FORMATS.entrySet()) {
            if (head.startsWith(format.getKey())) {
                throw new Refusal(format.getValue());
            }
        }
        if (head.startsWith("\u00ff\u00fe") || head.indexOf('\0') == 1) {
            in = peekable(new Transcoded(in, StandardCharsets.UTF_16LE));
        } else if (head.startsWith("\u00fe\u00ff") || head.indexOf('\0') == 0) {
            in = peekable(new Transcoded(in, StandardCharsets.UTF_16BE));
        }
        if (peek(in).startsWith("\u00ef\u00bb\u00bf")) {
            in.skipNBytes(3);
        }
        return in;
    }

    private static PushbackInputStream peekable(InputStream in) {
        return new PushbackInputStream(in, PEEK_BYTES) {
            /** GZIPInputStream takes zero for the end, and would drop the later members of a stream from a pipe. */
            @Override
            public int available() {
                return 1;
            }
        };
    }

    private static String peek(PushbackInputStream in) throws IOException {
        byte[] head = in.readNBytes(PEEK_BYTES);
        in.unread(head);
        return new String(head, StandardCharsets.ISO_8859_1);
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
