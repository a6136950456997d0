package org.fabtally.agent.collect.tally;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import org.fabtally.agent.collect.clear.ClearOutcome;
import org.fabtally.agent.collect.plan.Redirection;
import org.fabtally.model.Counter;
import org.fabtally.model.ErrorRecord;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.VirtualLanes;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a port so that collecting can carry on after a restart. docs/formats.md gives the bytes.
 *
 * @param told the error records that have been events and are not re-armed, each with the hash code of its cause
 */
record PortNote(Baselines baselines, @Nullable Redirection redirection, Map<ErrorRecord, Integer> told) {
    private static final int VERSION = 1;
    private static final int VERSION_WITH_RECORDS = 2;
    private static final int VARINT_BYTES_MAX = 10;
    private static final int FIELDS_MAX = 2 * Counter.COUNT + 13 + ErrorRecord.values().length;

    byte[] encode() {
        ByteBuffer out = ByteBuffer.allocate((1 + baselines.byVl.length) * FIELDS_MAX * VARINT_BYTES_MAX);
        put(out, told.isEmpty() ? VERSION : VERSION_WITH_RECORDS);
        put(out, baselines);
        ClearOutcome clear = baselines.unsettledClear;
        put(out, clear == null ? 0 : clear.counters());
        if (clear != null) {
            put(out, clear.surelyCleared());
            Counter.in(clear.counters()).forEach(counter -> put(out, clear.rawBefore(counter)));
        }
        put(out, redirection == null ? 0 : redirection.lid());
        if (redirection != null) {
            put(out, redirection.qp(), redirection.sl(), redirection.pkey());
        }
        if (!told.isEmpty()) {
            put(out, told.keySet().stream().mapToInt(ErrorRecord::bit).sum());
            new TreeMap<>(told).values().forEach(hash -> put(out, Integer.toUnsignedLong(hash)));
        }
        for (int vl = 0; vl < baselines.byVl.length; vl++) {
            if (baselines.ofVl(vl).known != 0) {
                put(out, vl);
                put(out, baselines.ofVl(vl));
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    static PortNote decode(byte[] note) {
        ByteBuffer in = ByteBuffer.wrap(note);
        long version = get(in);
        if (version != VERSION && version != VERSION_WITH_RECORDS) {
            throw version == 0 ? damaged() : newer();
        }
        Baselines baselines = getBaselines(in);
        long clearing = getSet(in, Counter.ALL_BITS);
        if (clearing != 0) {
            baselines = baselines.with(new ClearOutcome(clearing, get(in), getValues(in, clearing, clearing)));
        }
        int lid = getUpTo(in, 0xFFFF);
        Redirection redirection =
                lid == 0 ? null : new Redirection(lid, getUpTo(in, 0xFFFFFF), getUpTo(in, 0xF), getUpTo(in, 0xFFFF));
        Map<ErrorRecord, Integer> told = version == VERSION ? Map.of() : getTold(in);
        while (in.hasRemaining()) {
            Baselines[] byVl = baselines.copyOfVls();
            byVl[getUpTo(in, VirtualLanes.LIMIT - 1)] = getBaselines(in);
            baselines = baselines.with(byVl);
        }
        return new PortNote(baselines, redirection, told);
    }

    private static Map<ErrorRecord, Integer> getTold(ByteBuffer in) {
        Map<ErrorRecord, Integer> told = new EnumMap<>(ErrorRecord.class);
        long records = getSet(in, (1L << ErrorRecord.values().length) - 1);
        for (ErrorRecord record : ErrorRecord.values()) {
            if ((records & record.bit()) != 0) {
                told.put(record, (int) get(in));
            }
        }
        return told;
    }

    private static void put(ByteBuffer out, Baselines baselines) {
        long carrying = 0;
        for (int id = 0; id < baselines.carried.length; id++) {
            carrying |= baselines.carried[id] != 0 ? 1L << id : 0;
        }
        put(out, baselines.known, baselines.extended, baselines.saturated, carrying);
        Counter.in(carrying).forEach(counter -> put(out, baselines.carried[counter.id()]));
    }

    private static Baselines getBaselines(ByteBuffer in) {
        long known = get(in);
        long extended = get(in);
        long saturated = get(in);
        long carrying = getSet(in, Counter.ALL_BITS);
        long[] carried = carrying == 0 ? Baselines.NOTHING_CARRIED : getValues(in, carrying, known);
        return new Baselines(known, extended, saturated, carried, null);
    }

    private static long[] getValues(ByteBuffer in, long counters, long roomFor) {
        // The sets need not lie within one fabric's counters.
        int needed = Long.SIZE - Long.numberOfLeadingZeros((counters | roomFor) & Counter.ALL_BITS);
        long[] values = new long[Math.max(needed, Baselines.lengthFor(roomFor))];
        Counter.in(counters).forEach(counter -> values[counter.id()] = get(in));
        return values;
    }

    private static void put(ByteBuffer out, long... values) {
        for (long value : values) {
            for (; (value & ~0x7FL) != 0; value >>>= 7) {
                out.put((byte) (value | 0x80));
            }
            out.put((byte) value);
        }
    }

    private static long get(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE && in.hasRemaining(); shift += 7) {
            byte next = in.get();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw damaged();
    }

    private static int getUpTo(ByteBuffer in, int most) {
        long value = get(in);
        if (value < 0 || value > most) {
            throw damaged();
        }
        return (int) value;
    }

    /** A value follows for each member, so one that is unknown would shift every later field. */
    private static long getSet(ByteBuffer in, long possible) {
        long set = get(in);
        if ((set & ~possible) != 0) {
            throw newer();
        }
        return set;
    }

    private static FabtallyException newer() {
        return new FabtallyException(
                "This data directory was written by a newer fabtally. Run that version or a later one.");
    }

    private static FabtallyException damaged() {
        return new FabtallyException(
                "What is stored of a port's counters is damaged. Run 'fabtally verify', and restore a backup.");
    }
}
