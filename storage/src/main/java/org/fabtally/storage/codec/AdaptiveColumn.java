package org.fabtally.storage.codec;

import java.util.Arrays;

/**
 * Codes a busy column row after row. For each slot it learns whether the port's own recent level or a hint from other
 * columns is the better guess, and how far off that guess tends to be. Writer and reader learn alike, so none of this
 * is stored.
 *
 * <p>Most of the store's time is spent here. It works in short passes over all slots, which the compiler unrolls
 * or vectorizes, and then undoes them for the few slots that are not in the row.
 */
final class AdaptiveColumn {
    private static final int PORTS = GroupState.PORTS;
    private static final int FRACTION_BITS = 3;
    private static final int ROUNDING = 3;
    private static final int SURPRISE_BITS = 6;
    private static final int PHASE_BITS = 6;

    /** Working space, which all columns of a thread share. */
    static final class Work {
        final long[] guesses = new long[PORTS];
        final long[] errors = new long[PORTS];
        final int[] lowBits = new int[PORTS];
    }

    private final boolean hinted;
    private final boolean errorGrowsWithGuess;
    private final long[] level = new long[PORTS];
    /** The usual length of the error, in eighths of a bit. */
    private final int[] errorLength = new int[PORTS];

    private long seen;
    // The two bits of a count from 0 to 3 for each slot. The hint is followed while the high one is clear.
    private long doubtHigh;
    private long doubtLow;

    AdaptiveColumn(boolean hinted, boolean errorGrowsWithGuess) {
        this.hinted = hinted;
        this.errorGrowsWithGuess = errorGrowsWithGuess;
    }

    void forget() {
        seen = 0;
        doubtHigh = 0;
        doubtLow = 0;
        Arrays.fill(level, 0);
        Arrays.fill(errorLength, 0);
    }

    long followingHint() {
        return ~doubtHigh;
    }

    void write(long[] values, long[] hints, long slots, Work work, BitWriter out) {
        long anyBits = 0;
        for (int slot = 0; slot < PORTS; slot++) {
            anyBits |= values[slot];
        }
        // The hardware counts data in words of four bytes.
        int shift = (anyBits & 3) == 0 ? 2 : 0;
        out.bits(shift >> 1, 1);
        long[] guesses = guess(hints, work);
        long[] errors = work.errors;
        for (int slot = 0; slot < PORTS; slot++) {
            errors[slot] = BitWriter.zigzag((values[slot] >> shift) - (guesses[slot] >> shift));
        }
        for (long rest = slots & ~seen; rest != 0; rest &= rest - 1) {
            out.sized(errors[Long.numberOfTrailingZeros(rest)]);
        }
        out.rice(errors, work.lowBits, slots & seen);
        learn(values, hints, slots, work);
    }

    void read(long[] values, long[] hints, long slots, Work work, BitReader in) {
        int shift = (int) in.bits(1) << 1;
        long[] guesses = guess(hints, work);
        long[] errors = work.errors;
        for (long rest = slots & ~seen; rest != 0; rest &= rest - 1) {
            errors[Long.numberOfTrailingZeros(rest)] = in.sized();
        }
        in.rice(errors, work.lowBits, slots & seen);
        for (int slot = 0; slot < PORTS; slot++) {
            values[slot] = (BitReader.unzigzag(errors[slot]) + (guesses[slot] >> shift)) << shift;
        }
        for (long rest = ~slots; rest != 0; rest &= rest - 1) {
            values[Long.numberOfTrailingZeros(rest)] = 0;
        }
        learn(values, hints, slots, work);
    }

    private long[] guess(long[] hints, Work work) {
        long[] guesses = level;
        if (hinted) {
            guesses = work.guesses;
            System.arraycopy(hints, 0, guesses, 0, PORTS);
            for (long rest = doubtHigh; rest != 0; rest &= rest - 1) {
                int slot = Long.numberOfTrailingZeros(rest);
                guesses[slot] = level[slot];
            }
        }
        int[] lowBits = work.lowBits;
        for (int slot = 0; slot < PORTS; slot++) {
            lowBits[slot] = (errorLength[slot] + ROUNDING) >> FRACTION_BITS;
        }
        if (errorGrowsWithGuess) {
            for (int slot = 0; slot < PORTS; slot++) {
                lowBits[slot] += BitWriter.lengthOf(guesses[slot]);
            }
        }
        return guesses;
    }

    private void learn(long[] values, long[] hints, long slots, Work work) {
        long known = slots & seen;
        learnErrors(slots, work);
        if (hinted) {
            learnDoubt(values, hints, known);
        }
        for (long rest = ~slots; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            work.errors[slot] = level[slot];
        }
        for (int slot = 0; slot < PORTS; slot++) {
            long value = values[slot];
            long recent = level[slot];
            long newPhase = ((recent - (value >> PHASE_BITS)) | (value - (recent >> PHASE_BITS))) >> 63;
            long behind = value - recent;
            level[slot] = value - ((behind + (behind >>> 63)) >> 1 & ~newPhase);
        }
        for (long rest = ~slots; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            level[slot] = work.errors[slot];
        }
        seen |= slots;
    }

    /** Moves a quarter of the way to the error's length, or all the way when that is the first or far too long. */
    private void learnErrors(long slots, Work work) {
        long[] errors = work.errors;
        int[] lowBits = work.lowBits;
        long fresh = ~seen;
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            int usual = errorLength[slot];
            int excess = BitWriter.lengthOf(errors[slot]) - lowBits[slot];
            int off = ((excess + ((usual + ROUNDING) >> FRACTION_BITS)) << FRACTION_BITS) - usual;
            boolean surprised = excess > SURPRISE_BITS || (fresh >>> slot & 1) != 0;
            errorLength[slot] = usual + (surprised ? off : off >> 2);
        }
    }

    private void learnDoubt(long[] values, long[] hints, long slots) {
        long worse = 0;
        for (int slot = PORTS - 1; slot >= 0; slot--) {
            long offHint = values[slot] - hints[slot];
            long offLevel = values[slot] - level[slot];
            worse = worse << 1 | (BitWriter.zigzag(offLevel) * 2 - BitWriter.zigzag(offHint)) >>> 63;
        }
        long up = worse & slots;
        long down = ~worse & slots;
        long high = doubtHigh;
        long low = doubtLow;
        doubtHigh = (high & ~slots) | (up & (high | low)) | (down & high & low);
        doubtLow = (low & ~slots) | (up & (high | ~low)) | (down & high & ~low);
    }
}
