package org.fabtally.storage.window;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import org.fabtally.model.Counter;
import org.fabtally.model.VirtualLanes;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.codec.ChunkDecoder;
import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.codec.PlainColumn;
import org.fabtally.storage.codec.Row;
import org.fabtally.storage.codec.Wanted;

/**
 * For a group, each port's first reading of each counter. An increase over a range that begins earlier counts from
 * there, even when that reading has long been summed into an hour.
 */
public final class Firsts {
    private static final int PORTS = GroupState.PORTS;
    private static final int COUNT_BITS = 8;

    private final long[][] sweepMs = new long[Counter.COUNT][PORTS];
    private final long[][] readAtMs = new long[Counter.COUNT][PORTS];
    private final long[][] totals = new long[Counter.COUNT][PORTS];

    private final Map<Integer, Firsts> byVl = new TreeMap<>();
    private final int vl;

    public Firsts() {
        this(Wanted.WHOLE_PORT);
    }

    private Firsts(int vl) {
        this.vl = vl;
    }

    /** Those of a virtual lane of the same ports, or of {@link Wanted#WHOLE_PORT}. */
    public Firsts ofVl(int other) {
        return other == vl ? this : byVl.computeIfAbsent(other, key -> new Firsts(key));
    }

    /** Zero if the port never had the counter. */
    public long sweepMs(int counterId, int slot) {
        return sweepMs[counterId][slot];
    }

    public long readAtMs(int counterId, int slot) {
        return readAtMs[counterId][slot];
    }

    public long total(int counterId, int slot) {
        return totals[counterId][slot];
    }

    /** Adds what a window of single sweeps shows for the first time. Give windows oldest first. */
    public void addFrom(Window window, int group, Row row) {
        long[] timesMs = window.timesMs();
        ChunkDecoder skimmer = window.decoder(group, timesMs.length, Wanted.FLAGS.ofVl(vl), row);
        int rows = 0;
        for (int i = 0; i < timesMs.length; i++) {
            skimmer.next(timesMs[i], row);
            rows = skimmer.supportChanged() ? i + 1 : rows;
        }
        if (rows == 0) {
            return;
        }
        if (vl == Wanted.WHOLE_PORT) {
            VirtualLanes.in(skimmer.vlsSeen()).forEach(seen -> ofVl(seen).addFrom(window, group, row));
        }
        ChunkDecoder decoder = window.decoder(group, rows, Wanted.TOTALS.ofVl(vl), row);
        for (int i = 0; i < rows; i++) {
            decoder.next(timesMs[i], row);
            if (decoder.supportChanged()) {
                add(timesMs[i], decoder.state());
            }
        }
    }

    private void add(long timeMs, GroupState state) {
        for (long slots = state.read(); slots != 0; slots &= slots - 1) {
            int slot = Long.numberOfTrailingZeros(slots);
            for (long rest = state.supported(slot) & Counter.ALL_BITS; rest != 0; rest &= rest - 1) {
                int id = Long.numberOfTrailingZeros(rest);
                if (sweepMs[id][slot] == 0) {
                    sweepMs[id][slot] = timeMs;
                    readAtMs[id][slot] = state.readAtMs(slot);
                    totals[id][slot] = state.totals(id)[slot];
                }
            }
        }
    }

    /** Gives each reading the time that its own stands for. */
    public void retime(LongUnaryOperator timing) {
        for (int id = 0; id < sweepMs.length; id++) {
            for (int slot = 0; slot < PORTS; slot++) {
                if (sweepMs[id][slot] != 0) {
                    sweepMs[id][slot] = timing.applyAsLong(sweepMs[id][slot]);
                    readAtMs[id][slot] = timing.applyAsLong(readAtMs[id][slot]);
                }
            }
        }
        byVl.values().forEach(lane -> lane.retime(timing));
    }

    /** As if the history ended at a time. */
    public void forgetAfter(long timeMs) {
        for (int id = 0; id < sweepMs.length; id++) {
            for (int slot = 0; slot < PORTS; slot++) {
                if (sweepMs[id][slot] > timeMs) {
                    sweepMs[id][slot] = 0;
                    readAtMs[id][slot] = 0;
                    totals[id][slot] = 0;
                }
            }
        }
    }

    public byte[] toBytes() {
        BitWriter out = new BitWriter();
        write(out);
        out.padToByte();
        return out.toBytes();
    }

    private void write(BitWriter out) {
        int count = Counter.FIRST_SET_COUNT;
        for (int id = count; id < Counter.COUNT; id++) {
            count = Arrays.stream(sweepMs[id]).anyMatch(timeMs -> timeMs != 0) ? id + 1 : count;
        }
        out.varint(byVl.keySet().stream().mapToInt(key -> 1 << key).sum() << COUNT_BITS | count);
        long[] work = new long[PORTS];
        for (int id = 0; id < count; id++) {
            // A port's counters nearly always begin together, so times are written against the counter before.
            for (long[][] times : new long[][][] {sweepMs, readAtMs}) {
                for (int slot = 0; slot < PORTS; slot++) {
                    work[slot] = times[id][slot] - expected(times, id, slot);
                }
                PlainColumn.write(work, -1L, out);
            }
            PlainColumn.write(totals[id], -1L, out);
        }
        byVl.values().forEach(firsts -> firsts.write(out));
    }

    public static Firsts of(byte[] bytes) {
        Firsts firsts = new Firsts();
        read(new BitReader(bytes), firsts);
        return firsts;
    }

    private static void read(BitReader in, Firsts firsts) {
        int head = in.smallVarint();
        int count = Math.min(Counter.COUNT, head & ((1 << COUNT_BITS) - 1));
        for (int id = 0; id < count; id++) {
            for (long[][] times : new long[][][] {firsts.sweepMs, firsts.readAtMs}) {
                PlainColumn.read(times[id], -1L, in);
                for (int slot = 0; slot < PORTS; slot++) {
                    times[id][slot] += expected(times, id, slot);
                }
            }
            PlainColumn.read(firsts.totals[id], -1L, in);
        }
        if (firsts.vl == Wanted.WHOLE_PORT) {
            VirtualLanes.in(head >>> COUNT_BITS).forEach(vl -> read(in, firsts.ofVl(vl)));
        }
    }

    private static long expected(long[][] times, int id, int slot) {
        if (id > 0) {
            return times[id - 1][slot];
        }
        return slot > 0 ? times[0][slot - 1] : 0;
    }
}
