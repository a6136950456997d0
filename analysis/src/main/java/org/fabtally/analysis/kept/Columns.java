package org.fabtally.analysis.kept;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.fabtally.model.Counter;

/** A time and a value of each counter for every port, as a frozen image holds its totals and its increases. */
final class Columns {
    interface Has {
        boolean has(int portId, Counter counter);
    }

    interface Value {
        long of(int portId, Counter counter);
    }

    private final long[] timesMs;
    private final long[] present;
    private final long[][] values = new long[Counter.COUNT][];

    Columns(int ports, IntToLongFunction timeMs, Has has, Value value) {
        timesMs = new long[ports];
        present = new long[ports];
        Arrays.setAll(timesMs, timeMs);
        for (Counter counter : Counter.ALL) {
            long[] column = new long[ports];
            for (int id = 0; id < ports; id++) {
                if (has.has(id, counter)) {
                    present[id] |= counter.bit();
                    column[id] = value.of(id, counter);
                }
            }
            values[counter.id()] = column;
        }
    }

    /** Counters are listed by id, so a copy stays readable when the table of counters grows. */
    Columns(DataInputStream in, int ports) throws IOException {
        timesMs = Packing.readLongs(in, ports);
        present = Packing.readLongs(in, ports);
        int stored = in.readInt();
        for (int id = 0; id < Math.max(stored, values.length); id++) {
            long[] column = id < stored ? Packing.readLongs(in, ports) : new long[ports];
            if (id < values.length) {
                values[id] = column;
            }
        }
    }

    void write(DataOutputStream out) throws IOException {
        Packing.writeLongs(out, timesMs);
        Packing.writeLongs(out, present);
        out.writeInt(values.length);
        for (long[] column : values) {
            Packing.writeLongs(out, column);
        }
    }

    long timeMs(int portId) {
        return portId < timesMs.length ? timesMs[portId] : 0;
    }

    boolean has(int portId, Counter counter) {
        return portId < present.length && (present[portId] & counter.bit()) != 0;
    }

    long value(int portId, Counter counter) {
        return has(portId, counter) ? values[counter.id()][portId] : 0;
    }
}
