package org.fabtally.analysis.image;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.History;
import org.fabtally.model.history.TimeRange;

/** Finds one sweep in a history that can only list them forwards, without listing many more than it must. */
record SweepFinder(History history) {
    private static final long FIRST_LOOK_MS = 1000;
    private static final int WIDENING = 4;

    /** The last sweep at or before a time, or one so many sweeps older. */
    Optional<SweepInfo> back(long timeMs, int older) {
        TimeRange extent = history.extent().orElse(null);
        if (extent == null || timeMs < extent.fromMs()) {
            return Optional.empty();
        }
        long toMs = Math.min(timeMs, extent.toMs());
        int wanted = older + 1;
        for (long lengthMs = FIRST_LOOK_MS; toMs >= extent.fromMs(); lengthMs *= WIDENING) {
            long fromMs = Math.max(extent.fromMs(), toMs - lengthMs);
            int kept = wanted;
            Deque<SweepInfo> last = new ArrayDeque<>();
            history.sweeps(new TimeRange(fromMs, toMs), sweep -> {
                last.addLast(sweep);
                if (last.size() > kept) {
                    last.removeFirst();
                }
            });
            if (last.size() == wanted) {
                return Optional.of(last.getFirst());
            }
            wanted -= last.size();
            toMs = fromMs - 1;
        }
        return Optional.empty();
    }

    /** The first sweep at or after a time, or one so many sweeps newer. */
    Optional<SweepInfo> forward(long timeMs, int newer) {
        int[] left = {newer};
        try {
            long endMs = history.extent().map(TimeRange::toMs).orElse(timeMs);
            history.sweeps(new TimeRange(timeMs, Math.max(timeMs, endMs)), sweep -> {
                if (left[0]-- == 0) {
                    throw new Found(sweep);
                }
            });
            return Optional.empty();
        } catch (Found found) {
            return Optional.of(found.sweep);
        }
    }

    /** Ids rise with time, so the time is bisected. */
    Optional<SweepInfo> withId(long id) {
        TimeRange extent = history.extent().orElse(new TimeRange(0, 0));
        long lowMs = extent.fromMs();
        long highMs = extent.toMs();
        while (lowMs <= highMs) {
            long middleMs = (lowMs + highMs) >>> 1;
            SweepInfo sweep = forward(middleMs, 0).orElse(null);
            if (sweep == null || sweep.id() > id) {
                highMs = middleMs - 1;
            } else if (sweep.id() < id) {
                lowMs = sweep.timeMs() + 1;
            } else {
                return Optional.of(sweep);
            }
        }
        return Optional.empty();
    }

    @SuppressWarnings("serial")
    private static final class Found extends RuntimeException {
        private final SweepInfo sweep;

        Found(SweepInfo sweep) {
            super(null, null, false, false);
            this.sweep = sweep;
        }
    }
}
