package org.fabtally.storage.codec;

import java.util.Arrays;
import org.fabtally.model.Counter;
import org.fabtally.model.VirtualLanes;
import org.jspecify.annotations.Nullable;

/**
 * Writes one group's chunks. A chunk is a base row, which holds every port's last reading, and then a row for each
 * time. Rows are whole bytes and depend only on those before, so the journal can take them one by one, and joining
 * them gives the chunk. A virtual lane has rows of its own, each a section of the row of the whole ports.
 */
public final class ChunkEncoder {
    private static final int PORTS = GroupState.PORTS;
    private static final long[] ZEROS = GroupState.ZEROS;

    private final GroupState state;
    private final Predictor predictor = new Predictor();
    private long sections;
    private long secondSections;
    private int sectionCount;
    private @Nullable ChunkEncoder @Nullable [] byVl;
    private int vls;

    /** Takes the state over, and keeps it up to date. */
    public ChunkEncoder(GroupState state) {
        this.state = state;
        for (int vl = 0; vl < VirtualLanes.LIMIT; vl++) {
            if (state.ofVl(vl) != null) {
                encoderOf(vl);
            }
        }
    }

    public GroupState state() {
        return state;
    }

    /** The virtual lanes that have had a row. Each needs a {@link #writeVlRow} before every {@link #writeRow}. */
    public int vls() {
        return vls;
    }

    public GroupState stateOfVl(int vl) {
        return encoderOf(vl).state;
    }

    public void writeVlRow(int vl, long timeMs, Row row, boolean withPeaks) {
        row.vlRow(vl).clear();
        encoderOf(vl).writeRow(timeMs, row, withPeaks, row.vlRow(vl));
    }

    private ChunkEncoder encoderOf(int vl) {
        byVl = byVl == null ? new ChunkEncoder[VirtualLanes.LIMIT] : byVl;
        ChunkEncoder encoder = byVl[vl];
        if (encoder == null) {
            GroupState stored = state.ofVl(vl);
            encoder = new ChunkEncoder(stored == null ? new GroupState() : stored);
            byVl[vl] = encoder;
            vls |= 1 << vl;
        }
        return encoder;
    }

    /** Starts a chunk. This overwrites the row. */
    public void writeBase(long startMs, Row row, BitWriter out) {
        for (int rest = vls; rest != 0; rest &= rest - 1) {
            int vl = Integer.numberOfTrailingZeros(rest);
            row.vlRow(vl).clear();
            encoderOf(vl).writeBase(startMs, row, row.vlRow(vl));
        }
        predictor.forget();
        row.takeWhole(state);
        begin(row);
        writeTimes(startMs, row);
        writeIncreases(row, true);
        writePresence(row, 0);
        writeSupport(row, ZEROS);
        QualityColumn.write(row, GroupState.ALL_CLEAN, row.sections);
        endSection(Columns.QUALITY, row);
        writeSecondSet(row, false);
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
        writeSecondSet(row, withPeaks);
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
        for (int column = 0; column < Columns.BASIC; column++) {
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
        for (int column = 0; column < Columns.BASIC; column++) {
            writePeak(column, row);
        }
    }

    private void writePeak(int column, Row row) {
        Counter counter = Columns.ORDER[column];
        long rose = PlainColumn.nonZero(row.increases[counter.id()], row.read);
        if (rose == 0) {
            row.increases[counter.id()] = ZEROS;
            return;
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
            endSection(Columns.peakSection(column), row);
        }
    }

    private void writeSecondSet(Row row, boolean withPeaks) {
        for (int rest = vls; rest != 0; rest &= rest - 1) {
            int vl = Integer.numberOfTrailingZeros(rest);
            // A single byte is a row in which nothing changed, which is what an absent section means too.
            if (row.vlRow(vl).size() > 1) {
                row.sections.append(row.vlRow(vl));
                endSection(Columns.FIRST_VL + vl, row);
            }
        }
        for (int column = Columns.BASIC; column < Columns.ORDER.length; column++) {
            Counter counter = Columns.ORDER[column];
            long[] values = row.increases[counter.id()];
            if (values != ZEROS && PlainColumn.nonZero(values, row.read) != 0) {
                System.arraycopy(values, 0, row.work, 0, PORTS);
                PlainColumn.write(row.work, row.read, row.sections);
                endSection(Columns.increaseSection(column), row);
                if (withPeaks && !counter.isGauge()) {
                    writePeak(column, row);
                }
            }
        }
    }

    private void begin(Row row) {
        sections = 0;
        secondSections = 0;
        sectionCount = 0;
        row.sections.clear();
    }

    /** A section in which nothing was written is left out. */
    private void endSection(int section, Row row) {
        row.sections.padToByte();
        int previousEnd = sectionCount == 0 ? 0 : row.sectionAt[sectionCount - 1];
        if (row.sections.size() > previousEnd) {
            row.sectionAt[sectionCount++] = row.sections.size();
            sections |= 1L << Math.min(section, Columns.SECOND_SET);
            secondSections |= section < Long.SIZE ? 0 : 1L << (section - Long.SIZE);
        }
    }

    private void finish(Row row, BitWriter out) {
        out.varint(sections);
        if (secondSections != 0) {
            out.varint(secondSections);
        }
        int start = 0;
        for (int i = 0; i < sectionCount; i++) {
            int end = row.sectionAt[i];
            out.varint(end - start);
            start = end;
        }
        out.append(row.sections);
    }
}
