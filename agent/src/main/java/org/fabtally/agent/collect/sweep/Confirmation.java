package org.fabtally.agent.collect.sweep;

import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.plan.Fabric;
import org.fabtally.agent.collect.plan.Jobs;
import org.fabtally.agent.collect.plan.PerfCall;
import org.fabtally.agent.collect.plan.Redirection;
import org.fabtally.agent.collect.plan.Target;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.transport.mad.CounterSources;
import org.fabtally.transport.mad.PerfMgt.Attribute;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure who gave the readings that are in doubt, before their sweep is stored. A reply carries no GUID, so a
 * reading that cannot be confirmed is thrown away; the counts stay in the hardware for the next one.
 */
final class Confirmation {
    private final Fabric fabric;
    private final BitSet read;
    private final BitSet strangePorts;
    private final BitSet rejected = new BitSet();
    private final BitSet redirectionsChecked = new BitSet();
    private final Set<Target> asked = new HashSet<>();
    private final Jobs jobs;
    private int awaited;

    /** For one sweep, given the ports that it read and those of them whose readings could be a stranger's. */
    Confirmation(Fabric fabric, BitSet read, BitSet strangePorts) {
        this.fabric = fabric;
        this.read = read;
        this.strangePorts = strangePorts;
        this.jobs = new Jobs(fabric.dispatcher().limits().window());
    }

    /** Call only while idle. Targets that were in doubt already are checked too. */
    void check(BitSet doubtedPorts) {
        doubtedPorts.stream().forEach(portId -> {
            Target target = fabric.plan().targetOf(portId);
            if (target != null) {
                target.inDoubt |= !asked.contains(target);
                checkRedirection(target, portId);
            }
        });
        fabric.plan().forEachTarget(target -> {
            if (target.inDoubt && wasRead(target) && asked.add(target)) {
                confirm(target);
            }
        });
    }

    /**
     * After LIDs have moved, no target is above doubt, whether this sweep read it or not. And a LID can have moved
     * away and back, so a target whose readings look like a stranger's waits for a sweep in which none moved.
     */
    void checkAll() {
        strangePorts.stream().mapToObj(fabric.plan()::targetOf).distinct().forEach(target -> {
            if (target != null) {
                reject(target);
            }
        });
        fabric.plan().forEachTarget(target -> target.inDoubt |= !asked.contains(target));
        check(read);
    }

    boolean advanceToIdle() {
        jobs.advance();
        return awaited == 0 && jobs.isIdle();
    }

    BitSet rejected() {
        rejected.and(read);
        return rejected;
    }

    private boolean wasRead(Target target) {
        for (int portId : target.portIds) {
            if (read.get(portId)) {
                return true;
            }
        }
        return false;
    }

    private void confirm(Target target) {
        awaited++;
        fabric.discovery().confirm(target.holder, target.lid, holds -> {
            awaited--;
            if (holds) {
                target.inDoubt = false;
                fabric.dispatcher().counts().increment(Count.LIDS_CONFIRMED);
            } else {
                reject(target);
            }
        });
    }

    private void reject(Target target) {
        // Its capabilities and redirections may have come from a stranger too.
        target.sources = null;
        for (int portId : target.portIds) {
            rejected.set(portId);
            fabric.redirections().forget(portId);
        }
    }

    private void checkRedirection(Target target, int portId) {
        if (fabric.redirections().isFromMemory(portId) && !redirectionsChecked.get(portId)) {
            redirectionsChecked.set(portId);
            Redirection used = fabric.redirections().of(portId);
            jobs.add(target, done -> new RedirectionCheck(target, portId, used, done).start());
        }
    }

    /** Asks the port's own node again, to see whether it still points where the reading came from. */
    private final class RedirectionCheck extends PerfCall {
        private final @Nullable Redirection used;
        private final Runnable done;
        private int retriesLeft;

        RedirectionCheck(Target target, int portId, @Nullable Redirection used, Runnable done) {
            super(Confirmation.this.fabric, target);
            this.used = used;
            this.done = done;
            retriesLeft = fabric.dispatcher().limits().retries();
            aim(target, portId);
        }

        void start() {
            CounterSources sources = target.sources;
            fabric.redirections().forget(portId);
            get(sources != null && sources.narrow() == 0 ? Attribute.PORT_COUNTERS_EXTENDED : Attribute.PORT_COUNTERS);
        }

        @Override
        public void onData(Attribute answered, DirectBuffer buffer, int at) {
            end(used != null && used.equals(fabric.redirections().of(portId)));
        }

        @Override
        public void onRefused(Attribute refused, int status) {
            end(false);
        }

        @Override
        public void onSilence() {
            if (retriesLeft-- > 0) {
                start();
            } else {
                end(false);
            }
        }

        private void end(boolean same) {
            if (!same) {
                rejected.set(portId);
            }
            done.run();
        }
    }
}
