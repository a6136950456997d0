package org.fabtally.agent.collect.dialect;

import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.IntArrayList;
import org.fabtally.agent.collect.read.Decoded;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;

/**
 * Each port's error counters as last read, so that they need not be read while their summary stays the same. Only
 * ports that have errors take room. Loop thread only.
 */
final class KnownErrors {
    /**
     * A link that comes up zeroes some errors and adds one to link_downed, which can leave the sum as it was. So errors
     * are read again after so many sweeps, whatever the summary says.
     */
    static final int TRUSTED_SWEEPS = 60;

    private final Int2ObjectHashMap<Entry> byPort = new Int2ObjectHashMap<>();

    /** Where a reading has its errors: those of the port, and then each virtual lane's. */
    private final int[] places;

    private final int portPlaces;
    private long sweep;

    private static final class Entry {
        final long[] values;
        long summary;
        long linkQuality;
        long trustedBeforeSweep;

        Entry(int size) {
            values = new long[size];
        }
    }

    KnownErrors(FabricKind kind, int vls) {
        IntArrayList all = new IntArrayList();
        Counter.in(kind.errorBits()).forEach(counter -> all.addInt(counter.id()));
        portPlaces = all.size();
        for (int nth = 1; nth <= Integer.bitCount(vls); nth++) {
            for (Counter counter : Counter.in(kind.errorBits() & kind.vlCounterBits())) {
                all.addInt(nth * Counter.COUNT + counter.id());
            }
        }
        places = all.toIntArray();
    }

    void onSweepEnded() {
        sweep++;
    }

    /** After a clear, or when they may have been another node's. */
    void distrust(int portId) {
        Entry entry = byPort.get(portId);
        if (entry != null) {
            entry.trustedBeforeSweep = 0;
        }
    }

    /** Puts the errors into a reading of the other counters. Returns false if they have to be read. */
    boolean fill(Decoded reading, long summary) {
        if (summary == 0) {
            byPort.remove(reading.portId);
            for (int place : places) {
                reading.values[place] = 0;
            }
            return true;
        }
        Entry entry = byPort.get(reading.portId);
        if (entry == null
                || entry.summary != summary
                || entry.linkQuality != reading.values[Counter.LINK_QUALITY.id()]
                || sweep >= entry.trustedBeforeSweep) {
            return false;
        }
        for (int i = 0; i < places.length; i++) {
            reading.values[places[i]] = entry.values[i];
        }
        return true;
    }

    /** Keeps errors that were just read, and returns the counters that have changed to something other than zero. */
    long take(Decoded reading, long summary) {
        if (summary == 0) {
            byPort.remove(reading.portId);
            return 0;
        }
        Entry entry = byPort.get(reading.portId);
        if (entry == null) {
            entry = new Entry(places.length);
            byPort.put(reading.portId, entry);
        }
        long changed = 0;
        for (int i = 0; i < places.length; i++) {
            long value = reading.values[places[i]];
            changed |= i < portPlaces && value != 0 && value != entry.values[i] ? 1L << places[i] : 0;
            entry.values[i] = value;
        }
        entry.summary = summary;
        entry.linkQuality = reading.values[Counter.LINK_QUALITY.id()];
        entry.trustedBeforeSweep = sweep + TRUSTED_SWEEPS;
        return changed;
    }

    /** What the summary of these errors would be. */
    long sumOf(Decoded reading) {
        long sum = 0;
        for (int i = 0; i < portPlaces; i++) {
            sum += reading.values[places[i]];
        }
        return sum;
    }
}
