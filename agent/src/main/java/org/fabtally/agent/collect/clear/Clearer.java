package org.fabtally.agent.collect.clear;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.fabtally.agent.collect.plan.Fabric;
import org.fabtally.agent.collect.plan.Jobs;
import org.fabtally.agent.collect.plan.Target;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.transport.mad.Mad;

/**
 * Clears narrow counters and re-arms records of errors, between two sweeps. Whatever is not done by the next sweep is
 * dropped, since that sweep will ask again. Loop thread only.
 */
public final class Clearer {
    /** A node that refuses a Set is not asked again for so long. */
    private static final int REFUSAL_PAUSE_SWEEPS = 60;

    /** How one kind of fabric is asked to clear. */
    public interface Means {
        Clear.Registers registersOf(Target target, int portId, Clear clear);

        /** Lets the port record its next errors, if what it holds now has been stored. */
        void rearm(Target target, int portId, Turn turn);
    }

    private final Fabric fabric;
    private final Means means;
    private Jobs jobs = new Jobs(0);
    private Map<Integer, ClearOutcome> outcomes = new HashMap<>();
    private int setsInFlight;
    private long sweep;

    public Clearer(Fabric fabric, Means means) {
        this.means = means;
        this.fabric = fabric;
    }

    /** The readings behind the orders must be confirmed and on disk, and no sweep may have begun since. */
    public void begin(long afterSweep, List<ClearOrder> orders) {
        sweep = afterSweep;
        Jobs these = new Jobs(fabric.dispatcher().limits().window());
        jobs = these;
        for (ClearOrder order : orders) {
            int portId = order.portId();
            Target target = fabric.plan().targetOf(portId);
            if (target != null && order.counters() != 0) {
                add(these, target, portId, turn -> {
                    Clear clear = new Clear(order, turn);
                    clear.start(means.registersOf(target, portId, clear));
                });
            }
            if (target != null && order.rearms()) {
                add(these, target, portId, turn -> means.rearm(target, portId, turn));
            }
        }
    }

    public boolean advanceToIdle() {
        jobs.advance();
        return jobs.isIdle() && setsInFlight == 0;
    }

    /** Sends no more Sets. Returns whether those already sent have all ended. */
    public boolean windUp() {
        if (!jobs.isIdle()) {
            jobs = new Jobs(0);
        }
        return setsInFlight == 0;
    }

    /** By port id. A Set still in flight is there as one that may have worked. */
    public Map<Integer, ClearOutcome> takeOutcomes() {
        Map<Integer, ClearOutcome> taken = outcomes;
        outcomes = new HashMap<>();
        return taken;
    }

    private void add(Jobs batch, Target target, int portId, Consumer<Turn> job) {
        batch.add(target, done -> {
            Turn turn = new Turn(batch, target, portId, done);
            if (turn.isAllowed()) {
                job.accept(turn);
            } else {
                turn.end();
            }
        });
    }

    /** The right to send one Set about one port. It must be ended once. */
    public final class Turn {
        private final Jobs batch;
        private final Target target;
        private final int portId;
        private final Runnable done;
        private boolean setSent;

        private Turn(Jobs batch, Target target, int portId, Runnable done) {
            this.batch = batch;
            this.target = target;
            this.portId = portId;
            this.done = done;
        }

        /** Ask again just before the Set. */
        public boolean isAllowed() {
            return batch == jobs && !target.inDoubt && target.noClearsBeforeSweep <= sweep;
        }

        public boolean hasSentSet() {
            return setSent;
        }

        public void onSendingSet() {
            setSent = true;
            setsInFlight++;
            fabric.dispatcher().counts().increment(Count.CLEARS);
        }

        void setOutcome(ClearOutcome outcome) {
            outcomes.put(portId, outcome);
        }

        void dropOutcome() {
            outcomes.remove(portId);
        }

        public void endRefused(int status) {
            if (setSent && (status & (Mad.STATUS_BUSY | Mad.STATUS_REDIRECT)) == 0) {
                target.noClearsBeforeSweep = sweep + REFUSAL_PAUSE_SWEEPS;
            }
            end();
        }

        public void end() {
            setsInFlight -= setSent ? 1 : 0;
            done.run();
        }
    }
}
