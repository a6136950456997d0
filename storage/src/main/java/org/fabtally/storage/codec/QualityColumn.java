package org.fabtally.storage.codec;

import org.fabtally.model.Quality;

/** Codes how each port's flags differ from those of its reading before, so a flag that stays costs nothing. */
public final class QualityColumn {
    static final int WORDS = 5;

    private QualityColumn() {}

    /** Writes nothing, and returns {@code before}, when nothing changed. */
    static Quality[] write(Row row, Quality[] before, BitWriter out) {
        Quality[] after = before;
        long changed = 0;
        for (long rest = row.read; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            if (!row.quality[slot].equals(before[slot])) {
                after = changed == 0 ? before.clone() : after;
                after[slot] = row.quality[slot];
                changed |= 1L << slot;
            }
        }
        if (changed == 0) {
            return before;
        }
        for (int word = 0; word < WORDS; word++) {
            for (int slot = 0; slot < GroupState.PORTS; slot++) {
                row.work[slot] = word(after[slot], word) ^ word(before[slot], word);
            }
            PlainColumn.write(row.work, row.read, out);
        }
        return shared(after);
    }

    static Quality[] read(Row row, Quality[] before, BitReader in) {
        long[][] words = row.flagWords;
        long changed = 0;
        for (long[] word : words) {
            PlainColumn.read(word, row.read, in);
            changed |= PlainColumn.nonZero(word, row.read);
        }
        Quality[] after = before.clone();
        Quality previous = Quality.CLEAN;
        for (long rest = changed; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            Quality old = before[slot];
            Quality now = new Quality(
                    old.saturated() ^ words[0][slot],
                    old.reset() ^ words[1][slot],
                    old.cleared() ^ words[2][slot],
                    old.tooFast() ^ words[3][slot],
                    old.gap() ^ (words[4][slot] != 0));
            previous = now.equals(previous) ? previous : now;
            after[slot] = previous;
        }
        return shared(after);
    }

    private static Quality[] shared(Quality[] qualities) {
        for (Quality quality : qualities) {
            if (!quality.isClean()) {
                return qualities;
            }
        }
        return GroupState.ALL_CLEAN;
    }

    private static long word(Quality quality, int word) {
        return switch (word) {
            case 0 -> quality.saturated();
            case 1 -> quality.reset();
            case 2 -> quality.cleared();
            case 3 -> quality.tooFast();
            default -> quality.gap() ? 1 : 0;
        };
    }

    public static void writeOne(Quality quality, BitWriter out) {
        for (int word = 0; word < WORDS; word++) {
            out.varint(word(quality, word));
        }
    }

    public static Quality readOne(BitReader in) {
        return new Quality(in.varint(), in.varint(), in.varint(), in.varint(), in.varint() != 0);
    }
}
