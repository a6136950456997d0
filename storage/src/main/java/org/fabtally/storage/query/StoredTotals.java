package org.fabtally.storage.query;

import java.util.BitSet;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.history.Totals;
import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.codec.Row;

/** The totals at one point. */
final class StoredTotals implements Totals {
    private static final GroupState NOTHING = new GroupState();

    private final long timeMs;
    private final long resolutionMs;
    private final boolean unstored;
    private final long counters;
    private final long[] selected;
    private final GroupState[] groups;

    StoredTotals(Point point, long timeMs, boolean unstored, BitSet ports, long counters, Row row) {
        this.timeMs = timeMs;
        this.resolutionMs = point.resolutionMs;
        this.unstored = unstored;
        this.counters = counters;
        selected = ports.toLongArray();
        groups = new GroupState[selected.length];
        for (int group = 0; group < groups.length; group++) {
            groups[group] = selected[group] == 0 ? NOTHING : point.stateOf(group, row);
        }
    }

    GroupState group(int group) {
        return groups[group];
    }

    private GroupState groupOf(int portId) {
        int group = portId / GroupState.PORTS;
        return group < groups.length && (selected[group] >>> portId & 1) != 0 ? groups[group] : NOTHING;
    }

    @Override
    public long timeMs() {
        return timeMs;
    }

    @Override
    public long resolutionMs() {
        return resolutionMs;
    }

    @Override
    public boolean unstored() {
        return unstored;
    }

    @Override
    public long readAtMs(int portId) {
        return groupOf(portId).readAtMs(portId % GroupState.PORTS);
    }

    @Override
    public boolean has(int portId, Counter counter) {
        return (groupOf(portId).supported(portId % GroupState.PORTS) & counters & counter.bit()) != 0;
    }

    @Override
    public long total(int portId, Counter counter) {
        return groupOf(portId).totals(counter.id())[portId % GroupState.PORTS];
    }

    @Override
    public Quality quality(int portId) {
        return groupOf(portId).qualities()[portId % GroupState.PORTS];
    }
}
