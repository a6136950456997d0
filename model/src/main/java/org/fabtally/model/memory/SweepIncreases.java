package org.fabtally.model.memory;

import java.util.List;
import org.fabtally.model.Counter;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;

/**
 * Increases up to the last of some sweeps.
 *
 * @param before how many of the sweeps lie at or before the range's start
 */
record SweepIncreases(List<Sweep> sweeps, int before, TimeRange asked, long counters) implements Increases {
    @Override
    public TimeRange range() {
        return sweeps.isEmpty()
                ? asked
                : new TimeRange(
                        sweeps.get(Math.max(0, before - 1)).info().timeMs(),
                        last().info().timeMs());
    }

    @Override
    public long resolutionMs() {
        return 0;
    }

    @Override
    public boolean has(int portId, Counter counter) {
        Sweep start = startOf(portId, counter.bit() & counters & ~Counter.GAUGE_BITS);
        return start != null
                && start.readAtMs(portId) != last().readAtMs(portId)
                && (last().supported(portId) & counter.bit()) != 0;
    }

    @Override
    public long increase(int portId, Counter counter) {
        Sweep start = startOf(portId, counter.bit());
        return start == null ? 0 : last().total(portId, counter) - start.total(portId, counter);
    }

    @Override
    public long elapsedMs(int portId) {
        Sweep start = startOf(portId, Counter.ALL_BITS);
        return start == null ? 0 : last().readAtMs(portId) - start.readAtMs(portId);
    }

    private @Nullable Sweep startOf(int portId, long anyOfCounters) {
        if (sweeps.isEmpty() || last().readAtMs(portId) == 0) {
            return null;
        }
        for (int i = Math.max(0, before - 1); i < sweeps.size(); i++) {
            if ((sweeps.get(i).supported(portId) & anyOfCounters) != 0) {
                return sweeps.get(i);
            }
        }
        return null;
    }

    private Sweep last() {
        return sweeps.get(sweeps.size() - 1);
    }
}
