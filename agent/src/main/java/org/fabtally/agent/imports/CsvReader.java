package org.fabtally.agent.imports;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.fabtally.model.text.UserText;

/**
 * Splits CSV into cells where they lie in its buffer, and reads their digits in the same pass: a general CSV
 * library makes a string of each cell, which would be most of an import's time. Cells hold until {@link #next()}.
 */
final class CsvReader {
    static final int ROW_BYTES_MAX = 64 * 1024;
    /** The {@link #number} of a cell that is anything but bare digits. */
    static final long NOT_PLAIN = -1;

    private static final int BUFFER_BYTES = 4 * ROW_BYTES_MAX;
    private static final int PADDING_BYTES = 4 * Long.BYTES;
    private static final int PLAIN_DIGITS_MAX = 19;

    private final InputStream in;
    /** Line ends follow the data, so that a scan needs no test for its end. */
    private final byte[] bytes = new byte[BUFFER_BYTES + PADDING_BYTES];

    private final int[] starts = new int[ROW_BYTES_MAX + PADDING_BYTES];
    private final int[] ends = new int[starts.length];
    private final long[] numbers = new long[starts.length];
    private byte separator = ',';
    private int position;
    private int limit;
    private boolean exhausted;
    private int cellCount;
    private long row;

    CsvReader(InputStream in) {
        this.in = in;
    }

    void separateBy(char character) {
        separator = (byte) character;
    }

    char separator() {
        return (char) separator;
    }

    /** Counted from 1, as a spreadsheet does. */
    long row() {
        return row;
    }

    boolean isAtEnd() throws IOException {
        if (limit - position <= ROW_BYTES_MAX + 1 && !exhausted) {
            refill();
        }
        return position >= limit;
    }

    /** The next line as it stands, without moving on. */
    String peekLine() {
        return UserText.visible(UserText.decode(bytes, position, lineEnd()));
    }

    void skipLine() {
        row++;
        moveBeyond(lineEnd());
    }

    boolean next() throws IOException {
        if (isAtEnd()) {
            return false;
        }
        row++;
        splitRow();
        return true;
    }

    /** Whether the row just read ended with the file and not with a line end. */
    boolean rowLacksLineEnd() {
        return position > limit;
    }

    int cellCount() {
        return cellCount;
    }

    /** Makes a short row as long as the others, with empty cells. */
    void padTo(int count) {
        for (; cellCount < count; cellCount++) {
            starts[cellCount] = 0;
            ends[cellCount] = 0;
            numbers[cellCount] = NOT_PLAIN;
        }
    }

    /** Unsigned, or {@link #NOT_PLAIN}. */
    long number(int cell) {
        return numbers[cell];
    }

    boolean isEmpty(int cell) {
        return starts[cell] == ends[cell];
    }

    boolean holds(int cell, byte[] expected) {
        return Arrays.equals(bytes, starts[cell], ends[cell], expected, 0, expected.length);
    }

    byte[] copy(int cell) {
        return Arrays.copyOfRange(bytes, starts[cell], ends[cell]);
    }

    /** Without the spaces around it. */
    String text(int cell) {
        return UserText.visible(rawText(cell)).strip();
    }

    /** As export wrote it, whatever characters it has. */
    String rawText(int cell) {
        return UserText.decode(bytes, starts[cell], ends[cell]);
    }

    private void splitRow() {
        int at = position;
        int cell = 0;
        do {
            starts[cell] = at;
            int digit = bytes[at] - '0';
            if (bytes[at + 1] == separator && digit >= 0 && digit <= 9) {
                // Most cells are the zeros of error counters.
                numbers[cell] = digit;
                ends[cell] = ++at;
            } else {
                at = scanCell(cell, at);
            }
            cell++;
        } while (bytes[within(at++)] == separator);
        cellCount = cell;
        moveBeyond(at - 1);
    }

    /** Reads digits while there are any, and returns the position of what ends the cell. */
    private int scanCell(int cell, int start) {
        int at = start;
        long value = 0;
        int digits;
        do {
            long word = EightBytes.at(bytes, at);
            digits = EightBytes.leadingDigits(word);
            value = EightBytes.appendDigits(value, word, digits);
            at += digits;
        } while (digits == Long.BYTES && at - start <= PLAIN_DIGITS_MAX);
        if (!endsCell(at)) {
            numbers[cell] = NOT_PLAIN;
            return scanText(cell, start);
        }
        numbers[cell] = at > start && at - start <= PLAIN_DIGITS_MAX ? value : NOT_PLAIN;
        ends[cell] = at;
        return at;
    }

    private int scanText(int cell, int start) {
        int at = skipSpaces(start);
        if (bytes[at] == '"') {
            at = skipSpaces(unquote(cell, at + 1));
            if (!endsCell(at)) {
                throw new Refusal("text follows the closing quote of a cell. Inside quotes, write a quote twice.")
                        .inCell(row, String.valueOf(cell + 1));
            }
            return at;
        }
        int skipped;
        do {
            skipped = EightBytes.bytesBefore(EightBytes.at(bytes, within(at)), separator, '\n', '\r');
            at += skipped;
        } while (skipped == Long.BYTES);
        ends[cell] = at;
        return at;
    }

    /** Undoubles quotes in place, and returns the position after the closing one. */
    private int unquote(int cell, int start) {
        int to = start;
        for (int at = start; at < limit && at - position < ROW_BYTES_MAX; at++) {
            if (bytes[at] == '"' && bytes[++at] != '"') {
                starts[cell] = start;
                ends[cell] = to;
                return at;
            }
            bytes[to++] = bytes[at];
        }
        throw new Refusal("a quote opens here and never closes. Close it, or copy the file again if it was cut short.")
                .inCell(row, String.valueOf(cell + 1));
    }

    private int skipSpaces(int from) {
        int at = from;
        while (bytes[within(at)] == ' ') {
            at++;
        }
        return at;
    }

    private boolean endsCell(int at) {
        return bytes[at] == separator || bytes[at] == '\n' || bytes[at] == '\r';
    }

    private int within(int at) {
        if (at - position > ROW_BYTES_MAX) {
            throw tooLong();
        }
        return at;
    }

    private Refusal tooLong() {
        return new Refusal("it is longer than the limit of %d KiB. Is this a CSV file?".formatted(ROW_BYTES_MAX / 1024))
                .inRow(Math.max(1, row));
    }

    private int lineEnd() {
        int at = position;
        while (bytes[within(at)] != '\n' && bytes[at] != '\r') {
            at++;
        }
        return at;
    }

    private void moveBeyond(int lineEnd) {
        boolean twoBytes = bytes[lineEnd] == '\r' && lineEnd + 1 < limit && bytes[lineEnd + 1] == '\n';
        position = lineEnd + (twoBytes ? 2 : 1);
    }

    /** Leaves a whole row in the buffer, however long, so that none has to be scanned twice. */
    private void refill() throws IOException {
        System.arraycopy(bytes, position, bytes, 0, limit - position);
        limit -= position;
        position = 0;
        limit += in.readNBytes(bytes, limit, BUFFER_BYTES - limit);
        exhausted = limit < BUFFER_BYTES;
        Arrays.fill(bytes, limit, limit + PADDING_BYTES, (byte) '\n');
    }
}
