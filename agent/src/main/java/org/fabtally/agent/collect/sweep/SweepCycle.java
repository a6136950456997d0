package org.fabtally.agent.collect.sweep;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.fabtally.agent.collect.clear.ClearOrder;
import org.fabtally.agent.collect.clear.ClearOutcome;
import org.fabtally.agent.collect.clear.Clearer;
import org.fabtally.agent.collect.detail.DetailDesk;
import org.fabtally.agent.collect.detail.Prober;
import org.fabtally.agent.collect.dialect.Dialect;
import org.fabtally.agent.collect.discovery.Discovery;
import org.fabtally.agent.collect.discovery.FabricMap;
import org.fabtally.agent.collect.plan.Fabric;
import org.fabtally.agent.collect.plan.Redirections;
import org.fabtally.agent.collect.plan.SweepPlan;
import org.fabtally.agent.collect.plan.Target;
import org.fabtally.agent.collect.read.ReadingSink;
import org.fabtally.agent.collect.read.Sweeper;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.agent.collect.request.Dispatcher;
import org.fabtally.agent.collect.request.EventSink;
import org.fabtally.agent.collect.settings.ReadPolicy;
import org.fabtally.agent.collect.tally.Doubts;
import org.fabtally.model.Event;
import org.fabtally.model.SweepInfo.Latency;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.transport.LocalPort;
import org.jspecify.annotations.Nullable;

/**
 * Takes one sweep after another through its phases: read, hear the tally's doubts, confirm, hand over, and clear. It
 * lives as long as one channel. Loop thread only.
 */
public final class SweepCycle {
    private static final long RING_RETRY_NANOS = TimeUnit.MICROSECONDS.toNanos(500);
    private static final long SILENT_PAUSE_NANOS_MAX = TimeUnit.MINUTES.toNanos(1);
    private static final int SILENT_PAUSE_SWEEPS_MAX = 8;

    /** Where a sweep goes. */
    public interface Listener extends ReadingSink {
        /** Every reading is in. The answer is {@link #onDoubts}. */
        void onReadsEnded();

        void onSweepEnded(Result result);
    }

    /**
     * @param rejected ports whose readings must not be stored
     */
    public record Result(BitSet rejected, int portsRead, int portsFailed, long madsSent, Latency latency) {}

    private enum Phase {
        BETWEEN,
        READING,
        AWAITING_DOUBTS,
        CONFIRMING
    }

    private final Fabric fabric;
    private final FabricMap map;
    private final Listener listener;
    private final Dialect dialect;
    private final Sweeper sweeper;
    private final Clearer clearer;
    private final Prober prober;
    private Phase phase = Phase.BETWEEN;
    private @Nullable Confirmation confirmation;
    private LocalPort lastLocalPort;

    private boolean doubtsAll;
    private boolean checkedAll;
    private long sweep;
    private long madsBefore;

    public SweepCycle(
            Dispatcher dispatcher,
            Discovery discovery,
            FabricMap map,
            Topology topology,
            Redirections redirections,
            Supplier<ReadPolicy> policy,
            long intervalNanos,
            EventSink events,
            DetailDesk details,
            Listener listener) {
        SweepPlan plan = new SweepPlan(topology, redirections, policy.get().readsAdapters());
        this.fabric = new Fabric(dispatcher, discovery, plan, redirections, policy, events);
        this.map = map;
        this.listener = listener;
        int pauseSweepsMax =
                (int) Math.max(1, Math.min(SILENT_PAUSE_SWEEPS_MAX, SILENT_PAUSE_NANOS_MAX / intervalNanos));
        dialect = Dialect.of(fabric, map);
        sweeper = new Sweeper(fabric, dialect::newReads, listener, pauseSweepsMax);
        clearer = new Clearer(fabric, dialect);
        prober = new Prober(fabric, dialect.hasDetails(), map, clearer, details, intervalNanos);
        lastLocalPort = dispatcher.localPort();
    }

    public Prober prober() {
        return prober;
    }

    public boolean isBetweenSweeps() {
        return phase == Phase.BETWEEN;
    }

    /** Only between sweeps. */
    public void follow(TopologyChange change, Topology after) {
        fabric.plan().follow(change, after);
    }

    /** Stops clearing, and returns whether a sweep may begin: no reading may cross a Set. */
    public boolean windUpClears() {
        return clearer.windUp();
    }

    public boolean isClearing() {
        return !clearer.advanceToIdle();
    }

    public Map<Integer, ClearOutcome> takeClearOutcomes() {
        return clearer.takeOutcomes();
    }

    public void clear(List<ClearOrder> orders) {
        if (phase == Phase.BETWEEN && !map.lidsMoved()) {
            clearer.begin(sweep, orders);
        }
    }

    public void begin(long intervalNanos) {
        prober.stop();
        fabric.plan().refresh(dialect.portsPerRead(), this::onSharedLid);
        phase = Phase.READING;
        madsBefore = fabric.dispatcher().counts().get(Count.PERFORMANCE_MADS);
        sweeper.begin(++sweep, fabric.dispatcher().nowNanos() + intervalNanos);
    }

    public void onDoubts(Doubts doubts) {
        doubts.restarted().stream().mapToObj(fabric.plan()::targetOf).forEach(target -> {
            if (target != null) {
                target.sources = null;
            }
        });
        Topology topology = fabric.plan().topology();
        // Either the link has changed, or a stranger answered. Discovery looks into the first, the confirmation the
        // second.
        doubts.discontinuous().stream()
                .forEach(portId ->
                        fabric.discovery().recheck(topology.port(portId).key()));
        confirmation = new Confirmation(fabric, sweeper.read(), doubts.discontinuous());
        confirmation.check(doubts.doubted());
        checkedAll = false;
        phase = Phase.CONFIRMING;
    }

    /** Returns the nanoseconds until it needs another turn, if nothing arrives before. */
    public long advance() {
        if (phase == Phase.READING) {
            if (!sweeper.advance()) {
                fabric.dispatcher().counts().increment(Count.RING_STALLS);
                return RING_RETRY_NANOS;
            }
            if (sweeper.isDone()) {
                watchSubnetManager();
                phase = Phase.AWAITING_DOUBTS;
                listener.onReadsEnded();
            }
        } else if (phase == Phase.CONFIRMING && confirmation != null) {
            return confirm(confirmation);
        } else if (phase == Phase.BETWEEN) {
            if (map.lidsMoved()) {
                clearer.windUp();
            }
            clearer.advanceToIdle();
        }
        return Long.MAX_VALUE;
    }

    private long confirm(Confirmation checks) {
        if (!checks.advanceToIdle()) {
            return Long.MAX_VALUE;
        }
        if (!checkedAll && (doubtsAll || map.lidsMoved())) {
            doubtsAll = false;
            checkedAll = true;
            map.forgetLidMoves();
            checks.checkAll();
            return 0;
        }
        long waitNanos = checkedAll ? 0 : sweeper.nanosToAwaitDiscovery();
        if (waitNanos > 0) {
            return waitNanos;
        }
        BitSet rejected = checks.rejected();
        int portsRead = sweeper.read().cardinality() - rejected.cardinality();
        long madsSent = fabric.dispatcher().counts().get(Count.PERFORMANCE_MADS) - madsBefore;
        fabric.dispatcher().counts().add(Count.READINGS_DISCARDED, rejected.cardinality());
        phase = Phase.BETWEEN;
        confirmation = null;
        dialect.onSweepEnded(rejected);
        listener.onSweepEnded(new Result(
                rejected, portsRead, fabric.plan().wantedCount() - portsRead, madsSent, sweeper.takeLatency()));
        fabric.discovery().allowShare();
        return 0;
    }

    private void watchSubnetManager() {
        LocalPort now = fabric.dispatcher().refreshLocalPort();
        if (now.smLid() != lastLocalPort.smLid()) {
            String text = now.smLid() == 0
                    ? "The local port no longer knows of a subnet manager."
                    : "The subnet manager is now at LID %d.".formatted(now.smLid());
            fabric.events().report(Event.Kind.SM_CHANGED, text);
        }
        if (now.smLid() != lastLocalPort.smLid() || now.lid() != lastLocalPort.lid()) {
            doubtsAll = true;
            fabric.discovery().recheckAll();
        }
        lastLocalPort = now;
    }

    private void onSharedLid(Target target) {
        fabric.discovery().recheck(target.holder);
        String text = "%s and another node both appear to hold LID %d. Neither is read until that is settled."
                .formatted(fabric.nameOf(target), target.lid);
        fabric.events().report(Event.Kind.DUPLICATE_LID, target.holder, text);
    }
}
