package org.fabtally.agent.collect.sweep;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.model.Counter;
import org.fabtally.transport.mad.Mad;
import org.fabtally.transport.mad.PerfMgt;
import org.fabtally.transport.mad.PerfMgt.Attribute;

/**
 * Clears narrow counters between two sweeps: reads the port once more, so that next to nothing is lost, and sends one
 * Set. Whatever is not done by the next sweep is dropped, since that sweep will ask again. Loop thread only.
 */
final class Clearer {
    /** A node that refuses a Set is not asked again for so long. */
    private static final int REFUSAL_PAUSE_SWEEPS = 60;

    private final Fabric fabric;
    private Jobs jobs = new Jobs(0);
    private Map<Integer, ClearOutcome> outcomes = new HashMap<>();
    private int setsInFlight;
    private long sweep;

    Clearer(Fabric fabric) {
        this.fabric = fabric;
    }

    /** The readings behind the orders must be confirmed and on disk, and no sweep may have begun since. */
    void begin(long afterSweep, List<ClearOrder> orders) {
        sweep = afterSweep;
        Jobs these = new Jobs(fabric.dispatcher().limits().window());
        jobs = these;
        for (ClearOrder order : orders) {
            Target target = fabric.plan().targetOf(order.portId());
            if (target != null) {
                these.add(target, done -> new Clear(target, order, these, done).start());
            }
        }
    }

    boolean advanceToIdle() {
        jobs.advance();
        return jobs.isIdle() && setsInFlight == 0;
    }

    /** Sends no more Sets. Returns whether those already sent have all ended. */
    boolean windUp() {
        if (!jobs.isIdle()) {
            jobs = new Jobs(0);
        }
        return setsInFlight == 0;
    }

    /** By port id. A Set still in flight is there as one that may have worked. */
    Map<Integer, ClearOutcome> takeOutcomes() {
        Map<Integer, ClearOutcome> taken = outcomes;
        outcomes = new HashMap<>();
        return taken;
    }

    private final class Clear extends PerfCall {
        private final ClearOrder order;
        private final Jobs batch;
        private final Runnable done;
        private long[] rawBefore = {};
        private boolean setSent;

        Clear(Target target, ClearOrder order, Jobs batch, Runnable done) {
            super(Clearer.this.fabric, target);
            this.order = order;
            this.batch = batch;
            this.done = done;
            aim(target, order.portId());
        }

        void start() {
            if (isAllowed()) {
                get(Attribute.PORT_COUNTERS);
            } else {
                done.run();
            }
        }

        private boolean isAllowed() {
            return batch == jobs && !target.inDoubt && target.noClearsBeforeSweep <= sweep;
        }

        @Override
        void onData(Attribute answered, DirectBuffer buffer, int at) {
            if (setSent) {
                onSetAnswered(buffer, at);
            } else if (!isAllowed() || order.hasAnyFallenIn(buffer, at)) {
                done.run();
            } else {
                rawBefore = ClearOrder.rawValues(order.counters(), buffer, at);
                outcomes.put(portId, new ClearOutcome(order.counters(), 0, rawBefore));
                setSent = true;
                setsInFlight++;
                fabric.dispatcher().counts().increment(Count.CLEARS);
                clear(order.counters());
            }
        }

        private void onSetAnswered(DirectBuffer buffer, int at) {
            long fallen = 0;
            for (Counter counter : Counter.in(order.counters())) {
                fallen |= PerfMgt.narrow(buffer, at, counter) < rawBefore[counter.id()] ? counter.bit() : 0;
            }
            // A device may answer with the values from before the clear, so the rest stay open.
            outcomes.put(portId, new ClearOutcome(order.counters(), fallen, rawBefore));
            end();
        }

        @Override
        void onRefused(Attribute asked, int status) {
            if (setSent) {
                outcomes.remove(portId);
                if ((status & (Mad.STATUS_BUSY | Mad.STATUS_REDIRECT)) == 0) {
                    target.noClearsBeforeSweep = sweep + REFUSAL_PAUSE_SWEEPS;
                }
            }
            end();
        }

        @Override
        void onSilence() {
            end();
        }

        private void end() {
            setsInFlight -= setSent ? 1 : 0;
            done.run();
        }
    }
}
