package org.fabtally.agent.collect.election;

/** What the election needs to know of its own agent. It asks on the loop's thread, so no answer may wait. */
public interface Standing {
    /** True from before the first request to the fabric until the last sweep is stored. */
    boolean isCollecting();

    /** False while its disk is full or failing. */
    boolean canRecord();

    /** False while its totals would start below those of an earlier master. It must not be master then. */
    boolean hasTotals();

    long lastSweepId();

    /** Whether it has lately held every sweep of the agent that it follows. */
    boolean isLevel();

    /** Of the settings that must agree. */
    int checksum();

    /** The verdict has a new role or leader. */
    void onVerdict();
}
