package org.fabtally.agent.collect.settings;

import java.time.Duration;
import org.fabtally.agent.collect.request.Limits;

/**
 * How the fabric is read.
 *
 * @param timeout how long one try waits for its reply
 * @param retries further tries after a timeout, so a node gets {@code (retries + 1) x timeout} of patience
 * @param window performance requests in flight, over all nodes
 * @param nodeWindow performance requests in flight to one node
 * @param smpWindow SMPs in flight
 * @param madsPerSecond a cap on all requests; zero for none
 * @param recheckSmps about how many SMPs each sweep spends on re-reading its share of the fabric
 * @param clearCounters whether narrow counters are cleared before they fill
 */
public record CollectorSettings(
        Duration interval,
        Duration timeout,
        int retries,
        int window,
        int nodeWindow,
        int smpWindow,
        int madsPerSecond,
        int recheckSmps,
        boolean clearCounters,
        Discovery discovery,
        ManagementKeys keys,
        NodeNames names,
        ReadPolicy policy) {

    public static final CollectorSettings DEFAULTS = new CollectorSettings(
            Duration.ofSeconds(10),
            Duration.ofMillis(200),
            2,
            128,
            4,
            4,
            0,
            2048,
            false,
            Discovery.AUTO,
            ManagementKeys.NONE,
            NodeNames.NONE,
            ReadPolicy.EVERYTHING);

    /** SMPs are work for a switch's processor, so sweeps that come faster than one a second split a share. */
    public int recheckSmpsPerSweep() {
        return (int) Math.max(1, recheckSmps * Math.min(1000, interval.toMillis()) / 1000);
    }

    public Limits limits() {
        return new Limits(timeout.toNanos(), retries, window, nodeWindow, smpWindow, madsPerSecond);
    }

    /** Where the topology comes from. */
    public enum Discovery {
        /** Directed routes, or the SA's tables when the port cannot send SMPs. */
        AUTO,
        DIRECTED,
        SA
    }
}
