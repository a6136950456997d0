package org.fabtally.model;

import java.util.Locale;

/**
 * Something that happened to the fabric or the agent.
 *
 * @param guid the node concerned, or zero
 * @param port the port concerned, or {@link #NO_PORT}
 * @param text one sentence; it may quote node descriptions, so it is not safe to print as it is
 */
public record Event(long timeMs, Kind kind, long guid, int port, String text) {
    public static final int NO_PORT = -1;

    /** Stored by label: never rename one. */
    public enum Kind {
        AGENT_STARTED,
        AGENT_STOPPED,
        MASTER_CHANGED,
        CHANNEL_LOST,
        CHANNEL_RESTORED,
        FABRIC_DISCOVERED,
        SM_CHANGED,
        NODE_ADDED,
        NODE_NOT_SEEN,
        NODE_RETURNED,
        NODE_RENAMED,
        NODE_SILENT,
        NODE_ANSWERING,
        DUPLICATE_GUID,
        DUPLICATE_LID,
        LID_CHANGED,
        LINK_UP,
        LINK_DOWN,
        LINK_MOVED,
        LINK_RATE_CHANGED,
        PARTITIONS_CHANGED,
        REDIRECTED,
        REDIRECTION_REFUSED,
        COUNTERS_UNSUPPORTED,
        COUNTER_RESET,
        COUNTER_SATURATED,
        COUNTER_CLEARED,
        EVENTS_DROPPED,
        RECORDING_PAUSED,
        RECORDING_RESUMED,
        DISK_CAP_REACHED,
        DAMAGE_FOUND,
        HISTORY_IMPORTED,
        HISTORY_RETIMED,
        TIME_LEAPT,
        ERROR_INFO,
        LINK_QUALITY_CHANGED,
        LANES_DOWN_CHANGED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Event general(long timeMs, Kind kind, String text) {
        return new Event(timeMs, kind, 0, NO_PORT, text);
    }
}
