package org.fabtally.agent.collect.read;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiFunction;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.plan.Fabric;
import org.fabtally.agent.collect.plan.SweepPlan;
import org.fabtally.agent.collect.plan.Target;
import org.fabtally.agent.collect.request.Limits;
import org.fabtally.model.Event;
import org.fabtally.model.SweepInfo.Latency;
import org.fabtally.transport.mad.CounterSources;
import org.fabtally.transport.mad.Mad;

/**
 * Reads every planned port once. Ports are taken in the order of their ids, which reads a cable's two ends close
 * together, but a node gets a second request only when no other node could use the place: a switch answers one at a
 * time, and a silent node must hold no more than one. Loop thread only.
 */
public final class Sweeper {
    private static final int LOOK_AHEAD_PORTS = 64;

    private final Fabric fabric;
    private final SweepPlan plan;
    private final Limits limits;
    private final ReadingSink sink;
    private final Silences silences;
    private final Latencies latencies = new Latencies();
    private final ArrayDeque<Read> idleReads;
    private final int readsMax;
    private final ArrayDeque<Target> ready = new ArrayDeque<>();
    private final ArrayDeque<Target> widening = new ArrayDeque<>();
    private final BitSet read = new BitSet();
    private final BitSet refusingExtended = new BitSet();
    private final BitSet reportedRefusal = new BitSet();
    private long sweep;
    private long endByNanos;
    private int cursor;
    private boolean suspectsMove;
    private long suspectedNanos;

    /** Kept only so that the compiler does not drop the loads. */
    @SuppressWarnings("UnusedVariable")
    private int lookedAt;

    public Sweeper(
            Fabric fabric,
            BiFunction<Sweeper, ReadingSink, List<Read>> newReads,
            ReadingSink sink,
            int pauseSweepsMax) {
        this.fabric = fabric;
        this.plan = fabric.plan();
        this.limits = fabric.dispatcher().limits();
        this.sink = sink;
        this.silences = new Silences(fabric, pauseSweepsMax);
        idleReads = new ArrayDeque<>(newReads.apply(this, sink));
        readsMax = idleReads.size();
    }

    public void begin(long newSweep, long newEndByNanos) {
        endByNanos = newEndByNanos;
        sweep = newSweep;
        cursor = 0;
        suspectsMove = false;
        read.clear();
        fabric.redirections().beginSweep();
        silences.pickProbes(sweep, target -> {
            target.release();
            enqueue(target);
        });
        // Port 0 counts much the same on every switch. Were it read last, nothing would give away a LID that had just
        // moved.
        for (Target target : plan.targetsWithPort0()) {
            if (!target.sharesLid && target.silentSweeps == 0) {
                target.join(sweep);
                target.release();
                enqueue(target);
            }
        }
    }

    /** Fills the window. Returns false if it had to stop because the tally is behind. */
    public boolean advance() {
        if (!sink.hasRoom()) {
            return false;
        }
        while (!idleReads.isEmpty()) {
            if (!ready.isEmpty()) {
                Target target = ready.remove();
                target.inReadyQueue = false;
                startIf(target.inFlight == 0, target);
            } else if (cursor < plan.portCount()) {
                release(cursor++);
            } else if (!widening.isEmpty()) {
                Target target = widening.remove();
                target.inWideningQueue = false;
                startIf(mayWiden(target), target);
            } else {
                break;
            }
        }
        return true;
    }

    public boolean isDone() {
        return idleReads.size() == readsMax && cursor == plan.portCount() && ready.isEmpty();
    }

    /** The ids of the ports read so far. */
    public BitSet read() {
        return read;
    }

    public Latency takeLatency() {
        return latencies.take();
    }

    /**
     * How much longer discovery should get to find out why a node fell silent. If its LID has moved, others may have
     * too, and this sweep's readings are in doubt.
     */
    public long nanosToAwaitDiscovery() {
        long waitedNanos = fabric.dispatcher().nowNanos() - suspectedNanos;
        return suspectsMove && !fabric.discovery().isIdle() ? Math.max(0, limits.timeoutNanos() - waitedNanos) : 0;
    }

    /** In one short loop the processor waits for many targets at once. On a large fabric none is in its cache. */
    private void lookAhead(int firstPortId) {
        int sum = 0;
        for (int portId = firstPortId; portId < firstPortId + LOOK_AHEAD_PORTS; portId++) {
            Target target = plan.targetOf(portId);
            sum += target == null ? 0 : target.portIds.length + target.inFlight;
        }
        lookedAt = sum;
    }

    private void release(int portId) {
        if (portId % LOOK_AHEAD_PORTS == 0) {
            lookAhead(portId);
        }
        Target target = plan.targetOf(portId);
        if (target != null && !target.sharesLid) {
            target.join(sweep);
            target.release();
            if (target.inFlight == 0) {
                startIf(true, target);
            } else {
                enqueue(target);
            }
        }
    }

    private void startIf(boolean allowed, Target target) {
        if (allowed && target.hasWork()) {
            target.inFlight++;
            idleReads.remove().start(target, target.take());
            enqueue(target);
        }
    }

    private boolean mayWiden(Target target) {
        return target.answered && target.timeoutsInARow == 0 && target.inFlight < limits.nodeWindow();
    }

    private void enqueue(Target target) {
        if (!target.hasWork()) {
            return;
        }
        if (target.inFlight == 0 && !target.inReadyQueue) {
            target.inReadyQueue = true;
            ready.add(target);
        } else if (!target.inWideningQueue && mayWiden(target)) {
            target.inWideningQueue = true;
            widening.add(target);
        }
    }

    public boolean refusesExtended(int portId) {
        return refusingExtended.get(portId);
    }

    public void noteRefusesExtended(int portId) {
        refusingExtended.set(portId);
    }

    public void onCapabilities(Target target) {
        for (int portId : target.portIds) {
            refusingExtended.clear(portId);
        }
    }

    public void onHeard(Read call) {
        long nowNanos = fabric.dispatcher().nowNanos();
        long latencyNanos = nowNanos - call.askedNanos();
        latencies.add(latencyNanos);
        Target target = call.target();
        target.timeoutsInARow = 0;
        target.slowRepliesInARow = latencyNanos > limits.timeoutNanos() / 4 ? target.slowRepliesInARow + 1 : 0;
        // A slow node must not cost all the others their next turn. One pause of ours makes only a window's worth slow.
        if (target.slowRepliesInARow > limits.nodeWindow() && nowNanos + 3 * latencyNanos - endByNanos > 0) {
            target.cutShort();
        }
    }

    public void onRead(
            Read call,
            CounterSources sources,
            long askedNanos,
            DirectBuffer extended,
            int extendedAt,
            DirectBuffer narrow,
            int narrowAt) {
        read.set(call.portId());
        sink.onReading(call.portId(), sources, askedNanos, extended, extendedAt, narrow, narrowAt);
        plan.onAnswered(call.portId());
        onAnswered(call);
    }

    /** For a read that hands its ports to the sink by itself. */
    public void noteRead(int portId) {
        read.set(portId);
    }

    public void noteRefusal(Target target, int portId, int status) {
        if (status != Mad.STATUS_REDIRECT && !reportedRefusal.get(portId)) {
            reportedRefusal.set(portId);
            String text =
                    "%s answers with status 0x%04x instead of counters.".formatted(fabric.labelOf(portId), status);
            fabric.events()
                    .report(
                            Event.Kind.COUNTERS_UNSUPPORTED,
                            plan.topology().port(portId).key(),
                            text);
            // Another node at that LID would refuse a port that it does not have.
            suspectMove(target);
        }
    }

    public void onAnswered(Read call) {
        call.target().answered = true;
        silences.onAnswering(call.target());
        finish(call);
    }

    public void onTimeout(Read call) {
        Target target = call.target();
        // Requests that were in flight together count as one try.
        if (target.timeoutsInARow == 0 || call.askedNanos() - target.lastTimeoutNanos >= 0) {
            target.timeoutsInARow++;
            target.lastTimeoutNanos = fabric.dispatcher().nowNanos();
            if (target.silentSweeps == 0 && target.timeoutsInARow == Math.max(1, limits.retries())) {
                suspectMove(target);
            }
        }
        if (call.tries() < limits.retries()) {
            target.retryLater(call.portId(), call.tries() + 1);
        }
        boolean wasProbe = target.silentSweeps > 0;
        if (!target.givenUp && (wasProbe || target.timeoutsInARow > limits.retries())) {
            target.givenUp = true;
            if (!target.answered) {
                silences.onSilent(target, sweep);
            }
        }
        finish(call);
    }

    private void suspectMove(Target target) {
        suspectsMove = true;
        suspectedNanos = fabric.dispatcher().nowNanos();
        fabric.discovery().recheck(target.holder);
    }

    private void finish(Read call) {
        call.target().inFlight--;
        idleReads.add(call);
        enqueue(call.target());
    }
}
