package org.fabtally.analysis.check;

import java.util.List;
import org.fabtally.analysis.check.CableSeries.Row;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;
import org.jspecify.annotations.Nullable;

/**
 * One counter at one end that rose too much.
 *
 * @param filled the counter was full at a reading, so it missed some
 * @param firstMs the first reading in which it rose
 * @param spanMs from the reading before that to the last in which it rose
 * @param allowed the limit, in words
 */
record Excess(
        ErrorRule rule,
        int portId,
        Severity severity,
        long count,
        boolean filled,
        long firstMs,
        long lastMs,
        long spanMs,
        String allowed) {
    private static final long[] WINDOWS_MS = {Words.MINUTE_MS, 10 * Words.MINUTE_MS, Words.HOUR_MS};

    /** Null when the counter is within its limits. */
    static @Nullable Excess find(Scene scene, CableSeries series, int portId, ErrorRule rule) {
        Counter counter = rule.counter();
        List<Row> rows = series.rows.stream()
                .filter(row -> row.portId() == portId && row.count(counter) > 0)
                .toList();
        if (rows.isEmpty()) {
            return null;
        }
        long count = rows.stream().mapToLong(row -> row.count(counter)).reduce(0, (a, b) -> Scene.capped(a + b));
        LinkRate rate = scene.rateAt(portId);
        Long threshold = scene.settings.thresholds().get(counter);
        ErrorRule.Limit limit = rule.warning(rate);
        if (threshold != null ? count <= threshold : !passes(rows, counter, limit, series.range.lengthMs())) {
            return null;
        }
        String allowed = threshold != null
                ? "the threshold file allows " + Words.grouped(threshold)
                : limit.burst() == 0
                        ? "a good link has none"
                        : "the limit is %s an hour, or a burst of %s"
                                .formatted(Words.rounded(limit.perHour()), Words.rounded(limit.burst()));
        boolean critical = passes(rows, counter, rule.critical(rate), series.range.lengthMs());
        Row first = rows.get(0);
        long lastMs = rows.get(rows.size() - 1).toMs();
        return new Excess(
                rule,
                portId,
                critical ? Severity.CRITICAL : Severity.WARNING,
                count,
                rows.stream().anyMatch(row -> (row.saturated() & counter.bit()) != 0),
                first.toMs(),
                lastMs,
                lastMs - first.fromMs(),
                allowed);
    }

    double perHour() {
        return (double) count * Words.HOUR_MS / Math.max(1, spanMs);
    }

    private static boolean passes(List<Row> rows, Counter counter, ErrorRule.Limit limit, long rangeMs) {
        for (long windowMs : WINDOWS_MS) {
            if (passesWithin(rows, counter, limit, windowMs)) {
                return true;
            }
        }
        return passesWithin(rows, counter, limit, rangeMs);
    }

    /** A reading that spans more than the window, after a gap or in a coarse tier, is allowed what its span is. */
    private static boolean passesWithin(List<Row> rows, Counter counter, ErrorRule.Limit limit, long windowMs) {
        double sum = 0;
        int first = 0;
        for (int last = 0; last < rows.size(); last++) {
            long endMs = rows.get(last).toMs();
            sum += rows.get(last).count(counter);
            while (first < last && endMs - rows.get(first).fromMs() > windowMs) {
                sum -= rows.get(first++).count(counter);
            }
            if (sum > limit.within(Math.max(windowMs, endMs - rows.get(first).fromMs()))) {
                return true;
            }
        }
        return false;
    }
}
