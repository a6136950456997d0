package org.fabtally.model.memory;

import java.util.List;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.Totals;

/** The totals after the last of some sweeps. */
record SweepTotals(List<Sweep> sweeps, long askedMs, long counters) implements Totals {
    @Override
    public long timeMs() {
        return sweeps.isEmpty() ? askedMs : last().info().timeMs();
    }

    @Override
    public long resolutionMs() {
        return 0;
    }

    @Override
    public boolean unstored() {
        return false;
    }

    @Override
    public long readAtMs(int portId) {
        return sweeps.isEmpty() ? 0 : last().readAtMs(portId);
    }

    @Override
    public boolean has(int portId, Counter counter) {
        return readAtMs(portId) != 0 && (last().supported(portId) & counters & counter.bit()) != 0;
    }

    @Override
    public long total(int portId, Counter counter) {
        return sweeps.isEmpty() ? 0 : last().total(portId, counter);
    }

    @Override
    public Quality quality(int portId) {
        for (int i = sweeps.size() - 1; i >= 0 && sweeps.get(i).readAtMs(portId) != 0; i--) {
            if (sweeps.get(i).wasRead(portId)) {
                return sweeps.get(i).quality(portId);
            }
        }
        return Quality.CLEAN;
    }

    private Sweep last() {
        return sweeps.get(sweeps.size() - 1);
    }
}
