package org.fabtally.storage.codec;

import org.fabtally.model.Counter;
import org.fabtally.model.VirtualLanes;

/** Reads a chunk row by row, and keeps the group's state as of the last row read. */
public final class ChunkDecoder {
    private static final int PORTS = GroupState.PORTS;
    private static final long[] ZEROS = GroupState.ZEROS;
    private static final int VL_SECTIONS = (1 << VirtualLanes.LIMIT) - 1;

    private BitReader in;
    private final Wanted wanted;
    private final boolean storesPeaks;
    private final GroupState state = new GroupState();
    private final Predictor predictor = new Predictor();
    private int nextRowAt;
    private long sections;
    private long secondSections;
    private boolean supportChanged;
    private boolean sawSecondSet;
    private int vlsSeen;

    /**
     * Reads the base row.
     *
     * @param storesPeaks whether rows sum up several readings
     */
    public ChunkDecoder(byte[] chunk, long startMs, boolean storesPeaks, Wanted wanted, Row row) {
        this.in = new BitReader(chunk);
        this.wanted = wanted;
        this.storesPeaks = storesPeaks;
        if (wanted.vl != Wanted.WHOLE_PORT) {
            in = new BitReader(rowsOfVl(chunk, row));
        }
        read(startMs, row, true);
    }

    public GroupState state() {
        return state;
    }

    long peakCounters() {
        return wanted.peaks;
    }

    public void next(long timeMs, Row row) {
        read(timeMs, row, false);
    }

    /** Whether the last row changed which counters some port or virtual lane supports, as a port's first reading does. */
    public boolean supportChanged() {
        return supportChanged;
    }

    /** The virtual lanes that have had a reading, up to the last row. */
    public int vlsSeen() {
        return vlsSeen;
    }

    /** Whether a row so far went beyond InfiniBand's columns. */
    public boolean sawSecondSet() {
        return sawSecondSet;
    }

    private void read(long timeMs, Row row, boolean base) {
        locateSections(row);
        if (enter(Columns.PRESENCE, row)) {
            state.read = in.int64();
        }
        row.read = state.read;
        boolean withPeaks = wanted.peaks != 0 && !base;
        if (withPeaks) {
            System.arraycopy(state.readAtMs, 0, row.elapsedMs, 0, PORTS);
            System.arraycopy(state.supported, 0, row.supportedBefore, 0, PORTS);
        }
        if (enter(Columns.SUPPORT, row)) {
            readSupport(row);
        }
        if (enter(Columns.QUALITY, row)) {
            state.quality = QualityColumn.read(row, state.quality, in);
        }
        if (wanted.times) {
            readTimes(timeMs, row);
            readIncreases(row, base);
        }
        if (withPeaks) {
            readPeaks(row);
        }
    }

    private void locateSections(Row row) {
        in.moveTo(nextRowAt);
        if (!in.hasMore()) {
            throw new DamageException("a chunk has too few rows");
        }
        nextRowAt = readSectionTable(row);
        int vls = (int) secondSections & VL_SECTIONS;
        vlsSeen |= vls;
        sawSecondSet |= secondSections != 0;
        supportChanged = false;
        for (int rest = vls; rest != 0; rest &= rest - 1) {
            enter(Columns.FIRST_VL + Integer.numberOfTrailingZeros(rest), row);
            supportChanged |= (in.varint() >>> Columns.SUPPORT & 1) != 0;
        }
        supportChanged |= (sections >>> Columns.SUPPORT & 1) != 0;
    }

    /** The lane's own chunk, so that a reader of many lanes does not hold all of them for each. */
    private byte[] rowsOfVl(byte[] chunk, Row row) {
        BitWriter rows = new BitWriter();
        while (in.hasMore()) {
            int end = readSectionTable(row);
            long later = secondSections >>> wanted.vl >>> 1;
            int section = Columns.FIRST_VL + wanted.vl;
            if (enter(section, row)) {
                int sectionEnd = later == 0 ? end : row.sectionAt[section + 1 + Long.numberOfTrailingZeros(later)];
                rows.append(chunk, in.position(), sectionEnd - in.position());
            } else {
                rows.varint(0);
            }
            in.moveTo(end);
        }
        return rows.toBytes();
    }

    /** Returns where the row ends. */
    private int readSectionTable(Row row) {
        sections = in.varint();
        secondSections = sections >>> Columns.SECOND_SET == 1 ? in.varint() : 0;
        sections &= ~(1L << Columns.SECOND_SET);
        if (sections >>> Columns.SECOND_SET != 0 || secondSections >>> (Columns.SECTIONS - Long.SIZE) != 0) {
            throw new DamageException("a row has unknown sections");
        }
        int length = readLengths(secondSections, Long.SIZE, readLengths(sections, 0, 0, row), row);
        int first = in.position();
        for (long rest = sections; rest != 0; rest &= rest - 1) {
            row.sectionAt[Long.numberOfTrailingZeros(rest)] += first;
        }
        for (long rest = secondSections; rest != 0; rest &= rest - 1) {
            row.sectionAt[Long.SIZE + Long.numberOfTrailingZeros(rest)] += first;
        }
        return first + length;
    }

    private int readLengths(long set, int firstSection, int lengthBefore, Row row) {
        int length = lengthBefore;
        for (long rest = set; rest != 0; rest &= rest - 1) {
            row.sectionAt[firstSection + Long.numberOfTrailingZeros(rest)] = length;
            length += in.lengthAfter(length);
        }
        return length;
    }

    private boolean enter(int section, Row row) {
        if (((section < Long.SIZE ? sections : secondSections) >>> (section % Long.SIZE) & 1) == 0) {
            return false;
        }
        in.moveTo(row.sectionAt[section]);
        return true;
    }

    private void readSupport(Row row) {
        PlainColumn.read(row.work, row.read, in);
        long change = 0;
        for (long rest = row.read; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            change ^= row.work[slot];
            state.supported[slot] ^= change;
        }
    }

    private void readTimes(long timeMs, Row row) {
        long[] offsetMs = predictor.offsetMs;
        if (enter(Columns.TIMES, row)) {
            long common = BitReader.unzigzag(in.sized());
            PlainColumn.read(row.work, row.read, in);
            for (long rest = row.read; rest != 0; rest &= rest - 1) {
                int slot = Long.numberOfTrailingZeros(rest);
                offsetMs[slot] += common + row.work[slot];
            }
        }
        if (row.read == -1L) {
            for (int slot = 0; slot < PORTS; slot++) {
                state.readAtMs[slot] = timeMs + offsetMs[slot];
            }
            return;
        }
        for (long rest = row.read; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            state.readAtMs[slot] = timeMs + offsetMs[slot];
        }
    }

    /** With no second set, nothing beyond the basic columns has changed. */
    private int columnsInRow() {
        return secondSections == 0 ? Columns.BASIC : Columns.ORDER.length;
    }

    private void readIncreases(Row row, boolean base) {
        int columns = columnsInRow();
        for (long rest = wanted.counters & (-1L << columns); rest != 0; rest &= rest - 1) {
            row.increases[Long.numberOfTrailingZeros(rest)] = ZEROS;
        }
        for (int column = 0; column < columns; column++) {
            Counter counter = Columns.ORDER[column];
            int id = counter.id();
            if ((wanted.counters >>> id & 1) == 0) {
                continue;
            }
            boolean present = enter(Columns.increaseSection(column), row);
            long[] values = row.buffers[id];
            row.increases[id] = values;
            if (column >= Columns.ADAPTIVE || base) {
                readPlain(counter, present, predictor.hints(counter, row, state.supported, base), row);
            } else if (present) {
                long[] hints = predictor.hints(counter, row, state.supported, false);
                predictor.increasesOf(counter).read(values, hints, row.read, row.adaptive, in);
                predictor.learn(counter, row);
            } else {
                row.increases[id] = ZEROS;
            }
            state.add(id, row.increases[id]);
        }
    }

    private void readPlain(Counter counter, boolean present, long[] hints, Row row) {
        long[] values = row.buffers[counter.id()];
        if (present) {
            PlainColumn.read(values, row.read, in);
            for (int slot = 0; slot < PORTS; slot++) {
                values[slot] += hints[slot];
            }
        } else if (hints == ZEROS) {
            row.increases[counter.id()] = ZEROS;
        } else {
            System.arraycopy(hints, 0, values, 0, PORTS);
        }
    }

    private void readPeaks(Row row) {
        for (int slot = 0; slot < PORTS; slot++) {
            row.elapsedMs[slot] = state.readAtMs[slot] - row.elapsedMs[slot];
        }
        for (int column = 0; column < columnsInRow(); column++) {
            Counter counter = Columns.ORDER[column];
            int id = counter.id();
            if ((wanted.peaks >>> id & 1) == 0 || row.increases[id] == ZEROS) {
                continue;
            }
            if (storesPeaks) {
                readStoredPeaks(column, row);
            } else {
                computeRates(id, row);
            }
        }
    }

    private static void computeRates(int id, Row row) {
        long[] increases = row.increases[id];
        double[] rates = row.peaks[id];
        for (int slot = 0; slot < PORTS; slot++) {
            long comparable = -(row.supportedBefore[slot] >>> id & 1);
            rates[slot] = Predictor.perSecond(increases[slot] & comparable, row.elapsedMs[slot]);
        }
    }

    private void readStoredPeaks(int column, Row row) {
        Counter counter = Columns.ORDER[column];
        int id = counter.id();
        long rose = PlainColumn.nonZero(row.increases[id], row.read);
        if (rose == 0) {
            row.increases[id] = ZEROS;
            return;
        }
        long[] hints = Predictor.peakHints(counter, row);
        long[] bits = row.peakBits[id];
        if (enter(Columns.peakSection(column), row)) {
            predictor.peaksOf(counter).read(bits, hints, rose, row.adaptive, in);
        } else {
            for (int slot = 0; slot < PORTS; slot++) {
                bits[slot] = hints[slot] & -(rose >>> slot & 1);
            }
        }
        for (int slot = 0; slot < PORTS; slot++) {
            row.peaks[id][slot] = Float.intBitsToFloat((int) bits[slot]);
        }
    }
}
