package org.fabtally.agent.query;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.fabtally.analysis.check.Words;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.TimeRange;

/** Whether the stored sweeps show the present. */
public final class Freshness {
    private static final int INTERVALS_UNTIL_STALE = 3;

    /** Beyond this, nothing but a running agent can tell a sweep's age. */
    private static final long AHEAD_MS_MAX = 60_000;

    private Freshness() {}

    /** Why they do not, as a sentence without its full stop. */
    public static Optional<String> doubt(Request request) {
        Optional<Long> newestMs = request.history().extent().map(TimeRange::toMs);
        if (newestMs.isEmpty()) {
            return Optional.of("No sweep is stored yet");
        }
        Source source = request.source();
        if (source.agent() == null && newestMs.get() - source.clock().millis() > AHEAD_MS_MAX) {
            return Optional.of("The newest sweep is dated ahead of this host's clock, and no agent is running");
        }
        AtomicReference<SweepInfo> newest = new AtomicReference<>();
        request.history().sweeps(new TimeRange(newestMs.get(), newestMs.get()), newest::set);
        if (Optional.ofNullable(newest.get())
                .filter(sweep -> isFresh(sweep, request.nowMs()))
                .isPresent()) {
            return Optional.empty();
        }
        String cause = source.agent() == null ? "no agent is running" : "see fabtally status";
        return Optional.of("The newest sweep is " + Words.span(request.nowMs() - newestMs.get()) + " old: " + cause);
    }

    public static boolean isFresh(SweepInfo newest, long nowMs) {
        long tookMs = newest.durationMicros() / 1000;
        return nowMs - newest.timeMs() - tookMs <= INTERVALS_UNTIL_STALE * Math.max(newest.intervalMs(), tookMs);
    }
}
