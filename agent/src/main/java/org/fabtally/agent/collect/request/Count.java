package org.fabtally.agent.collect.request;

import java.util.Locale;

/** Everything that the collector counts about itself. The labels are output fields: never rename one. */
public enum Count {
    SWEEPS,
    /** Turns that passed while the sweep before was still running. */
    SWEEPS_MISSED,
    /** Read but given up, because the journal was too far behind or the channel was lost. */
    SWEEPS_DROPPED,
    /** Served live but not stored, because recording was paused. */
    SWEEPS_UNSTORED,
    PERFORMANCE_MADS,
    SMPS,
    SA_QUERIES,
    TIMEOUTS,
    BUSY_REPLIES,
    /** Late, doubled or never asked for. */
    UNMATCHED_REPLIES,
    MALFORMED_REPLIES,
    REDIRECTIONS,
    LIDS_CONFIRMED,
    /** Thrown away because it was not certain who had answered. */
    READINGS_DISCARDED,
    CLEARS,
    /** Sweeps whose clears were not sent, for a standby that lacked the sweep or for doubt about being master. */
    CLEARS_WITHHELD,
    /** Times that sending paused because the tally was behind. */
    RING_STALLS,
    EVENTS_DROPPED,
    CHANNEL_LOSSES;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
