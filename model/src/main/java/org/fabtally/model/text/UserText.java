package org.fabtally.model.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.fabtally.model.FabtallyException;

/** Undoes what editors, mail programs and spreadsheets do to a text file, for every reader of users' files. */
public final class UserText {
    /** Completes a sentence about a value that {@link #isRounded}. */
    public static final String ROUNDED =
            "has been rounded by a spreadsheet. Use the original file, or have the spreadsheet open its columns as text.";

    /** Completes a sentence about a line. A crash leaves such bytes, and so does text added in another encoding. */
    public static final String ZERO_BYTE =
            "holds a zero byte, so the file is damaged or is not text. Check the path, or copy the file again.";

    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
    private static final Pattern EXPONENT = Pattern.compile("[-+]?\\d++(?:[.,]\\d*+[eE][-+]?|[eE][-+])\\d++");
    private static final Pattern SEPARATOR_HINT = Pattern.compile("\\A\"?sep=.\"?[,;\\t]*+$", Pattern.MULTILINE);
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*+[mK]");
    private static final Pattern ONE_QUOTED_CELL = Pattern.compile("\"(?:[^\"]++|\"\")*+\"");
    private static final Pattern CURLY_QUOTE_FIRST = Pattern.compile("[^\"'“”„]*+[“”„]");

    private UserText() {}

    /**
     * Returns the text with {@code \n} line ends and {@link #visible} characters, and without a terminal's colours. Lines keep their numbers.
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
        String text = decoded(in, what, limitBytes);
        return SEPARATOR_HINT
                .matcher(visible(COLOUR.matcher(text).replaceAll("")))
                .replaceFirst("");
    }

    /** Cleaned at its ends only, because within a password any character may be meant. */
    public static String readSecret(Path file, String what, int limitBytes) {
        String text;
        try (InputStream in = Files.newInputStream(file)) {
            text = decoded(in, what + " " + file, limitBytes);
        } catch (IOException e) {
            throw cannotRead(file, what, e);
        }
        int start = 0;
        int end = text.length();
        while (start < end && visible(text.substring(start, start + 1)).isBlank()) {
            start++;
        }
        while (end > start && visible(text.substring(end - 1, end)).isBlank()) {
            end--;
        }
        return text.substring(start, end);
    }

    private static String decoded(InputStream in, String what, int limitBytes) throws IOException {
        byte[] bytes = in.readNBytes(limitBytes + 1);
        FileStart start = new FileStart(bytes);
        Optional<String> otherFormat = start.whyNotText();
        if (otherFormat.isPresent()) {
            throw refusal(what, otherFormat.get());
        }
        if (bytes.length > limitBytes) {
            String limit = limitBytes >= 1 << 20 ? (limitBytes >> 20) + " MiB" : (limitBytes >> 10) + " KiB";
            throw refusal(what, "it is larger than the limit of %s. Is it the right file?".formatted(limit));
        }
        String text = start.wideCharset()
                .map(charset -> new String(bytes, charset))
                .orElseGet(() -> decode(bytes, 0, bytes.length))
                // Telnet and serial consoles send a zero byte after a bare CR.
                .replace("\r\0", "\r")
                .replace("\r\n", "\n")
                .replace('\r', '\n');
        int zero = text.indexOf('\0');
        if (zero >= 0) {
            long line = 1 + text.chars().limit(zero).filter(c -> c == '\n').count();
            throw refusal(what, "line %d %s".formatted(line, ZERO_BYTE));
        }
        return text;
    }

    /** UTF-8, or Windows-1252 for each line that is not: a file that two people edited can have both. */
    public static String decode(byte[] bytes, int from, int to) {
        String whole = new String(bytes, from, to - from, StandardCharsets.UTF_8);
        if (whole.indexOf('\uFFFD') < 0) {
            return whole;
        }
        StringBuilder text = new StringBuilder(to - from);
        int start = from;
        for (int end = from + 1; end <= to; end++) {
            if (end == to || bytes[end] == '\n') {
                String line = new String(bytes, start, end - start, StandardCharsets.UTF_8);
                byte[] again = line.getBytes(StandardCharsets.UTF_8);
                boolean isUtf8 = Arrays.equals(again, 0, again.length, bytes, start, end);
                text.append(isUtf8 ? line : new String(bytes, start, end - start, WINDOWS_1252));
                start = end;
            }
        }
        return text.toString();
    }

    /** With plain spaces for no-break ones, and without byte-order marks, zero-width spaces and DOS's end mark. */
    public static String visible(String text) {
        return text.replace('\u00a0', ' ')
                .replace('\u202f', ' ')
                .replace("\uFEFF", "")
                .replace("\u200b", "")
                .replace("\u001a", "");
    }

    /** Curly quotes become straight, unless a straight one comes first and so makes them part of a value. */
    public static String withStraightQuotes(String line) {
        return CURLY_QUOTE_FIRST.matcher(line).lookingAt() ? line.replaceAll("[“”„]", "\"") : line;
    }

    /**
     * A line as it was typed, for formats that are no tables but get saved from sheets: stripped, with straight quotes,
     * without empty columns at its end, and out of its quotes if it is all one cell.
     */
    public static String asTyped(String line) {
        int end = line.length();
        while (end > 0 && ",; \t".indexOf(line.charAt(end - 1)) >= 0) {
            end--;
        }
        return withStraightQuotes(unquoted(line.substring(0, end).strip()).strip());
    }

    /** What a cell of CSV holds. */
    public static String unquoted(String cell) {
        return ONE_QUOTED_CELL.matcher(cell).matches()
                ? cell.substring(1, cell.length() - 1).replace("\"\"", "\"")
                : cell;
    }

    /** Whether it is like {@code 1.2E+15}, which is what a spreadsheet leaves of a long number or a GUID. */
    public static boolean isRounded(String value) {
        return EXPONENT.matcher(value).matches();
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

    private static FabtallyException refusal(String what, String problem) {
        return new FabtallyException("Cannot read %s: %s".formatted(what, problem));
    }
}
