package org.fabtally.agent.collect.loop;

import java.util.Map;
import org.fabtally.transport.LocalPort;
import org.jspecify.annotations.Nullable;

/**
 * What the collector is doing. Each sweep's own figures are in the history.
 *
 * @param detail why it waits or what it is busy with; may be empty
 * @param localPort absent until the channel has been open
 * @param rotationSweeps how many sweeps it takes to re-read the whole fabric
 * @param discoveryMs how long the first full discovery took; zero until it is done
 * @param counts since the start, by a name in snake case: every retry, drop and overrun
 */
public record CollectorStatus(
        State state,
        String detail,
        @Nullable LocalPort localPort,
        long intervalMs,
        int rotationSweeps,
        long discoveryMs,
        Map<String, Long> counts) {

    static final String CLOCK_AHEAD = "clock_ahead_ms";

    /** How far stored time was ahead of the wall clock at the last sweep. */
    public long clockAheadMs() {
        return counts.getOrDefault(CLOCK_AHEAD, 0L);
    }

    /** In the order that a start goes through them. */
    public enum State {
        /** Another agent is master, or none has been elected yet. */
        STANDBY,
        WAITING,
        DISCOVERING,
        COLLECTING,
        STOPPED
    }
}
