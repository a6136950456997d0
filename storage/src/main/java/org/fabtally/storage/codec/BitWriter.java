package org.fabtally.storage.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing buffer of bits, lowest bit of each byte first. */
public final class BitWriter {
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    static final int RICE_ESCAPE = 12;
    static final int RICE_BITS_MAX = 43;
    static final int LENGTH_BITS = 6;
    static final int FULL_LENGTH = 63;

    private byte[] bytes = new byte[64];
    private int size;
    private long pending;
    private int pendingBits;

    /** At most 56 bits, with none set above them. */
    void bits(long value, int count) {
        if (size + Long.BYTES > bytes.length) {
            grow(Long.BYTES);
        }
        long word = pending | value << pendingBits;
        int total = pendingBits + count;
        LONGS.set(bytes, size, word);
        size += total >>> 3;
        pending = word >>> (total & ~7);
        pendingBits = total & 7;
    }

    public void int64(long value) {
        bits(value & 0xFFFF_FFFFL, 32);
        bits(value >>> 32, 32);
    }

    /** The high part in unary, then the low bits. A number that is too large for that is escaped. */
    void rice(long unsigned, int lowBits) {
        long high = unsigned >>> lowBits;
        if (high < 0 || high >= RICE_ESCAPE) {
            bits(0, RICE_ESCAPE);
            sized(unsigned);
            return;
        }
        bits(((unsigned & ((1L << lowBits) - 1)) << 1 | 1) << high, (int) high + 1 + lowBits);
    }

    /** The numbers in a set of slots, each with its own count of low bits, which may be out of range. */
    void rice(long[] values, int[] lowBits, long slots) {
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            rice(values[slot], inRange(lowBits[slot]));
        }
    }

    static int inRange(int lowBits) {
        return Math.min(RICE_BITS_MAX, lowBits & ~(lowBits >> 31));
    }

    /** The number's length, then its bits below the highest. */
    void sized(long unsigned) {
        int length = lengthOf(unsigned);
        if (length >= FULL_LENGTH) {
            bits(FULL_LENGTH, LENGTH_BITS);
            int64(unsigned);
            return;
        }
        bits(length, LENGTH_BITS);
        int rest = Math.max(0, length - 1);
        long low = unsigned & ((1L << rest) - 1);
        bits(low & 0xFFFF_FFFFL, Math.min(rest, 32));
        bits(low >>> 32, Math.max(0, rest - 32));
    }

    public void varint(long unsigned) {
        long rest = unsigned;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bits((rest & 0x7F) | 0x80, 8);
        }
        bits(rest, 8);
    }

    public void signed(long value) {
        varint(zigzag(value));
    }

    public void text(String text) {
        blob(text.getBytes(StandardCharsets.UTF_8));
    }

    public void blob(byte[] blob) {
        varint(blob.length);
        append(blob, 0, blob.length);
    }

    /** Only at a byte boundary. */
    public void append(byte[] source, int offset, int length) {
        if (size + length > bytes.length) {
            grow(length);
        }
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
    }

    public void append(BitWriter source) {
        append(source.bytes, 0, source.size);
    }

    public void padToByte() {
        bits(0, -pendingBits & 7);
    }

    public int size() {
        return size;
    }

    /** The buffer itself, valid up to {@link #size()} until the next write. */
    public byte[] array() {
        return bytes;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    public void clear() {
        size = 0;
        pending = 0;
        pendingBits = 0;
    }

    private void grow(int needed) {
        bytes = Arrays.copyOf(bytes, Math.max(size + needed, bytes.length + bytes.length / 2));
    }

    static int lengthOf(long unsigned) {
        return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
    }

    static long zigzag(long value) {
        return value << 1 ^ value >> 63;
    }
}
