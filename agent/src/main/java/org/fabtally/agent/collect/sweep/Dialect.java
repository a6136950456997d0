package org.fabtally.agent.collect.sweep;

import java.util.BitSet;
import java.util.List;
import org.fabtally.agent.collect.discovery.FabricMap;
import org.fabtally.agent.collect.plan.Target;

/**
 * How one kind of fabric's counters are asked for. With {@link Wire} it is the only place where collecting depends on
 * the kind: pacing, retries, confirming and the rules of clearing are the same for all. Loop thread only.
 */
interface Dialect {
    static Dialect of(Fabric fabric, FabricMap map) {
        return switch (fabric.dispatcher().wire().kind()) {
            case INFINIBAND -> new InfiniBandDialect(fabric);
            case OMNI_PATH -> new OmniPathDialect(fabric, map);
        };
    }

    /** How many ports of a switch one {@link Read} takes on. */
    int portsPerRead();

    /** As many as may be under way at once. */
    List<Read> newReads(Sweeper sweeper, ReadingSink sink);

    Clear.Registers registersOf(Target target, int portId, Clear clear);

    /** Lets the port record its next errors, if what it holds now has been stored. */
    void rearm(Target target, int portId, Clearer.Turn turn);

    /** Whether there are ticks and detail attributes for the {@link Prober} to read. */
    boolean hasDetails();

    /** Called before the sweep's events are handed on. */
    void onSweepEnded(BitSet rejected);
}
