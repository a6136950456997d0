package org.fabtally.storage.upkeep;

import java.util.List;
import java.util.function.ToLongFunction;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.archive.Index;
import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.window.Span;
import org.jspecify.annotations.Nullable;

/**
 * How long windows are. A longer one spreads the cost of its base row; a shorter one is quicker to look into, and is
 * less for a cursor over all ports to hold.
 */
public final class Tiers {
    private static final int RAW_READINGS = 8_000_000;
    private static final int RAW_ROWS_MIN = 30;
    private static final int SUMMED_READINGS = 2_000_000;
    private static final int SUMMED_ROWS_MIN = 10;
    private static final int MINUTE_ROWS = 30;
    private static final int HOUR_ROWS = 24;
    private static final int HOURLY_SWEEPS = 32;

    private Tiers() {}

    /** Whether a window of single sweeps is long enough. */
    public static boolean isFull(List<SweepInfo> sweeps, int groups, StoreSettings settings) {
        int rows = sweeps.size();
        if (rows >= Math.min(settings.windowSweeps(), rowsFor(groups, RAW_READINGS, RAW_ROWS_MIN))) {
            return true;
        }
        return rows >= HOURLY_SWEEPS
                && sweeps.get(rows - 1).timeMs() - sweeps.get(0).timeMs()
                        >= (HOURLY_SWEEPS - 2) * Tier.HOUR.resolutionMs();
    }

    private static int rowsFor(int groups, int readings, int rowsMin) {
        return Math.max(rowsMin, readings / Math.max(1, groups * GroupState.PORTS));
    }

    static Tier above(Tier tier) {
        return Tier.ALL.get(tier.ordinal() + 1);
    }

    /** The window that sums this one up, if there is one yet. */
    static @Nullable Span parentOf(Span span, Index index) {
        Span above = span.tier() == Tier.HOUR ? null : index.ceiling(above(span.tier()), span.lastMs());
        return above != null && above.startMs() <= span.startMs() ? above : null;
    }

    /**
     * The next windows to sum into one; none when nothing is due.
     *
     * @param dueMs by tier, the time up to which its windows must be summed even if they are few
     */
    public static List<Span> nextRun(Index index, ToLongFunction<Tier> dueMs) {
        List<Span> run = nextRun(index, Tier.RAW, MINUTE_ROWS, dueMs.applyAsLong(Tier.RAW));
        return run.isEmpty() ? nextRun(index, Tier.MINUTE, HOUR_ROWS, dueMs.applyAsLong(Tier.MINUTE)) : run;
    }

    /** A tier's newest windows, which no coarser one holds yet. */
    static List<Span> unsummed(Index index, Tier tier) {
        List<Span> spans = index.spans(tier);
        int from = spans.size();
        while (from > 0 && parentOf(spans.get(from - 1), index) == null) {
            from--;
        }
        return spans.subList(from, spans.size());
    }

    private static List<Span> nextRun(Index index, Tier tier, int rowsMax, long dueMs) {
        List<Span> spans = unsummed(index, tier);
        for (int to = 0; to < spans.size(); to++) {
            Span last = spans.get(to);
            int rows = Math.min(rowsMax, rowsFor(last.groups(), SUMMED_READINGS, SUMMED_ROWS_MIN));
            boolean full = last.lastMs() - spans.get(0).firstMs()
                    >= (rows - 1) * above(tier).resolutionMs();
            boolean due = last.lastMs() <= dueMs
                    && (to + 1 == spans.size() || spans.get(to + 1).lastMs() > dueMs);
            boolean leaps =
                    to + 1 < spans.size() && spans.get(to + 1).gapBefore().lengthMs() > Ages.LEAP_MS;
            if (full || due || leaps || isFollowedByCoarser(last, index)) {
                return spans.subList(0, to + 1);
            }
        }
        return List.of();
    }

    /** As when the interval has been made longer. */
    private static boolean isFollowedByCoarser(Span span, Index index) {
        for (Tier tier : Tier.ALL.subList(span.tier().ordinal() + 1, Tier.ALL.size())) {
            Span next = index.ceiling(tier, span.lastMs() + 1);
            if (next != null && next.startMs() == span.lastMs()) {
                return true;
            }
        }
        return false;
    }
}
