package org.fabtally.agent.collect.tally;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.DirectBuffer;
import org.agrona.collections.Int2ObjectHashMap;
import org.fabtally.agent.collect.clear.ClearOrder;
import org.fabtally.agent.collect.read.Decoded;
import org.fabtally.model.Counter;
import org.fabtally.model.SweepBlock;
import org.fabtally.transport.mad.Wire;

/** A sweep's readings until it is committed. Any of them can still be taken back, and nothing else has changed yet. */
final class OpenSweep {
    /** Times are whole milliseconds, and a node samples its counters some while after we ask. */
    private static final double TIMING_SLACK_MS = 2;

    private static final double RATE_SLACK = 1.01;
    private static final long ERRORS = Counter.bitsOf(Counter.Unit.ERRORS);
    private static final long LINK_TRAINING = Counter.LINK_DOWNED.bit() | Counter.LINK_ERROR_RECOVERY.bit();

    final BitSet doubted = new BitSet();
    final BitSet restarted = new BitSet();
    final BitSet discontinuous = new BitSet();
    final Int2ObjectHashMap<Baselines> newBaselines = new Int2ObjectHashMap<>();
    final List<ClearOrder> clearOrders = new ArrayList<>();

    final BitSet gaugesChanged = new BitSet();

    /** For the ports that have told of error records, those that they hold and will not have re-armed. */
    final Map<Integer, Integer> recordsKept = new HashMap<>();

    private final ReadingTally reading;
    private final Wire wire;
    private final long narrowCounters;
    private final Baselines[] latestMadeByVl = Baselines.NONE.copyOfVls();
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
    OpenSweep(
            List<SweepBlock> last,
            PortMemory memory,
            float[] bytesPerMs,
            boolean afterGap,
            boolean clearing,
            Wire wire,
            Ceilings ceilings) {
        this.wire = wire;
        reading = new ReadingTally(ceilings, wire.kind());
        narrowCounters = ceilings.narrow;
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
        reading.begin(before, last, next, slot, bytesPossible(portId, atMs - lastAtMs));
        reading.addExtended(extended, buffer, extendedAt);
        reading.addNarrow(narrow, buffer, narrowAt);
        long supported = extended | narrow;
        finish(last, next, slot, atMs, supported);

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
        noteDoubts(portId, narrow, reading.baselined & before.known, LINK_TRAINING);
    }

    void add(Decoded decoded, long atMs) {
        int portId = decoded.portId;
        int slot = portId % SweepBlock.PORTS;
        SweepBlock last = lastBlocks[portId / SweepBlock.PORTS];
        SweepBlock.Builder next = builders[portId / SweepBlock.PORTS];
        Baselines before = memory.of(portId);
        Baselines[] byVl = decoded.vls == 0 ? before.byVl : addVls(decoded, atMs, before, last, next);
        long columns = wire.kind().columnBits();
        long counters = wire.kind().counterBits();
        reading.begin(before, last, next, slot, bytesPossible(portId, atMs - last.readAtMs(slot)));
        reading.addDecoded(counters, decoded.values, 0);
        addGauges(columns & ~counters, decoded, last, next);
        long zeroed = hasComeUp(decoded, last) ? wire.kind().zeroedAtLinkUp() : 0;
        // Those that did not fall may have lost counts as well.
        reading.reset |= zeroed;
        finish(last, next, slot, atMs, columns);
        if (zeroed != 0 && reading.reset == zeroed) {
            // The node has not restarted, and need only confirm who it is.
            reading.reset = 0;
            doubted.set(portId);
        }
        if (memory.hasTold(portId)) {
            recordsKept.put(portId, clearing ? 0 : decoded.records);
        }
        if (byVl != before.byVl || !before.is(columns, columns & ~narrowCounters, reading.saturated, reading.carried)) {
            if (!latestMade.is(columns, columns & ~narrowCounters, reading.saturated, reading.carried)
                    || !Arrays.equals(latestMade.byVl, byVl)) {
                latestMade = new Baselines(columns, columns & ~narrowCounters, reading.saturated, reading.carried, null)
                        .with(byVl);
            }
            newBaselines.put(portId, latestMade);
        }
        if (clearing && (reading.nearlyFull != 0 || decoded.records != 0)) {
            clearOrders.add(new ClearOrder(decoded, reading.nearlyFull, counters));
            doubted.set(portId);
        }
        // A healthy link of this kind recovers from errors all the time, so only a link that went down has retrained.
        noteDoubts(portId, decoded.errorsUnproven ? counters : 0, 0, Counter.LINK_DOWNED.bit());
    }

    /** A port that went down may have been read once more, with its link_downed already up. */
    private boolean hasComeUp(Decoded decoded, SweepBlock last) {
        int slot = decoded.portId % SweepBlock.PORTS;
        int quality = Counter.LINK_QUALITY.id();
        boolean wasDown = (last.supported(slot) >>> quality & 1) != 0 && last.total(quality, slot) == 0;
        boolean hasDropped = (reading.risen & ~reading.reset & Counter.LINK_DOWNED.bit()) != 0;
        return hasDropped || (wasDown && (decoded.values[quality] != 0 || reading.reset != 0));
    }

    /** Returns the port's baselines by lane: the same array as before unless one has changed. */
    private Baselines[] addVls(Decoded decoded, long atMs, Baselines port, SweepBlock last, SweepBlock.Builder next) {
        int slot = decoded.portId % SweepBlock.PORTS;
        long counters = wire.kind().vlCounterBits();
        Baselines[] byVl = port.byVl;
        int first = Counter.COUNT;
        for (int rest = decoded.vls; rest != 0; rest &= rest - 1, first += Counter.COUNT) {
            int vl = Integer.numberOfTrailingZeros(rest);
            Baselines before = port.ofVl(vl);
            reading.begin(
                    before,
                    last.ofVl(vl),
                    next.ofVl(vl),
                    slot,
                    bytesPossible(decoded.portId, atMs - last.ofVl(vl).readAtMs(slot)));
            reading.addDecoded(counters, decoded.values, first);
            finish(last.ofVl(vl), next.ofVl(vl), slot, atMs, counters);
            if (!before.is(counters, counters, reading.saturated, reading.carried)) {
                if (!latestMadeByVl[vl].is(counters, counters, reading.saturated, reading.carried)) {
                    latestMadeByVl[vl] = new Baselines(counters, counters, reading.saturated, reading.carried, null);
                }
                byVl = byVl == port.byVl ? port.copyOfVls() : byVl;
                byVl[vl] = latestMadeByVl[vl];
            }
            noteDoubts(decoded.portId, decoded.errorsUnproven ? counters : 0, 0, 0);
        }
        return byVl;
    }

    private void addGauges(long gauges, Decoded decoded, SweepBlock last, SweepBlock.Builder next) {
        int slot = decoded.portId % SweepBlock.PORTS;
        for (long left = gauges; left != 0; left &= left - 1) {
            int id = Long.numberOfTrailingZeros(left);
            if (decoded.values[id] != last.total(id, slot)) {
                next.setTotal(id, slot, decoded.values[id]);
                if ((last.supported(slot) >>> id & 1) != 0) {
                    gaugesChanged.set(decoded.portId);
                    doubted.set(decoded.portId);
                    discontinuous.set(decoded.portId);
                }
            }
        }
    }

    private void finish(SweepBlock last, SweepBlock.Builder next, int slot, long atMs, long supported) {
        boolean gap = last.readAtMs(slot) != 0 && (afterGap || !last.wasRead(slot) || reading.rebaselined != 0);
        next.read(slot, atMs, supported, reading.quality(gap));
    }

    private double bytesPossible(int portId, long elapsedMs) {
        return bytesPerMs[portId] * (elapsedMs + TIMING_SLACK_MS) * RATE_SLACK;
    }

    private void noteDoubts(int portId, long narrow, long changedSource, long training) {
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
        if ((reading.reset | reading.tooFast | changedSource | (reading.risen & training)) != 0) {
            discontinuous.set(portId);
        }
    }

    void takeBack(BitSet ports) {
        ports.stream().forEach(portId -> {
            builders[portId / SweepBlock.PORTS].forget(portId % SweepBlock.PORTS);
            newBaselines.remove(portId);
            recordsKept.remove(portId);
        });
        gaugesChanged.andNot(ports);
        clearOrders.removeIf(order -> ports.get(order.portId()));
    }

    List<SweepBlock> build() {
        return Arrays.stream(builders).map(SweepBlock.Builder::build).toList();
    }
}
