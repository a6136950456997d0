package org.fabtally.agent.metrics;

import java.util.List;
import java.util.Optional;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.analysis.check.Finding;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.model.Sweep;
import org.fabtally.storage.StoreStatus;

/**
 * What a running agent knows now, and history does not hold.
 *
 * @param standby whether another agent is the master. The fabric's series are then left to that one, since joins
 *     break on a port that two targets report
 * @param sweep the newest, stored or not
 * @param findings the open ones, worst first; absent until they have been looked for
 */
public record Live(
        long nowMs,
        long startedMs,
        boolean standby,
        CollectorStatus collector,
        Optional<Sweep> sweep,
        Optional<StoreStatus> storage,
        DetailBook details,
        Optional<List<Finding>> findings,
        long logLinesDropped) {
    /** Keeps a short interval from turning every pause into an outage. */
    private static final long GRACE_MS = 5000;

    public Live {
        sweep = standby ? Optional.empty() : sweep;
    }

    /** Absent once sweeps have stopped: totals that stand still would show a busy fabric as idle and healthy. */
    Optional<Sweep> recentSweep() {
        return sweep.filter(last ->
                nowMs + collector.clockAheadMs() - last.info().timeMs()
                        <= 3 * Math.max(collector.intervalMs(), last.info().durationMicros() / 1000) + GRACE_MS);
    }

    long count(String label) {
        return collector.counts().getOrDefault(label, 0L);
    }

    ExporterSeries.Collector discovery() {
        return new ExporterSeries.Collector(
                ExporterSeries.DISCOVERY,
                collector.discoveryMs() / 1e3,
                standby || recentSweep().isPresent() ? 0 : 1,
                0);
    }
}
