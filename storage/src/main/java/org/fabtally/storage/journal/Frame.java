package org.fabtally.storage.journal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One record of the journal. Numbers are little-endian; the checksum covers all that follows it.
 *
 * <pre>
 * 0       4         8        12     16     20         28
 * | magic | CRC-32C | length | kind | term | sequence | payload
 * </pre>
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Frame(int kind, int term, long sequence, byte[] payload) {
    static final int BEGIN = 0;
    static final int BLOCK = 1;
    static final int DETAILS = 2;
    static final int COMMIT = 3;

    static final int MAGIC = 0x4A54_46FA;
    static final int HEADER_BYTES = 28;
    static final int PAYLOAD_BYTES_MAX = 128 << 10;

    private static final int CHECKED_FROM = 8;

    /** Fills the buffer from its start, and returns the frame's length. */
    static int write(byte[] buffer, int kind, int term, long sequence, byte[] payload, int offset, int length) {
        int total = HEADER_BYTES + length;
        ByteBuffer frame = ByteBuffer.wrap(buffer).order(ByteOrder.LITTLE_ENDIAN);
        frame.putInt(MAGIC).putInt(0).putInt(total).putInt(kind).putInt(term).putLong(sequence);
        frame.put(payload, offset, length).putInt(4, checksum(buffer, 0, total));
        return total;
    }

    static boolean beginsAt(byte[] bytes, int at) {
        return bytes[at] == (byte) MAGIC
                && at + Integer.BYTES <= bytes.length
                && ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(at) == MAGIC;
    }

    /** Null unless it is whole and passes its checksum. */
    static @Nullable Frame read(byte[] bytes, int at) {
        if (bytes.length - at < HEADER_BYTES) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int length = in.getInt(at + 8);
        if (length < HEADER_BYTES || length > bytes.length - at || in.getInt(at + 4) != checksum(bytes, at, length)) {
            return null;
        }
        byte[] payload = Arrays.copyOfRange(bytes, at + HEADER_BYTES, at + length);
        return new Frame(in.getInt(at + 12), in.getInt(at + 16), in.getLong(at + 20), payload);
    }

    private static int checksum(byte[] bytes, int at, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, at + CHECKED_FROM, length - CHECKED_FROM);
        return (int) crc.getValue();
    }

    int length() {
        return HEADER_BYTES + payload.length;
    }

    /** Where a frame lies in its file, as one number. */
    static long place(long offset, int length) {
        return offset << 20 | length;
    }

    static long offsetOf(long place) {
        return place >>> 20;
    }

    static int lengthOf(long place) {
        return (int) place & 0xF_FFFF;
    }
}
