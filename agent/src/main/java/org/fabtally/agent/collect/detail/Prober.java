package org.fabtally.agent.collect.detail;

import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.fabtally.agent.collect.clear.Clearer;
import org.fabtally.agent.collect.discovery.FabricMap;
import org.fabtally.agent.collect.plan.Fabric;
import org.fabtally.agent.collect.plan.Jobs;
import org.fabtally.agent.collect.plan.Target;
import org.fabtally.model.Counter;
import org.fabtally.transport.mad.CounterSources;
import org.fabtally.transport.mad.PerfMgt.Attribute;

/**
 * Reads ticks and detail attributes in the time between two sweeps, a bounded round each time. It stops asking early
 * enough for a last request to time out before the next sweep, which never waits for it. Loop thread only.
 */
public final class Prober {
    static final int DETAIL_PORTS_PER_ROUND = 32;
    static final int TICKS_PER_ROUND = 512;

    private static final int AT_ONCE_MAX = 8;
    private static final int PORTS_SEARCHED_PER_ROUND = 16_384;

    /** Only the round after the last sweep needs this bound. */
    private static final long ROUND_NANOS_MAX = TimeUnit.SECONDS.toNanos(2);

    /** ibsim hands any other optional attribute to the port's subnet manager, and OpenSM dies of it. */
    private static final Set<Attribute> KNOWN_TO_IBSIM = EnumSet.of(
            Attribute.PORT_RCV_ERROR_DETAILS,
            Attribute.PORT_XMIT_DISCARD_DETAILS,
            Attribute.PORT_VL_XMIT_WAIT_COUNTERS);

    final Fabric fabric;
    final DetailDesk desk;
    private final FabricMap map;
    private final Clearer clearer;
    private final boolean hasDetails;
    private final long marginNanos;
    private final Turns erring = new Turns();
    private final Turns waiting = new Turns();
    private Jobs jobs = new Jobs(0);
    private int running;
    private int tickCursor;
    private long roundTimeMs;
    private long endNanos;

    public Prober(
            Fabric fabric, boolean hasDetails, FabricMap map, Clearer clearer, DetailDesk desk, long intervalNanos) {
        this.fabric = fabric;
        this.map = map;
        this.hasDetails = hasDetails;
        this.clearer = clearer;
        this.desk = desk;
        marginNanos = Math.min(fabric.dispatcher().limits().timeoutNanos() * 9 / 8, intervalNanos / 4);
    }

    /**
     * @param isNewest false if another sweep has begun since theirs; they then wait for the next round
     */
    public void begin(Suspects suspects, boolean isNewest) {
        erring.ports.or(suspects.erring());
        waiting.ports.clear();
        waiting.ports.or(suspects.waiting());
        if (!hasDetails || !isNewest || running > 0) {
            return;
        }
        roundTimeMs = suspects.sweepTimeMs();
        endNanos = fabric.dispatcher().nowNanos() + ROUND_NANOS_MAX;
        jobs = new Jobs(
                Math.max(1, Math.min(AT_ONCE_MAX, fabric.dispatcher().limits().window() / 4)));
        Set<Target> planned = new HashSet<>();
        waiting.ports.andNot(erring.ports);
        int erringPorts = erring.plan(DETAIL_PORTS_PER_ROUND - Math.min(8, waiting.ports.cardinality()), planned);
        waiting.plan(DETAIL_PORTS_PER_ROUND - erringPorts, planned);
        suspects.lackingTicks().forEach(portId -> planTick(portId, planned));
        int ports = fabric.plan().portCount();
        for (int i = 0; i < Math.min(ports, PORTS_SEARCHED_PER_ROUND) && planned.size() < TICKS_PER_ROUND; i++) {
            tickCursor = (tickCursor + 1) % ports;
            planTick(tickCursor, planned);
        }
    }

    /** Call on every turn between sweeps. */
    public void advance(long untilNextSweepNanos) {
        if (jobs.isIdle()) {
            return;
        }
        long nowNanos = fabric.dispatcher().nowNanos();
        endNanos = nowNanos + Math.min(endNanos - nowNanos, untilNextSweepNanos - marginNanos);
        if (endNanos - nowNanos <= 0 || map.lidsMoved()) {
            stop();
        } else if (clearer.advanceToIdle()) {
            jobs.advance();
        }
    }

    public boolean isIdle() {
        return jobs.isIdle() && running == 0;
    }

    /** Asks nothing more until the next round. */
    public void stop() {
        jobs = new Jobs(0);
        roundTimeMs = 0;
    }

    /** Whether a probe of the round after that sweep may go on. */
    boolean mayAsk(Target target, long sweepTimeMs) {
        return sweepTimeMs == roundTimeMs && fabric.dispatcher().nowNanos() - endNanos < 0 && isSound(target);
    }

    boolean mayAsk(Target target, Attribute attribute) {

        return target.offers.mayAsk(attribute, fabric.dispatcher().nowNanos())
                && !(isOnIbsim() && !KNOWN_TO_IBSIM.contains(attribute) && mayRunSubnetManager(target));
    }

    static boolean countsWait(Target target) {
        CounterSources sources = target.sources;
        return sources != null && ((sources.extended() | sources.narrow()) & Counter.TRANSMIT_WAIT.bit()) != 0;
    }

    /** Its own socket and its preload library both name the device so. */
    private boolean isOnIbsim() {
        return fabric.dispatcher().localPort().device().startsWith("ibsim");
    }

    private boolean mayRunSubnetManager(Target target) {
        return target.lid == fabric.dispatcher().localPort().smLid() || map.mayRunSubnetManager(target.holder);
    }

    private static boolean isSound(Target target) {
        return target.answered && target.silentSweeps == 0 && !target.inDoubt && !target.sharesLid && !target.retired;
    }

    private void planTick(int portId, Set<Target> planned) {
        Target target = fabric.plan().targetOf(portId);
        if (target != null
                && planned.size() < TICKS_PER_ROUND
                && mayAsk(target, Attribute.PORT_SAMPLES_CONTROL)
                && countsWait(target)
                && fabric.plan().numberOf(portId) != 0
                && planned.add(target)) {
            jobs.add(target, done -> start(target, portId, false, done));
        }
    }

    private void start(Target target, int portId, boolean withDetails, Runnable done) {
        running++;
        Runnable ended = () -> {
            running--;
            done.run();
        };
        new Probe(this, target, portId, withDetails, roundTimeMs, ended).askNext();
    }

    /** Suspects of one kind, taken in turn so that none is starved. */
    private final class Turns {
        final BitSet ports = new BitSet();
        private int cursor;

        /** Returns how many were planned. A port stays a suspect until its probe starts. */
        int plan(int most, Set<Target> planned) {
            int count = 0;
            for (int left = ports.cardinality(); left > 0 && count < most; left--) {
                int next = ports.nextSetBit(cursor);
                int portId = next >= 0 ? next : ports.nextSetBit(0);
                cursor = portId + 1;
                Target target = fabric.plan().targetOf(portId);
                if (target == null || fabric.plan().numberOf(portId) == 0) {
                    ports.clear(portId);
                    continue;
                }
                count++;
                planned.add(target);
                jobs.add(target, done -> {
                    ports.set(portId, !isSound(target));
                    start(target, portId, true, done);
                });
            }
            return count;
        }
    }
}
