package org.fabtally.storage.codec;

import java.util.Arrays;
import org.fabtally.model.Counter;

/**
 * Writes one group's chunks. A chunk is a base row, which holds every port's last reading, and then a row for each
 * time. Rows are whole bytes and depend only on those before, so the journal can take them one by one, and joining
 * them gives the chunk.
 */
public final class ChunkEncoder {
    private static final int PORTS = GroupState.PORTS;
    private static final long[] ZEROS = GroupState.ZEROS;

    private final GroupState state;
    private final Predictor predictor = new Predictor();
    private long sections;

    /** Takes the state over, and keeps it up to date. */
    public ChunkEncoder(GroupState state) {
        this.state = state;
    }

    public GroupState state() {
        return state;
    }

    /** Starts a chunk. This overwrites the row. */
    public void writeBase(long startMs, Row row, BitWriter out) {
        predictor.forget();
        row.takeWhole(state);
        begin(row);
        writeTimes(startMs, row);
        writeIncreases(row, true);
        writePresence(row, 0);
        writeSupport(row, ZEROS);
        QualityColumn.write(row, GroupState.ALL_CLEAN, row.sections);
        endSection(Columns.QUALITY, row);
        finish(row, out);
        state.read = row.read;
    }

    public void writeRow(long timeMs, Row row, boolean withPeaks, BitWriter out) {
        begin(row);
        writeTimes(timeMs, row);
        writeIncreases(row, false);
        writePresence(row, state.read);
        writeSupport(row, state.supported);
        state.quality = QualityColumn.write(row, state.quality, row.sections);
        endSection(Columns.QUALITY, row);
        if (withPeaks) {
            writePeaks(row);
        }
        finish(row, out);

        state.read = row.read;
        for (long rest = row.read; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            state.readAtMs[slot] = row.readAtMs[slot];
            state.supported[slot] = row.supported[slot];
        }
        for (int id = 0; id < Counter.COUNT; id++) {
            state.add(id, row.increases[id]);
        }
    }

    private void writeTimes(long timeMs, Row row) {
        long any = 0;
        long sum = 0;
        for (long rest = row.read; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            long change = row.readAtMs[slot] - timeMs - predictor.offsetMs[slot];
            predictor.offsetMs[slot] += change;
            row.work[slot] = change;
            any |= change;
            sum += change;
        }
        if (any == 0) {
            return;
        }
        // A sweep that runs late delays all ports alike. The sum guards against a few far-off ports skewing the rest.
        long mean = sum / Long.bitCount(row.read);
        long nearer = 0;
        for (long rest = row.read; rest != 0; rest &= rest - 1) {
            long change = row.work[Long.numberOfTrailingZeros(rest)];
            nearer += Long.signum(Math.abs(change) - Math.abs(change - mean));
        }
        long common = nearer > 0 ? mean : 0;
        for (int slot = 0; slot < PORTS; slot++) {
            row.work[slot] -= common;
        }
        row.sections.sized(BitWriter.zigzag(common));
        PlainColumn.write(row.work, row.read, row.sections);
        endSection(Columns.TIMES, row);
    }

    private void writeIncreases(Row row, boolean base) {
        for (int column = 0; column < Columns.ORDER.length; column++) {
            Counter counter = Columns.ORDER[column];
            long[] values = row.increases[counter.id()];
            if (column < Columns.ADAPTIVE && !base) {
                if (values == ZEROS) {
                    continue;
                }
                long[] hints = predictor.hints(counter, row, row.supported, false);
                predictor.increasesOf(counter).write(values, hints, row.read, row.adaptive, row.sections);
                predictor.learn(counter, row);
            } else {
                long[] hints = predictor.hints(counter, row, row.supported, base);
                if (Arrays.equals(values, hints)) {
                    continue;
                }
                for (int slot = 0; slot < PORTS; slot++) {
                    row.work[slot] = values[slot] - hints[slot];
                }
                PlainColumn.write(row.work, row.read, row.sections);
            }
            endSection(Columns.FIRST_INCREASE + column, row);
        }
    }

    private void writePresence(Row row, long before) {
        if (row.read != before) {
            row.sections.int64(row.read);
            endSection(Columns.PRESENCE, row);
        }
    }

    private void writeSupport(Row row, long[] before) {
        long any = 0;
        long previous = 0;
        for (long rest = row.read; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            long change = row.supported[slot] ^ before[slot];
            row.work[slot] = change ^ previous;
            previous = change;
            any |= change;
        }
        if (any != 0) {
            PlainColumn.write(row.work, row.read, row.sections);
            endSection(Columns.SUPPORT, row);
        }
    }

    private void writePeaks(Row row) {
        for (int slot = 0; slot < PORTS; slot++) {
            row.elapsedMs[slot] = row.readAtMs[slot] - state.readAtMs[slot];
        }
        for (int column = 0; column < Columns.ORDER.length; column++) {
            Counter counter = Columns.ORDER[column];
            long rose = PlainColumn.nonZero(row.increases[counter.id()], row.read);
            if (rose == 0) {
                row.increases[counter.id()] = ZEROS;
                continue;
            }
            long[] hints = Predictor.peakHints(counter, row);
            long[] bits = row.peakBits[counter.id()];
            boolean expected = true;
            for (int slot = 0; slot < PORTS; slot++) {
                boolean counts = (rose >>> slot & 1) != 0;
                bits[slot] = counts ? Float.floatToRawIntBits((float) row.peaks[counter.id()][slot]) : 0;
                expected &= !counts || bits[slot] == hints[slot];
            }
            if (!expected) {
                predictor.peaksOf(counter).write(bits, hints, rose, row.adaptive, row.sections);
                endSection(Columns.FIRST_PEAK + column, row);
            }
        }
    }

    private void begin(Row row) {
        sections = 0;
        row.sections.clear();
    }

    /** A section in which nothing was written is left out. */
    private void endSection(int section, Row row) {
        row.sections.padToByte();
        int previousEnd = sections == 0 ? 0 : row.sectionAt[BitWriter.lengthOf(sections) - 1];
        if (row.sections.size() > previousEnd) {
            row.sectionAt[section] = row.sections.size();
            sections |= 1L << section;
        }
    }

    private void finish(Row row, BitWriter out) {
        out.varint(sections);
        int start = 0;
        for (long rest = sections; rest != 0; rest &= rest - 1) {
            int end = row.sectionAt[Long.numberOfTrailingZeros(rest)];
            out.varint(end - start);
            start = end;
        }
        out.append(row.sections);
    }
}
