package org.fabtally.agent.collect.tally;

import java.nio.ByteOrder;
import java.util.Arrays;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.clear.ClearOutcome;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.Quality;
import org.fabtally.model.SweepBlock;
import org.fabtally.transport.mad.PerfMgt;

/**
 * The arithmetic of one reading: from hardware values to totals and flags. Where it cannot know how much was counted,
 * it takes the least that is certain. The fields hold the result until the next reading; masks are sets of counter
 * bits, and values are unsigned.
 */
final class ReadingTally {
    private static final Counter[] COUNTERS = Counter.ALL.toArray(Counter[]::new);
    private static final long ALL_ONES = -1L;
    private static final int BYTES_PER_WORD_SHIFT = 2;

    /** Headers alone are longer than this. */
    private static final double PACKET_BYTES_MIN = 16;

    /** Below this many bits, neither scaling nor adding can overflow. */
    private static final int USUAL_BITS = 60;

    private static final long BYTE_COUNTERS = Counter.bitsOf(Counter.Unit.BYTES);
    private static final int[] EXTENDED_OFFSETS = Counter.ALL.stream()
            .mapToInt(counter -> counter.extendedOffsetBits() / Byte.SIZE)
            .toArray();

    /** By counter id, how much of the link one count takes at least. */
    private static final double[] LEAST_BYTES = Counter.ALL.stream()
            .mapToDouble(counter -> switch (counter.unit()) {
                case BYTES -> 1;
                // What a port discards may have come from many links.
                case PACKETS -> counter == Counter.CONGESTION_DISCARDS ? 0 : PACKET_BYTES_MIN;
                default -> 0;
            })
            .toArray();

    long saturated;
    long reset;
    long cleared;
    long tooFast;
    long risen;
    long nearlyFull;

    /** Had no hardware value to compare with. */
    long baselined;

    /** Those of {@link #baselined} that already had a total, so that what was counted meanwhile is lost. */
    long rebaselined;

    /** The same array as before unless something changed. */
    long[] carried = Baselines.NOTHING_CARRIED;

    private final Ceilings ceilings;
    private final int carriedLength;
    private Baselines before = Baselines.NONE;
    private SweepBlock last = SweepBlock.EMPTY;
    private SweepBlock.Builder next = SweepBlock.EMPTY.next();
    private int slot;
    private double bytesPossible;

    ReadingTally(Ceilings ceilings, FabricKind kind) {
        this.ceilings = ceilings;
        carriedLength = Baselines.lengthFor(kind.columnBits());
    }

    /**
     * @param newBytesPossible the most that the link can have carried since the port's last reading
     */
    void begin(
            Baselines baselines,
            SweepBlock lastBlock,
            SweepBlock.Builder nextBlock,
            int newSlot,
            double newBytesPossible) {
        before = baselines;
        carried = baselines.carried;
        last = lastBlock;
        next = nextBlock;
        slot = newSlot;
        bytesPossible = newBytesPossible;
        saturated = 0;
        reset = 0;
        cleared = 0;
        tooFast = 0;
        risen = 0;
        nearlyFull = 0;
        baselined = 0;
        rebaselined = 0;
    }

    void addExtended(long counters, DirectBuffer buffer, int at) {
        long comparable = before.known & before.extended;
        long usual = before.unsettledClear == null ? comparable : 0;
        long unusual = counters & ~usual;
        for (long left = counters & usual; left != 0; left &= left - 1) {
            int id = Long.numberOfTrailingZeros(left);
            long raw = buffer.getLong(at + EXTENDED_OFFSETS[id], ByteOrder.BIG_ENDIAN);
            unusual |= addIfUsual(id, raw, ((BYTE_COUNTERS >>> id) & 1) * BYTES_PER_WORD_SHIFT) ? 0 : 1L << id;
        }
        for (long left = unusual; left != 0; left &= left - 1) {
            Counter counter = COUNTERS[Long.numberOfTrailingZeros(left)];
            long value = scale(counter, PerfMgt.extended(buffer, at, counter));
            saturated |= value == ALL_ONES ? counter.bit() : 0;
            add(counter, value, comparable);
        }
    }

    /**
     * What {@link #add} comes to for nearly every value: comparable, far from any ceiling, and not fallen. Returns false,
     * having changed nothing, for the others.
     */
    private boolean addIfUsual(int id, long raw, long shift) {
        long lastTotal = last.total(id, slot);
        long lastValue = lastTotal - carried[id];
        long increase = (raw << shift) - lastValue;
        if ((raw | lastTotal | lastValue | increase) >>> USUAL_BITS != 0) {
            return false;
        }
        if (increase != 0) {
            noteRise(id, increase);
            next.setTotal(id, slot, lastTotal + increase);
        }
        return true;
    }

    void addNarrow(long counters, DirectBuffer buffer, int at) {
        long comparable = before.known & ~before.extended;
        for (long left = counters; left != 0; left &= left - 1) {
            Counter counter = COUNTERS[Long.numberOfTrailingZeros(left)];
            long raw = PerfMgt.narrow(buffer, at, counter);
            noteFullness(counter.id(), raw);
            add(counter, scale(counter, raw), comparable);
        }
    }

    /** Takes the values by counter id from an index on, with data in bytes. */
    void addDecoded(long counters, long[] values, int first) {
        long usual = before.unsettledClear == null ? before.known : 0;
        for (long left = counters; left != 0; left &= left - 1) {
            int id = Long.numberOfTrailingZeros(left);
            long value = values[first + id];
            if ((ceilings.narrow >>> id & 1) != 0) {
                noteFullness(id, value);
            }
            if ((usual >>> id & 1) == 0 || !addIfUsual(id, value, 0)) {
                saturated |= value == ALL_ONES ? 1L << id : 0;
                add(COUNTERS[id], value, before.known);
            }
        }
    }

    private void noteFullness(int id, long raw) {
        if (raw >= ceilings.clearFrom(id)) {
            nearlyFull |= 1L << id;
            saturated |= raw == ceilings.of(id) ? 1L << id : 0;
        }
    }

    /** Hands back the flags of the reading before where they are the same, as they are for months on end. */
    Quality quality(boolean gap) {
        if ((saturated | reset | cleared | tooFast) == 0) {
            return gap ? Quality.GAP : Quality.CLEAN;
        }
        Quality same = last.quality(slot);
        return same.saturated() == saturated
                        && same.reset() == reset
                        && same.cleared() == cleared
                        && same.tooFast() == tooFast
                        && same.gap() == gap
                ? same
                : new Quality(saturated, reset, cleared, tooFast, gap);
    }

    private void add(Counter counter, long value, long comparable) {
        int id = counter.id();
        long bit = counter.bit();
        long lastTotal = last.total(id, slot);
        long lastValue = lastTotal - carried[id];
        ClearOutcome clear = before.unsettledClear;
        long increase;
        if ((comparable & bit) == 0) {
            boolean hasTotal = lastTotal != 0 || ((last.supported(slot) | before.known) & bit) != 0;
            baselined |= bit;
            rebaselined |= hasTotal ? bit : 0;
            setTotal(id, hasTotal ? lastTotal : value, value);
            return;
        } else if (clear != null && (clear.counters() & bit) != 0) {
            increase = settle(clear, counter, lastValue, value);
        } else if (value == lastValue) {
            saturated |= lastTotal == ALL_ONES ? bit : 0;
            return;
        } else if (Long.compareUnsigned(value, lastValue) < 0) {
            reset |= bit;
            increase = value;
        } else {
            increase = value - lastValue;
        }
        noteRise(id, increase);
        long total = lastTotal + increase;
        if (Long.compareUnsigned(total, lastTotal) < 0) {
            total = ALL_ONES;
            saturated |= bit;
        }
        setTotal(id, total, value);
    }

    /** A clear that was not answered is taken to have worked only if the counter is now lower than just before it. */
    private long settle(ClearOutcome clear, Counter counter, long lastValue, long value) {
        long rawBefore = clear.rawBefore(counter);
        long valueBefore = Math.max(lastValue, scale(counter, rawBefore));
        cleared |= counter.bit();
        saturated |= rawBefore == ceilings.of(counter.id()) ? counter.bit() : 0;
        boolean worked = (clear.surelyCleared() & counter.bit()) != 0 || value < valueBefore;
        return worked ? valueBefore - lastValue + value : value - lastValue;
    }

    private void noteRise(int id, long increase) {
        risen |= 1L << id;
        boolean impossible = LEAST_BYTES[id] > 0 && (increase < 0 || increase * LEAST_BYTES[id] > bytesPossible);
        tooFast |= impossible ? 1L << id : 0;
    }

    private void setTotal(int id, long total, long value) {
        next.setTotal(id, slot, total);
        if (carried[id] != total - value) {
            carried = Arrays.copyOf(carried, carriedLength);
            carried[id] = total - value;
        }
    }

    /** Data is counted in words of four bytes, whatever the link's width. */
    private static long scale(Counter counter, long raw) {
        if (counter.unit() != Counter.Unit.BYTES) {
            return raw;
        }
        return raw >>> (Long.SIZE - BYTES_PER_WORD_SHIFT) != 0 ? ALL_ONES : raw << BYTES_PER_WORD_SHIFT;
    }
}
