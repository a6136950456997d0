package org.fabtally.agent.imports;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at eight bytes of text at once. The first byte is the word's lowest. */
final class EightBytes {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long TOP_BITS = 0x8080808080808080L;
    private static final long[] POWERS_OF_TEN = {1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000};

    private EightBytes() {}

    static long at(byte[] bytes, int index) {
        return (long) WORD.get(bytes, index);
    }

    /** From 0 to 8. */
    static int leadingDigits(long word) {
        long values = word ^ ('0' * EACH_BYTE);
        return firstMarked(values | (values + (0x7f - 9) * EACH_BYTE));
    }

    /** The number whose digits are those of {@code value}, and then the first {@code count} of the word. */
    static long appendDigits(long value, long word, int count) {
        // In two steps, because a shift by 64 is a shift by 0.
        int halfShift = (Long.BYTES - count) * (Byte.SIZE / 2);
        long digits = (word & (0x0f * EACH_BYTE)) << halfShift << halfShift;
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00ff00ff00ff00ffL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
        return value * POWERS_OF_TEN[count] + ((fours * 10_000 + (fours >>> 32)) & 0xffffffffL);
    }

    /** How many bytes come before the first that is one of these ASCII characters; 8 if none is. */
    static int bytesBefore(long word, int a, int b, int c) {
        return firstMarked(marks(word, a) | marks(word, b) | marks(word, c));
    }

    /** Sets the top bit of the first byte that matches. Bytes after it may be marked wrongly. */
    private static long marks(long word, int character) {
        long differences = word ^ (character * EACH_BYTE);
        return (differences - EACH_BYTE) & ~differences;
    }

    private static int firstMarked(long marks) {
        return Long.numberOfTrailingZeros(marks & TOP_BITS) >>> 3;
    }
}
