package org.fabtally.model.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.fabtally.model.FabtallyException;

/** Reads a text file however it was saved: any line ending, a byte-order mark, UTF-8, UTF-16 or Windows-1252. */
public final class UserText {
    private UserText() {}

    /**
     * Returns the text with {@code \n} line ends.
     *
     * @param what how messages call the file, such as "the node-name map"
     */
    public static String read(Path file, String what, int limitBytes) {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, what + " " + file, limitBytes);
        } catch (IOException e) {
            throw cannotRead(file, what, e);
        }
    }

    public static String read(InputStream in, String what, int limitBytes) throws IOException {
        byte[] bytes = in.readNBytes(limitBytes + 1);
        if (bytes.length > limitBytes) {
            throw new FabtallyException("Cannot read %s: it is larger than the limit of %,d KiB. Is it the right file?"
                    .formatted(what, limitBytes / 1024));
        }
        String text = decode(bytes).replace("\r\n", "\n").replace('\r', '\n');
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    public static FabtallyException cannotRead(Path file, String what, IOException cause) {
        String reason;
        if (cause instanceof NoSuchFileException) {
            reason = "there is no such file. Check the path.";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission denied for user '%s'. Give that user read access."
                    .formatted(System.getProperty("user.name"));
        } else if (Files.isDirectory(file)) {
            reason = "it is a directory. Name a file.";
        } else {
            reason = cause.getMessage() + ". Check the file and try again.";
        }
        return new FabtallyException("Cannot read %s %s: %s".formatted(what, file, reason), cause);
    }

    private static String decode(byte[] bytes) {
        if (bytes.length >= 2) {
            int mark = (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
            if (mark == 0xFFFE || (bytes[0] != 0 && bytes[1] == 0)) {
                return new String(bytes, StandardCharsets.UTF_16LE);
            }
            if (mark == 0xFEFF || (bytes[0] == 0 && bytes[1] != 0)) {
                return new String(bytes, StandardCharsets.UTF_16BE);
            }
        }
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException notUtf8) {
            return new String(bytes, Charset.forName("windows-1252"));
        }
    }
}
