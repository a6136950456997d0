package org.fabtally.model.memory;

import java.util.BitSet;
import java.util.List;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.Readings;

/** Rows over a list of sweeps. A row covers the sweeps from {@link #first} up to, but without, {@link #end}. */
final class SweepReadings implements Readings {
    private final List<Sweep> sweeps;
    private final long stepMs;
    private final BitSet ports;
    private final long counters;
    private int first;
    private int end;
    private int portId = -1;

    SweepReadings(List<Sweep> sweeps, int start, long stepMs, BitSet ports, long counters) {
        this.sweeps = sweeps;
        this.stepMs = stepMs;
        this.ports = ports;
        this.counters = counters;
        this.first = start;
        this.end = start;
    }

    @Override
    public long resolutionMs() {
        return stepMs;
    }

    @Override
    public boolean next() {
        while (true) {
            portId = first == end ? -1 : ports.nextSetBit(portId + 1);
            if (portId < 0 && !nextStep()) {
                return false;
            }
            if (portId >= 0 && firstRead(Counter.ALL_BITS) < end) {
                return true;
            }
        }
    }

    @Override
    public long timeMs() {
        return last().info().timeMs();
    }

    @Override
    public int portId() {
        return portId;
    }

    @Override
    public long readAtMs() {
        return last().readAtMs(portId);
    }

    @Override
    public long elapsedMs() {
        return readAtMs() - sweeps.get(baseline(Counter.ALL_BITS)).readAtMs(portId);
    }

    @Override
    public boolean has(Counter counter) {
        return (last().supported(portId) & counters & counter.bit()) != 0;
    }

    @Override
    public long total(Counter counter) {
        return last().total(portId, counter);
    }

    @Override
    public boolean hasIncrease(Counter counter) {
        return has(counter)
                && !counter.isGauge()
                && sweeps.get(baseline(counter.bit())).readAtMs(portId) != readAtMs();
    }

    @Override
    public long increase(Counter counter) {
        return total(counter) - sweeps.get(baseline(counter.bit())).total(portId, counter);
    }

    @Override
    public double peakPerSecond(Counter counter) {
        double peak = 0;
        for (int i = baseline(counter.bit()) + 1; i < end; i++) {
            Sweep earlier = sweeps.get(i - 1);
            long elapsedMs = sweeps.get(i).readAtMs(portId) - earlier.readAtMs(portId);
            long rise = sweeps.get(i).total(portId, counter) - earlier.total(portId, counter);
            if (elapsedMs > 0) {
                peak = Math.max(peak, (rise < 0 ? rise + 0x1p64 : rise) * 1000 / elapsedMs);
            }
        }
        return peak;
    }

    @Override
    public Quality quality() {
        Quality union = Quality.CLEAN;
        for (int i = first; i < end; i++) {
            union = union.union(sweeps.get(i).quality(portId));
        }
        return union;
    }

    @Override
    public void close() {}

    private boolean nextStep() {
        first = end;
        while (end < sweeps.size() && (end == first || (stepMs > 0 && stepOf(end) == stepOf(first)))) {
            end++;
        }
        return end > first;
    }

    private long stepOf(int index) {
        return Math.floorDiv(sweeps.get(index).info().timeMs() - 1, stepMs);
    }

    /** The sweep before the row, or else the row's first that has one of these counters for the port. */
    private int baseline(long anyOfCounters) {
        boolean knownBefore = first > 0 && (sweeps.get(first - 1).supported(portId) & anyOfCounters) != 0;
        return knownBefore ? first - 1 : Math.min(firstRead(anyOfCounters), end - 1);
    }

    private int firstRead(long anyOfCounters) {
        int i = first;
        while (i < end && !(sweeps.get(i).wasRead(portId) && (sweeps.get(i).supported(portId) & anyOfCounters) != 0)) {
            i++;
        }
        return i;
    }

    private Sweep last() {
        return sweeps.get(end - 1);
    }
}
