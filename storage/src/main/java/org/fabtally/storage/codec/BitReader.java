package org.fabtally.storage.codec;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Reads what {@link BitWriter} wrote. */
public final class BitReader {
    private final byte[] bytes;
    private long bitPosition;

    public BitReader(byte[] bytes) {
        this.bytes = bytes;
    }

    /** At least the next 57 bits. */
    private long peek() {
        int index = (int) (bitPosition >>> 3);
        long word = index <= bytes.length - Long.BYTES ? (long) BitWriter.LONGS.get(bytes, index) : tail(index);
        return word >>> (bitPosition & 7);
    }

    private long tail(int index) {
        if (index > bytes.length) {
            throw endsEarly();
        }
        long word = 0;
        for (int i = bytes.length - 1; i >= index; i--) {
            word = word << 8 | (bytes[i] & 0xFF);
        }
        return word;
    }

    long bits(int count) {
        long value = peek() & ((1L << count) - 1);
        bitPosition += count;
        return value;
    }

    public long int64() {
        return whole(bits(32) | bits(32) << 32);
    }

    /** Bits past the end read as zeros, which must not pass for a number. */
    private long whole(long value) {
        if (bitPosition > (long) bytes.length << 3) {
            throw endsEarly();
        }
        return value;
    }

    private DamageException endsEarly() {
        return new DamageException("a record of " + bytes.length + " bytes ends too early");
    }

    long rice(int lowBits) {
        long word = peek();
        int high = Long.numberOfTrailingZeros(word);
        if (high >= BitWriter.RICE_ESCAPE) {
            bitPosition += BitWriter.RICE_ESCAPE;
            return sized();
        }
        bitPosition += high + 1 + lowBits;
        return (long) high << lowBits | (word >>> (high + 1) & ((1L << lowBits) - 1));
    }

    /** As the other, for a set of slots. It keeps the position in a register while the numbers are ordinary. */
    void rice(long[] values, int[] lowBits, long slots) {
        byte[] source = bytes;
        long position = bitPosition;
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            int count = BitWriter.inRange(lowBits[slot]);
            int index = (int) (position >>> 3);
            long word = index <= source.length - Long.BYTES
                    ? (long) BitWriter.LONGS.get(source, index) >>> (position & 7)
                    : 0;
            int high = Long.numberOfTrailingZeros(word);
            if (high < BitWriter.RICE_ESCAPE) {
                values[slot] = (long) high << count | (word >>> (high + 1) & ((1L << count) - 1));
                position += high + 1 + count;
            } else {
                bitPosition = position;
                values[slot] = rice(count);
                position = bitPosition;
            }
        }
        bitPosition = position;
    }

    long sized() {
        int length = (int) bits(BitWriter.LENGTH_BITS);
        if (length == BitWriter.FULL_LENGTH) {
            return int64();
        }
        if (length == 0) {
            return 0;
        }
        int rest = length - 1;
        return bits(Math.min(rest, 32)) | bits(Math.max(0, rest - 32)) << 32 | 1L << rest;
    }

    public long varint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            long part = bits(8);
            value |= (part & 0x7F) << shift;
            if (part < 0x80) {
                return whole(value);
            }
        }
        throw new DamageException("a number is longer than 64 bits");
    }

    public int smallVarint() {
        return (int) varint();
    }

    /** A number from zero up to, but not including, the limit. */
    public int below(int limit) {
        return checked(varint(), limit);
    }

    /** A count of things that follow and take a byte or more each, so that it is safe to allocate or to skip. */
    public int length() {
        return lengthAfter(0);
    }

    /** Likewise, of what follows after so many other bytes. */
    int lengthAfter(int otherBytes) {
        long length = varint();
        return checked(length, bytes.length - position() - otherBytes + 1);
    }

    /** The choice that a stored number stands for. */
    public static <T> T choice(List<T> choices, long number) {
        return choices.get(checked(number, choices.size()));
    }

    private static int checked(long number, int limit) {
        if (number < 0 || number >= limit) {
            throw new DamageException("a record has " + number + " where a number below " + limit + " belongs");
        }
        return (int) number;
    }

    public long signed() {
        return unzigzag(varint());
    }

    public String text() {
        return new String(blob(), StandardCharsets.UTF_8);
    }

    public byte[] blob() {
        int length = length();
        int from = position();
        moveTo(from + length);
        return Arrays.copyOfRange(bytes, from, from + length);
    }

    /** In bytes. */
    public int position() {
        return (int) (bitPosition >>> 3);
    }

    public void moveTo(int position) {
        if (position < 0 || position > bytes.length) {
            throw new DamageException("a record of " + bytes.length + " bytes points to byte " + position);
        }
        bitPosition = (long) position << 3;
    }

    public boolean hasMore() {
        return position() < bytes.length;
    }

    static long unzigzag(long unsigned) {
        return unsigned >>> 1 ^ -(unsigned & 1);
    }
}
