package org.fabtally.storage.archive;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.fabtally.model.history.Tier;

/** Keys are big-endian, with the sign of times flipped, so that byte order is time order. */
final class Keys {
    static final byte CHECKPOINT = 'C';
    static final byte EVENT = 'E';
    static final byte FIRSTS = 'F';
    static final byte LINEAGE = 'L';
    static final byte NOTE = 'N';
    static final byte SNAPSHOT = 'S';
    static final byte CHANGE = 'T';
    static final byte SPAN = 'W';
    static final byte SHELF_NAME = 'y';
    static final byte SHELF_VALUE = 'z';

    /** The records that lie between sweeps, under a time and an ordinal. */
    static final List<Byte> TIMED_KINDS = List.of(EVENT, SNAPSHOT, CHANGE);

    static final int HEADER = 0;
    static final int SWEEPS = 1;
    static final int FLAGS = 2;
    static final int FIRST_CHUNK = 16;

    private Keys() {}

    static byte[] part(long lastMs, int part) {
        return ByteBuffer.allocate(12)
                .putLong(lastMs ^ Long.MIN_VALUE)
                .putInt(part)
                .array();
    }

    static byte[] startOf(byte kind) {
        return new byte[] {kind};
    }

    static byte[] endOf(byte kind) {
        return new byte[] {(byte) (kind + 1)};
    }

    static byte[] numbered(byte kind, int number) {
        return ByteBuffer.allocate(5).put(kind).putInt(number).array();
    }

    static byte[] named(byte kind, String name) {
        return ((char) kind + name).getBytes(StandardCharsets.UTF_8);
    }

    static int numberOf(byte[] key) {
        return ByteBuffer.wrap(key).getInt(1);
    }

    static byte[] timed(byte kind, long timeMs, long ordinal) {
        return ByteBuffer.allocate(17)
                .put(kind)
                .putLong(timeMs ^ Long.MIN_VALUE)
                .putLong(ordinal)
                .array();
    }

    static byte[] span(Tier tier, long lastMs) {
        return timed(SPAN, lastMs, tier.ordinal());
    }

    static long timeOf(byte[] key) {
        return ByteBuffer.wrap(key).getLong(1) ^ Long.MIN_VALUE;
    }

    static long ordinalOf(byte[] key) {
        return ByteBuffer.wrap(key).getLong(9);
    }
}
