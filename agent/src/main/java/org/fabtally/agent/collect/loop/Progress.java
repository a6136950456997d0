package org.fabtally.agent.collect.loop;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.fabtally.agent.collect.loop.CollectorStatus.State;
import org.fabtally.agent.collect.request.Counts;
import org.fabtally.transport.LocalPort;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How the collector is getting on. The loop writes it, and any thread reads it. */
public final class Progress {
    private static final Logger LOG = LoggerFactory.getLogger("org.fabtally.agent.collect.Collector");

    public final Counts counts = new Counts();

    /** Completes after the last sweep that was asked for, or fails with what stopped collecting. */
    public final CompletableFuture<Boolean> end = new CompletableFuture<>();

    volatile @Nullable LocalPort localPort;
    volatile int rotationSweeps;
    volatile long discoveryMs;
    volatile long clockAheadMs;

    private volatile State state = State.WAITING;
    private volatile String detail = "";

    public void set(State newState, String newDetail) {
        if (!newDetail.isEmpty() && !newDetail.equals(detail)) {
            LOG.warn("{}", newDetail);
        }
        state = newState;
        detail = newDetail;
    }

    public CollectorStatus status(long intervalMs) {
        Map<String, Long> all = counts.byLabel();
        all.put(CollectorStatus.CLOCK_AHEAD, clockAheadMs);

        return new CollectorStatus(state, detail, localPort, intervalMs, rotationSweeps, discoveryMs, all);
    }
}
