package org.fabtally.analysis.kept;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;
import org.fabtally.model.VirtualLanes;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Shelf;
import org.fabtally.model.history.Totals;

/**
 * Where users have cleared counters. A mark keeps the total that it was set at, so what was counted since stays exact
 * after the readings of that time have expired. Hardware and history are never touched.
 */
public final class ClearMarks {
    private static final String KEY = "clear/marks";
    private static final Object CHANGING = new Object();

    /** By port: each counter's total at its mark, and then each counter's time of it, which is zero with no mark. */
    private final Map<PortKey, long[]> marks;

    private ClearMarks(Map<PortKey, long[]> marks) {
        this.marks = marks;
    }

    /** Stands for a lane where the marks of the whole ports are meant. */
    public static final int WHOLE_PORT = -1;

    public static ClearMarks readFrom(Shelf shelf) {
        return readFrom(shelf, WHOLE_PORT);
    }

    public static ClearMarks readFrom(Shelf shelf, int vl) {
        return new ClearMarks(shelf.get(keyOf(vl))
                .map(record -> Packing.unpack(record, "the marks of cleared counters", ClearMarks::read))
                .orElseGet(HashMap::new));
    }

    /** Moves the marks of whole ports, and of all their lanes. */
    public static int clear(Shelf shelf, History history, long sweepMs, BitSet ports, long counters) {
        VirtualLanes.in(history.vls()).forEach(vl -> clear(shelf, history, sweepMs, ports, counters, vl));
        return clear(shelf, history, sweepMs, ports, counters, WHOLE_PORT);
    }

    /** Moves the marks of one lane, or of whole ports, to a stored sweep. Returns on how many ports: one never read has nothing to clear. */
    public static int clear(Shelf shelf, History history, long sweepMs, BitSet ports, long counters, int vl) {
        synchronized (CHANGING) {
            Map<PortKey, long[]> marks = readFrom(shelf, vl).marks;
            Totals totals = (vl == WHOLE_PORT ? history : history.ofVl(vl))
                    .totalsAt(sweepMs, ports, counters & ~Counter.GAUGE_BITS);
            Topology topology = history.topology();
            List<Counter> chosen = Counter.in(counters);
            BitSet cleared = new BitSet();
            for (int id = ports.nextSetBit(0); id >= 0; id = ports.nextSetBit(id + 1)) {
                for (Counter counter : chosen) {
                    if (totals.has(id, counter)) {
                        long[] mark =
                                marks.computeIfAbsent(topology.port(id).key(), key -> new long[2 * Counter.COUNT]);
                        mark[counter.id()] = totals.total(id, counter);
                        mark[Counter.COUNT + counter.id()] = totals.timeMs();
                        cleared.set(id);
                    }
                }
            }
            store(shelf, marks, vl);
            return cleared.cardinality();
        }
    }

    /** Takes marks away, and returns from how many ports. */
    public static int undo(Shelf shelf, Topology topology, BitSet ports, long counters, int vl) {
        synchronized (CHANGING) {
            ClearMarks all = readFrom(shelf, vl);
            List<Counter> chosen = Counter.in(counters);
            int undone = 0;
            for (int id = ports.nextSetBit(0); id >= 0; id = ports.nextSetBit(id + 1)) {
                PortKey port = topology.port(id).key();
                long[] mark = all.marks.get(port);
                if (mark != null && all.clearedMs(port, counters, Long.MAX_VALUE) != 0) {
                    chosen.forEach(counter -> mark[Counter.COUNT + counter.id()] = 0);
                    undone++;
                }
            }
            all.marks.values().removeIf(mark -> marked(mark) == 0);
            store(shelf, all.marks, vl);
            return undone;
        }
    }

    /** The latest mark on some counters of a port, among those set by a time; zero with none. */
    public long clearedMs(PortKey port, long counters, long atMs) {
        long[] mark = marks.get(port);
        long latestMs = 0;
        for (long left = mark == null ? 0 : counters; mark != null && left != 0; left &= left - 1) {
            long markMs = mark[Counter.COUNT + Long.numberOfTrailingZeros(left)];
            latestMs = markMs <= atMs ? Math.max(latestMs, markMs) : latestMs;
        }
        return latestMs;
    }

    /** A total at some time, less the mark if that had been set by then. Unsigned. */
    public long since(PortKey port, Counter counter, long total, long atMs) {
        long[] mark = marks.get(port);
        if (mark == null || clearedMs(port, counter.bit(), atMs) == 0) {
            return total;
        }
        return Long.compareUnsigned(total, mark[counter.id()]) < 0 ? 0 : total - mark[counter.id()];
    }

    private static long marked(long[] mark) {
        long counters = 0;
        for (Counter counter : Counter.ALL) {
            counters |= mark[Counter.COUNT + counter.id()] != 0 ? counter.bit() : 0;
        }
        return counters;
    }

    private static void store(Shelf shelf, Map<PortKey, long[]> marks, int vl) {
        shelf.put(keyOf(vl), Packing.pack(out -> write(out, marks)));
    }

    private static String keyOf(int vl) {
        return vl == WHOLE_PORT ? KEY : KEY + "/vl" + vl;
    }

    private static void write(DataOutputStream out, Map<PortKey, long[]> marks) throws IOException {
        out.writeInt(marks.size());
        for (Map.Entry<PortKey, long[]> entry : marks.entrySet()) {
            WiringFormat.write(out, entry.getKey());
            out.writeInt(Counter.COUNT);
            Packing.writeLongs(out, entry.getValue());
        }
    }

    private static Map<PortKey, long[]> read(DataInputStream in) throws IOException {
        Map<PortKey, long[]> marks = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            PortKey port = WiringFormat.readKey(in);
            int stored = in.readInt();
            long[] values = Packing.readLongs(in, 2 * stored);
            long[] mark = new long[2 * Counter.COUNT];
            System.arraycopy(values, 0, mark, 0, Math.min(stored, Counter.COUNT));
            System.arraycopy(values, stored, mark, Counter.COUNT, Math.min(stored, Counter.COUNT));
            marks.put(port, mark);
        }
        return marks;
    }
}
