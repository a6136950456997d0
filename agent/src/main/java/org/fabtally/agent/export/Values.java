package org.fabtally.agent.export;

/** What the counter columns of an export hold. */
public enum Values {
    /** Running totals. */
    TOTAL,
    /** The increase since the port's row before. */
    DELTA,
    /** That increase per second. */
    RATE
}
