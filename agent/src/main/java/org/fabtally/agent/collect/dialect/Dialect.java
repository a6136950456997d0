package org.fabtally.agent.collect.dialect;

import java.util.BitSet;
import java.util.List;
import org.fabtally.agent.collect.clear.Clearer;
import org.fabtally.agent.collect.discovery.FabricMap;
import org.fabtally.agent.collect.plan.Fabric;
import org.fabtally.agent.collect.read.Read;
import org.fabtally.agent.collect.read.ReadingSink;
import org.fabtally.agent.collect.read.Sweeper;

/**
 * How one kind of fabric's counters are asked for. With {@link Wire} it is the only place where collecting depends on
 * the kind: pacing, retries, confirming and the rules of clearing are the same for all. Loop thread only.
 */
public interface Dialect extends Clearer.Means {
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

    /** Whether there are ticks and detail attributes to read between sweeps. */
    boolean hasDetails();

    /** Called before the sweep's events are handed on. */
    void onSweepEnded(BitSet rejected);
}
