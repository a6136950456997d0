package org.fabtally.agent.collect.tally;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.clear.ClearOrder;
import org.fabtally.agent.collect.clear.ClearOutcome;
import org.fabtally.agent.collect.plan.Redirection;
import org.fabtally.agent.collect.read.Decoded;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.agent.collect.request.Counts;
import org.fabtally.model.ErrorRecord;
import org.fabtally.model.Event;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.Recorder.Resumption;
import org.fabtally.model.history.Recording;
import org.fabtally.transport.mad.Wire;
import org.jspecify.annotations.Nullable;

/** Turns readings into sweeps of exact totals, and gathers what is stored with them. Tally thread only. */
public final class Tally {
    private static final LinkRate FASTEST_LINK = new LinkRate(12, Speed.XDR);
    /** Takes recordings to the disk. */
    public interface Journal {
        boolean hasRoom();

        /**
         * @param startNanos when the sweep began, if there is one
         * @param clearOrders to be carried out once the recording is safe on disk
         */
        void submit(Recording recording, long startNanos, List<ClearOrder> clearOrders);
    }

    private final Journal journal;
    private final PortMemory memory;
    private final PendingEvents events;
    private final Counts counts;
    private final boolean clearing;
    private final int clearPercent;
    private final List<TopologyChange> changes = new ArrayList<>();
    private Topology topology;
    private List<SweepBlock> lastBlocks;
    private float[] bytesPerMs = {};
    private boolean afterGap = true;
    private @Nullable OpenSweep open;

    public Tally(Resumption resumption, boolean clearing, int clearPercent, Journal journal, Counts counts) {
        this.clearPercent = clearPercent;
        this.journal = journal;
        this.counts = counts;
        this.clearing = clearing;
        topology = resumption.topology();
        memory = new PortMemory(topology.portCount(), resumption.portNotes());
        events = new PendingEvents(counts);
        Sweep last = resumption.lastSweep();
        lastBlocks = last == null ? List.of() : last.blocks();
        bytesPerMs = new float[topology.portCount()];
        for (int id = 0; id < topology.portCount(); id++) {
            noteRate(id, topology.port(id));
        }
    }

    /** Ask before the tally's thread starts. */
    public Map<Integer, Redirection> storedRedirections() {
        return memory.redirections();
    }

    /** Only between sweeps. */
    public void follow(TopologyChange change, Topology after) {
        changes.add(change);
        topology = after;
        memory.grow(after.portCount());
        bytesPerMs = Arrays.copyOf(bytesPerMs, after.portCount());
        change.ports().forEach(port -> noteRate(after.idOf(port.key()), port));
    }

    public void addEvents(List<Event> happened) {
        for (Event event : happened) {
            ErrorRecord.of(event).ifPresentOrElse(record -> addRecord(record, event), () -> events.add(event));
        }
    }

    /** Unless it is re-armed, a record outlasts the agent. Told again, its old cause would pass for that of new errors. */
    private void addRecord(ErrorRecord record, Event event) {
        int portId = topology.idOf(new PortKey(event.guid(), event.port()));
        String cause = ErrorRecord.causeIn(event);
        if (!memory.hasTold(portId, record, cause)) {
            events.add(memory.of(portId).known == 0 ? ErrorRecord.ofUnknownAge(event) : event);
            if (!clearing) {
                memory.noteTold(portId, record, cause);
            }
        }
    }

    public void addRedirections(Map<Integer, Optional<Redirection>> changed) {
        changed.forEach(memory::redirect);
    }

    /** Only between sweeps. */
    public void addClears(Map<Integer, ClearOutcome> outcomes) {
        outcomes.forEach(
                (portId, outcome) -> memory.set(portId, memory.of(portId).with(outcome)));
    }

    /**
     * @param followsGap whether turns were missed or stored time has leapt
     */
    public void begin(boolean followsGap) {
        afterGap |= followsGap;
        Wire wire = Wire.of(topology.fabric());
        open = new OpenSweep(
                lastBlocks, memory, bytesPerMs, afterGap, clearing, wire, new Ceilings(wire, clearPercent));
    }

    /** The two masks are the counters to take from each attribute. */
    public void onReading(
            int portId, long atMs, long extended, long narrow, DirectBuffer buffer, int extendedAt, int narrowAt) {
        openSweep().add(portId, atMs, extended, narrow, buffer, extendedAt, narrowAt);
    }

    public void onDecoded(Decoded reading, long atMs) {
        openSweep().add(reading, atMs);
    }

    public Doubts doubts() {
        OpenSweep sweep = openSweep();
        return new Doubts(sweep.doubted, sweep.restarted, sweep.discontinuous);
    }

    /** Returns false if the journal is too far behind, and the sweep was abandoned. */
    public boolean commit(SweepInfo info, BitSet rejected, long startNanos) {
        if (!journal.hasRoom()) {
            abandon();
            return false;
        }
        OpenSweep closing = openSweep();
        closing.takeBack(rejected);
        Sweep sweep = new Sweep(info, closing.build());
        SweepEvents news = new SweepEvents(topology, lastBlocks, sweep, events);
        closing.newBaselines.keySet().stream().sorted().forEach(portId -> {
            news.reportFlags(portId, memory.of(portId).saturated);
            memory.set(portId, closing.newBaselines.getOrDefault((int) portId, Baselines.NONE));
        });
        closing.gaugesChanged.stream().forEach(news::reportGauges);
        closing.recordsKept.forEach(memory::keepTold);
        lastBlocks = sweep.blocks();
        afterGap = false;
        open = null;
        submit(sweep, startNanos, closing.clearOrders);
        return true;
    }

    /** As if the sweep had never been: what it saw is still in the hardware for the next one. */
    public void abandon() {
        counts.increment(Count.SWEEPS_DROPPED);
        afterGap = true;
        open = null;
    }

    /** Stores what has gathered since the last sweep, rather than waiting for the next. */
    public void flush(boolean evenIfBehind) {
        if ((evenIfBehind || journal.hasRoom()) && (!changes.isEmpty() || !events.isEmpty() || memory.hasUnstored())) {
            submit(null, 0, List.of());
        }
    }

    private void submit(@Nullable Sweep sweep, long startNanos, List<ClearOrder> orders) {
        Recording recording = new Recording(List.copyOf(changes), sweep, events.take(), memory.takeNotes(orders));
        changes.clear();
        journal.submit(recording, startNanos, orders);
    }

    private OpenSweep openSweep() {
        if (open == null) {
            throw new IllegalStateException("no sweep is open");
        }
        return open;
    }

    private void noteRate(int id, Port port) {
        // Port 0 has no cable, so the rate that it reports bounds nothing.
        LinkRate rate = port.rate().isKnown() && port.key().number() != 0
                ? Wire.of(topology.fabric()).rateBound(port)
                : FASTEST_LINK;
        bytesPerMs[id] = (float) (rate.bytesPerSecond() / 1000);
    }
}
