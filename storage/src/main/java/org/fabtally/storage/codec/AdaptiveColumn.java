package org.fabtally.storage.codec;

import java.util.Arrays;

/**
 * Codes a busy column row after row. For each slot it learns whether the port's own recent level or a hint from other
 * columns is the better guess, and how far off that guess tends to be. Writer and reader learn alike, so none of this
 * is stored.
 */
final class AdaptiveColumn {
    private static final int FRACTION_BITS = 3;
    private static final int ROUNDING = 3;
    private static final int DOUBT_MAX = 3;

    private final boolean hinted;
    private final boolean errorGrowsWithGuess;
    private final long[] level = new long[GroupState.PORTS];
    /** The usual length of the error, in eighths of a bit. */
    private final short[] errorLength = new short[GroupState.PORTS];
    /** The hint is followed while this is below half of its range. */
    private final byte[] doubt = new byte[GroupState.PORTS];

    private long seen;

    AdaptiveColumn(boolean hinted, boolean errorGrowsWithGuess) {
        this.hinted = hinted;
        this.errorGrowsWithGuess = errorGrowsWithGuess;
    }

    void forget() {
        seen = 0;
        Arrays.fill(level, 0);
        Arrays.fill(doubt, (byte) 0);
    }

    boolean followsHint(int slot) {
        return hinted && doubt[slot] * 2 < DOUBT_MAX;
    }

    void write(long[] values, long[] hints, long slots, BitWriter out) {
        long anyBits = 0;
        for (long value : values) {
            anyBits |= value;
        }
        // The hardware counts data in words of four bytes.
        int shift = (anyBits & 3) == 0 ? 2 : 0;
        out.bits(shift >> 1, 1);
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            long guess = followsHint(slot) ? hints[slot] : level[slot];
            int scale = errorGrowsWithGuess ? BitWriter.lengthOf(guess) : 0;
            long error = BitWriter.zigzag((values[slot] >> shift) - (guess >> shift));
            int lowBits = lowBits(slot, scale);
            if (lowBits < 0) {
                out.sized(error);
            } else {
                out.rice(error, lowBits);
            }
            learn(slot, values[slot], hints[slot], error, scale, lowBits);
        }
        seen |= slots;
    }

    void read(long[] values, long[] hints, long slots, BitReader in) {
        if (slots != -1L) {
            Arrays.fill(values, 0);
        }
        int shift = (int) in.bits(1) << 1;
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            long guess = followsHint(slot) ? hints[slot] : level[slot];
            int scale = errorGrowsWithGuess ? BitWriter.lengthOf(guess) : 0;
            int lowBits = lowBits(slot, scale);
            long error = lowBits < 0 ? in.sized() : in.rice(lowBits);
            long value = (BitReader.unzigzag(error) + (guess >> shift)) << shift;
            values[slot] = value;
            learn(slot, value, hints[slot], error, scale, lowBits);
        }
        seen |= slots;
    }

    /** Negative for a slot's first number, of which nothing is known. */
    private int lowBits(int slot, int scale) {
        if ((seen >>> slot & 1) == 0) {
            return -1;
        }
        int expected = ((errorLength[slot] + ROUNDING) >> FRACTION_BITS) + scale;
        return Math.min(BitWriter.RICE_BITS_MAX, Math.max(0, expected));
    }

    private void learn(int slot, long value, long hint, long error, int scale, int lowBits) {
        int length = BitWriter.lengthOf(error);
        int eighths = (length - scale) << FRACTION_BITS;
        boolean surprised = lowBits < 0 || length > lowBits + 6;
        int usual = errorLength[slot];
        errorLength[slot] = (short) (surprised ? eighths : usual + ((eighths - usual) >> 2));

        long recent = level[slot];
        if (hinted && lowBits >= 0) {
            int hintWorse = Integer.signum(BitWriter.lengthOf(BitWriter.zigzag(value - hint))
                    - BitWriter.lengthOf(BitWriter.zigzag(value - recent)));
            doubt[slot] = (byte) Math.min(DOUBT_MAX, Math.max(0, doubt[slot] + hintWorse));
        }
        boolean newPhase = value >> 6 > recent || recent >> 6 > value;
        level[slot] = newPhase ? value : value - (value - recent) / 2;
    }
}
