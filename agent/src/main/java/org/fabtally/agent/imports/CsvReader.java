package org.fabtally.agent.imports;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Splits CSV into cells where they lie in its buffer, eight bytes at a step and with no object for a row: a general CSV
 * library makes a string of each cell, which would be most of an import's time. Cells hold until {@link #next()}.
 */
final class CsvReader {
    static final int ROW_BYTES_MAX = 64 * 1024;
    static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final int BUFFER_BYTES = 4 * ROW_BYTES_MAX;
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long LOW_SEVEN_BITS = 0x7f * EACH_BYTE;

    private final InputStream in;
    /** Line ends follow the data, so that a scan needs no test for its end. */
    private final byte[] bytes = new byte[BUFFER_BYTES + 2 * Long.BYTES];

    private final int[] starts = new int[ROW_BYTES_MAX + 2 * Long.BYTES];
    private final int[] ends = new int[starts.length];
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
        return decode(position, lineEnd());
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
        if (!splitPlainRow()) {
            splitQuotedRow();
        }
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
        }
    }

    /** At least eight bytes can be read from the start of any cell. */
    byte[] bytes() {
        return bytes;
    }

    int start(int cell) {
        return starts[cell];
    }

    int end(int cell) {
        return ends[cell];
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

    /** Without the spaces around it, no-break spaces included. */
    String text(int cell) {
        return rawText(cell).replace('\u00a0', ' ').replace('\u202f', ' ').strip();
    }

    String rawText(int cell) {
        return decode(starts[cell], ends[cell]);
    }

    /** Returns false, having moved nothing, if the row has a quote. */
    private boolean splitPlainRow() {
        long separators = separator * EACH_BYTE;
        int count = 0;
        int cellStart = position;
        for (int at = position; at - position <= ROW_BYTES_MAX; at += Long.BYTES) {
            long word = (long) WORD.get(bytes, at);
            long stops = zeroBytes(word ^ '\n' * EACH_BYTE)
                    | zeroBytes(word ^ '\r' * EACH_BYTE)
                    | zeroBytes(word ^ '"' * EACH_BYTE);
            long beforeStop = ~stops & (stops - 1);
            for (long found = zeroBytes(word ^ separators) & beforeStop; found != 0; found &= found - 1) {
                int end = at + (Long.numberOfTrailingZeros(found) >>> 3);
                starts[count] = cellStart;
                ends[count++] = end;
                cellStart = end + 1;
            }
            if (stops != 0) {
                int end = at + (Long.numberOfTrailingZeros(stops) >>> 3);
                if (bytes[end] == '"') {
                    return false;
                }
                starts[count] = cellStart;
                ends[count] = end;
                cellCount = count + 1;
                moveBeyond(within(end));
                return true;
            }
        }
        throw tooLong();
    }

    /** The top bit of each byte that is zero. */
    private static long zeroBytes(long word) {
        return ~(((word & LOW_SEVEN_BITS) + LOW_SEVEN_BITS) | word | LOW_SEVEN_BITS);
    }

    private void splitQuotedRow() {
        cellCount = 0;
        int at = position - 1;
        do {
            int start = at + 1;
            at = skipSpaces(start);
            if (bytes[at] == '"') {
                at = skipSpaces(unquote(at + 1));
                if (!endsCell(at)) {
                    throw new Refusal("text follows the closing quote of a cell. Inside quotes, write a quote twice.")
                            .inCell(row, String.valueOf(cellCount + 1));
                }
            } else {
                while (!endsCell(within(at))) {
                    at++;
                }
                starts[cellCount] = start;
                ends[cellCount] = at;
            }
            cellCount++;
        } while (bytes[at] == separator);
        moveBeyond(at);
    }

    /** Undoubles quotes in place, and returns the position after the closing one. */
    private int unquote(int start) {
        int to = start;
        for (int at = start; at < limit && at - position < ROW_BYTES_MAX; at++) {
            if (bytes[at] == '"' && bytes[++at] != '"') {
                starts[cellCount] = start;
                ends[cellCount] = to;
                return at;
            }
            bytes[to++] = bytes[at];
        }
        throw new Refusal("a quote opens here and never closes. Close it, or copy the file again if it was cut short.")
                .inCell(row, String.valueOf(cellCount + 1));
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
        Arrays.fill(bytes, limit, limit + 2 * Long.BYTES, (byte) '\n');
    }

    private String decode(int from, int to) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes, from, to - from))
                    .toString();
        } catch (CharacterCodingException notUtf8) {
            return new String(bytes, from, to - from, Charset.forName("windows-1252"));
        }
    }
}
