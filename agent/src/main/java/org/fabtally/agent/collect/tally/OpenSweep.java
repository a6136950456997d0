package org.fabtally.agent.collect.tally;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.collections.Int2ObjectHashMap;
import org.fabtally.agent.collect.sweep.ClearOrder;
import org.fabtally.model.Counter;
import org.fabtally.model.SweepBlock;

/** A sweep's readings until it is committed. Any of them can still be taken back, and nothing else has changed yet. */
final class OpenSweep {
    /** Times are whole milliseconds, and a node samples its counters some while after we ask. */
    private static final double TIMING_SLACK_MS = 2;

    private static final double RATE_SLACK = 1.01;
    private static final long ERRORS = Counter.bitsOf(Counter.Unit.ERRORS);
    private static final long LINK_TRAINING = Counter.LINK_DOWNED.bit() | Counter.LINK_ERROR_RECOVERY.bit();

    final BitSet doubted = new BitSet();
    final BitSet restarted = new BitSet();
    final BitSet relinked = new BitSet();
    final Int2ObjectHashMap<Baselines> newBaselines = new Int2ObjectHashMap<>();
    final List<ClearOrder> clearOrders = new ArrayList<>();

    private final ReadingTally reading = new ReadingTally();
    private final PortMemory memory;
    private final float[] bytesPerMs;
    private final SweepBlock[] lastBlocks;
    private final SweepBlock.Builder[] builders;
    private final boolean afterGap;
    private final boolean clearing;
    private Baselines latestMade = Baselines.NONE;

    /**
     * @param bytesPerMs by port id, the most that its link carries
     * @param afterGap whether every port has missed a reading
     */
    OpenSweep(List<SweepBlock> last, PortMemory memory, float[] bytesPerMs, boolean afterGap, boolean clearing) {
        this.memory = memory;
        this.bytesPerMs = bytesPerMs;
        this.afterGap = afterGap;
        this.clearing = clearing;
        int blockCount = -Math.floorDiv(-bytesPerMs.length, SweepBlock.PORTS);
        lastBlocks = new SweepBlock[blockCount];
        builders = new SweepBlock.Builder[blockCount];
        for (int i = 0; i < blockCount; i++) {
            lastBlocks[i] = i < last.size() ? last.get(i) : SweepBlock.EMPTY;
            builders[i] = lastBlocks[i].next();
        }
    }

    void add(int portId, long atMs, long extended, long narrow, DirectBuffer buffer, int extendedAt, int narrowAt) {
        int slot = portId % SweepBlock.PORTS;
        SweepBlock last = lastBlocks[portId / SweepBlock.PORTS];
        SweepBlock.Builder next = builders[portId / SweepBlock.PORTS];
        Baselines before = memory.of(portId);
        long lastAtMs = last.readAtMs(slot);
        reading.begin(before, last, next, slot, bytesPerMs[portId] * (atMs - lastAtMs + TIMING_SLACK_MS) * RATE_SLACK);
        reading.addExtended(extended, buffer, extendedAt);
        reading.addNarrow(narrow, buffer, narrowAt);
        boolean gap = lastAtMs != 0 && (afterGap || !last.wasRead(slot) || reading.rebaselined != 0);
        long supported = extended | narrow;
        next.read(slot, atMs, supported, reading.quality(gap));

        long known = before.known | supported;
        long nowExtended = (before.extended & ~supported) | extended;
        if (!before.is(known, nowExtended, reading.saturated, reading.carried)) {
            if (!latestMade.is(known, nowExtended, reading.saturated, reading.carried)) {
                latestMade = new Baselines(known, nowExtended, reading.saturated, reading.carried, null);
            }
            newBaselines.put(portId, latestMade);
        }
        if (clearing && reading.nearlyFull != 0) {
            clearOrders.add(new ClearOrder(portId, reading.nearlyFull, narrow, buffer, narrowAt));
            doubted.set(portId);
        }
        noteDoubts(portId, narrow, reading.baselined & before.known);
    }

    private void noteDoubts(int portId, long narrow, long changedSource) {
        // Wide traffic totals are as good as a signature, but only for the reply that carries them.
        if ((reading.risen & ERRORS & narrow) != 0) {
            doubted.set(portId);
        }
        // A fall after our own clear, like a first reading, could as well be a stranger's value.
        if ((reading.reset | reading.cleared | reading.tooFast | reading.baselined) != 0) {
            doubted.set(portId);
        }
        if (reading.reset != 0) {
            restarted.set(portId);
        }
        if ((reading.reset | reading.tooFast | changedSource | (reading.risen & LINK_TRAINING)) != 0) {
            relinked.set(portId);
        }
    }

    void takeBack(BitSet ports) {
        ports.stream().forEach(portId -> {
            builders[portId / SweepBlock.PORTS].forget(portId % SweepBlock.PORTS);
            newBaselines.remove(portId);
        });
        clearOrders.removeIf(order -> ports.get(order.portId()));
    }

    List<SweepBlock> build() {
        return Arrays.stream(builders).map(SweepBlock.Builder::build).toList();
    }
}
