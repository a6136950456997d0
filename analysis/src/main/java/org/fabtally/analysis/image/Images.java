package org.fabtally.analysis.image;

import java.util.BitSet;
import java.util.Optional;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.History;
import org.fabtally.model.history.TimeRange;

/**
 * A history's images. An image is a sweep, compared with the one before. Where only minutes or hours survive, it is the
 * minute or hour, and an offset counts those.
 */
public final class Images {
    private final History history;
    private final SweepFinder sweeps;

    public Images(History history) {
        this.history = history;
        this.sweeps = new SweepFinder(history);
    }

    public Image over(TimeRange range) {
        return new HistoryImage(history, range, null);
    }

    /** @param offset how many images later; negative for older ones */
    public Optional<Image> withId(long sweepId, int offset) {
        return sweeps.withId(sweepId).flatMap(sweep -> at(sweep.timeMs(), offset));
    }

    /** Counts from the last sweep at or before a time. */
    public Optional<Image> at(long timeMs, int offset) {
        TimeRange extent = history.extent().orElse(null);
        if (extent == null || timeMs < extent.fromMs()) {
            return Optional.empty();
        }
        long atMs = Math.min(timeMs, extent.toMs());
        long stepMs = resolutionAt(atMs);
        if (stepMs > 0) {
            long endMs = endOfStep(atMs, stepMs) + offset * stepMs;
            if (endMs < extent.fromMs() || endMs - stepMs >= extent.toMs()) {
                return Optional.empty();
            }
            return offset == 0 ? Optional.of(over(new TimeRange(endMs - stepMs, endMs))) : at(endMs, 0);
        }
        Optional<SweepInfo> found = offset > 0 ? sweeps.forward(atMs + 1, offset - 1) : sweeps.back(atMs, -offset);
        return found.flatMap(
                sweep -> resolutionAt(sweep.timeMs()) > 0 ? at(sweep.timeMs(), 0) : Optional.of(of(sweep)));
    }

    private Image of(SweepInfo sweep) {
        long fromMs = sweeps.back(sweep.timeMs() - 1, 0).map(SweepInfo::timeMs).orElse(sweep.timeMs() - 1);
        return new HistoryImage(history, new TimeRange(fromMs, sweep.timeMs()), sweep);
    }

    private long resolutionAt(long timeMs) {
        return history.totalsAt(timeMs, new BitSet(), 0).resolutionMs();
    }

    private static long endOfStep(long timeMs, long stepMs) {
        return -Math.floorDiv(-timeMs, stepMs) * stepMs;
    }
}
