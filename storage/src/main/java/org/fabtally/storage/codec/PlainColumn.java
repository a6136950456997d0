package org.fabtally.storage.codec;

import java.util.Arrays;

/** Codes a signed number for each slot of a set, with no memory of earlier rows. Zeros are nearly free. */
public final class PlainColumn {
    private static final int NONE = 0;
    private static final int LISTED = 1;
    private static final int BITMAP = 2;
    private static final int EVERY = 3;
    private static final int SLOT_BITS = 6;
    private static final int LISTED_MAX = 9;
    private static final int SIZED = 63;

    private PlainColumn() {}

    static long nonZero(long[] values, long slots) {
        long found = 0;
        for (int slot = 0; slot < GroupState.PORTS; slot++) {
            long value = values[slot];
            found |= (value | -value) >>> 63 << slot;
        }
        return found & slots;
    }

    public static void write(long[] values, long slots, BitWriter out) {
        long written = nonZero(values, slots);
        int count = Long.bitCount(written);
        if (count == 0) {
            out.bits(NONE, 2);
            return;
        }
        if (count * 2 > Long.bitCount(slots)) {
            out.bits(EVERY, 2);
            written = slots;
        } else if (count <= LISTED_MAX) {
            out.bits(LISTED, 2);
            out.bits(count, 4);
            for (long rest = written; rest != 0; rest &= rest - 1) {
                out.bits(Long.numberOfTrailingZeros(rest), SLOT_BITS);
            }
        } else {
            out.bits(BITMAP, 2);
            out.int64(written);
        }
        int lowBits = parameterFor(values, written);
        out.bits(lowBits, BitWriter.LENGTH_BITS);
        for (long rest = written; rest != 0; rest &= rest - 1) {
            long unsigned = BitWriter.zigzag(values[Long.numberOfTrailingZeros(rest)]);
            if (lowBits == SIZED) {
                out.sized(unsigned);
            } else {
                out.rice(unsigned, lowBits);
            }
        }
    }

    /** One Rice parameter suits numbers of like size; otherwise each carries its own length. */
    private static int parameterFor(long[] values, long slots) {
        int lengths = 0;
        int longest = 0;
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            int length = BitWriter.lengthOf(BitWriter.zigzag(values[Long.numberOfTrailingZeros(rest)]));
            lengths += length;
            longest = Math.max(longest, length);
        }
        int typical = lengths / Long.bitCount(slots);
        if (longest > BitWriter.RICE_BITS_MAX || (typical > 3 && longest - typical > 5)) {
            return SIZED;
        }
        return typical > 3 ? Math.max(typical - 1, longest - 3) : typical;
    }

    /** Fills all of {@code values}: a slot outside the set gets zero. */
    public static void read(long[] values, long slots, BitReader in) {
        Arrays.fill(values, 0);
        long written = switch ((int) in.bits(2)) {
            case LISTED -> readList(in);
            case BITMAP -> in.int64();
            case EVERY -> slots;
            default -> 0;
        };
        if (written == 0) {
            return;
        }
        int lowBits = (int) in.bits(BitWriter.LENGTH_BITS);
        for (long rest = written; rest != 0; rest &= rest - 1) {
            values[Long.numberOfTrailingZeros(rest)] =
                    BitReader.unzigzag(lowBits == SIZED ? in.sized() : in.rice(lowBits));
        }
    }

    private static long readList(BitReader in) {
        long slots = 0;
        for (long left = in.bits(4); left > 0; left--) {
            slots |= 1L << in.bits(SLOT_BITS);
        }
        return slots;
    }
}
