package org.fabtally.agent.collect.discovery;

import java.util.function.Consumer;
import org.fabtally.model.PortKey;

/** Keeps a {@link FabricMap} true, beside the sweeps and a bounded share at a time. Loop thread only. */
public interface Discovery {
    /** Whether the first full reading of the fabric is done. */
    boolean isReady();

    /** Why it cannot get on; empty when nothing is in its way. */
    String obstacle();

    boolean isIdle();

    /** Starts what may be started. Called on every turn of the loop. */
    void advance();

    /** Called once a sweep, to allow the next share of the rotation. */
    void allowShare();

    /** Reads the whole fabric again without waiting for the rotation, as after a change of SM. */
    void recheckAll();

    /** Something hints that this port or its link has changed. */
    void recheck(PortKey port);

    /** Finds out, ahead of other work, whether this port holds this LID now. Not knowing is a no. */
    void confirm(PortKey holder, int lid, Consumer<Boolean> then);

    int rotationSweeps();
}
