package org.fabtally.model.text;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;

/** What the first bytes of a file say about the rest, whatever its name. */
public final class FileStart {
    /** So many are enough. */
    public static final int BYTES = 8;

    private static final String SAVE_AS_TEXT = "Save it as plain text, or a sheet as CSV.";
    private static final String UNPACK = "Unpack it first.";
    private static final Map<String, String> NOT_TEXT = Map.of(
            "PK\3\4",
            "it is a spreadsheet, a document or a zip archive. " + SAVE_AS_TEXT,
            "\u00d0\u00cf\u0011\u00e0",
            "it is a spreadsheet or a document. " + SAVE_AS_TEXT,
            "{\\rtf",
            "it is rich text. " + SAVE_AS_TEXT,
            "\u001f\u008b",
            "it is compressed with gzip. " + UNPACK,
            "\u00fd7zXZ",
            "it is compressed with xz. " + UNPACK,
            "(\u00b5/\u00fd",
            "it is compressed with zstd. " + UNPACK,
            "0\u0082",
            "it is a certificate or key in binary form. Convert it to PEM with openssl.",
            "BZh91AY",
            "it is compressed with bzip2. " + UNPACK);

    private final String start;

    public FileStart(byte[] bytes) {
        start = new String(bytes, 0, Math.min(bytes.length, BYTES), StandardCharsets.ISO_8859_1);
    }

    /** @param bytes a character for each */
    public boolean is(String bytes) {
        return start.startsWith(bytes);
    }

    /** The cause and the remedy, for the kinds of file that are given in place of text. */
    public Optional<String> whyNotText() {
        return NOT_TEXT.keySet().stream().filter(this::is).findAny().map(NOT_TEXT::get);
    }

    /** UTF-16 in its byte order. Empty where ASCII is ASCII. */
    public Optional<Charset> wideCharset() {
        if (is("\u00ff\u00fe") || start.indexOf('\0') == 1) {
            return Optional.of(StandardCharsets.UTF_16LE);
        }
        return is("\u00fe\u00ff") || is("\0") ? Optional.of(StandardCharsets.UTF_16BE) : Optional.empty();
    }
}
