package org.fabtally.agent.query.history;

import org.fabtally.agent.export.Values;
import org.fabtally.agent.output.Chart;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.query.Rates;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.history.Readings;

/** One counter of one port, gathered into a chart's columns. */
final class Series {
    static final String LEGEND =
            "░ no reading   · peak   Flags: G after a gap, R reset, S saturated, C cleared, ! faster than the link";

    private final Counter counter;
    private final Values values;
    private final Steps steps;
    private final Chart chart;
    private long increase;
    private long elapsedMs;
    private double peak;
    private long lastTotal;
    private long lowest = Long.MAX_VALUE;
    private long highest;
    private int lastColumn = -1;
    private Quality quality = Quality.CLEAN;

    /** Column {@code n} runs from after {@code (first + n - 1) * stepMs} up to {@code (first + n) * stepMs}. */
    record Steps(long stepMs, long first, int count) {
        static Steps covering(long fromMs, long toMs, long stepMs) {
            long first = -Math.floorDiv(-fromMs, stepMs);
            return new Steps(
                    stepMs, first, (int) Math.min(Integer.MAX_VALUE, -Math.floorDiv(-toMs, stepMs) - first + 1));
        }

        int columnOf(long timeMs) {
            return (int) Math.max(0, Math.min(count - 1, -Math.floorDiv(-timeMs, stepMs) - first));
        }

        long endOf(int column) {
            return (first + column) * stepMs;
        }
    }

    Series(Counter counter, Values values, Steps steps) {
        this.counter = counter;
        this.values = counter.isGauge() ? Values.TOTAL : values;
        this.steps = steps;
        this.chart = new Chart(steps.count());
    }

    void add(Readings row) {
        if (!row.has(counter)) {
            return;
        }
        Quality flags = row.quality().about(counter.bit());
        Number value = Rates.valueOf(values, row, counter);
        double height = value == null ? Double.NaN : value.doubleValue();
        int column = steps.columnOf(row.timeMs());
        double rowPeak = values == Values.RATE && value != null ? row.peakPerSecond(counter) : 0;
        // Readings further apart than the columns leave no gap: the time between them is accounted for.
        if (!flags.gap() && row.elapsedMs() > 0) {
            int start = lastColumn >= 0 ? lastColumn + 1 : steps.columnOf(row.timeMs() - row.elapsedMs());
            for (int between = start; between < column; between++) {
                chart.set(
                        between,
                        values == Values.RATE || counter.isGauge() ? height : Double.NaN,
                        rowPeak,
                        Chart.NO_FLAG);
            }
        }
        chart.set(column, height, rowPeak, letterFor(flags));
        if (row.hasIncrease(counter)) {
            increase += row.increase(counter);
            elapsedMs += row.elapsedMs();
        }
        peak = Math.max(peak, rowPeak);
        lastTotal = row.total(counter);
        lowest = Math.min(lowest, lastTotal);
        highest = Math.max(highest, lastTotal);
        lastColumn = column;
        quality = quality.union(flags);
    }

    boolean wasRead() {
        return lastColumn >= 0;
    }

    Counter counter() {
        return counter;
    }

    Chart chart() {
        return chart;
    }

    Quality quality() {
        return quality;
    }

    String summary() {
        if (counter.isGauge()) {
            return lowest == highest
                    ? "always " + lastTotal
                    : "from %d to %d, last %d".formatted(lowest, highest, lastTotal);
        }
        Double mean = Rates.perSecond(increase, elapsedMs);
        String rose = mean == null
                ? "one reading only"
                : (quality.saturated() != 0 ? "rose by at least " : "rose by ") + amount(increase);
        return switch (values) {
            case TOTAL -> rose + ", total " + amount(lastTotal);
            case DELTA -> rose;
            case RATE -> mean == null ? rose : rose + ", mean " + scaleLabel(mean) + ", peak " + scaleLabel(peak);
        };
    }

    String scaleLabel(double value) {
        return values == Values.RATE
                ? Units.rate(counter.unit(), value)
                : Units.scaled(value, counter.unit() == Counter.Unit.BYTES ? "B" : "");
    }

    private String amount(long unsigned) {
        return Units.amount(counter.unit(), Units.unsigned(unsigned));
    }

    private static char letterFor(Quality flags) {
        if (flags.saturated() != 0) {
            return 'S';
        }
        if (flags.reset() != 0) {
            return 'R';
        }
        if (flags.tooFast() != 0) {
            return '!';
        }
        if (flags.gap()) {
            return 'G';
        }
        return flags.cleared() != 0 ? 'C' : Chart.NO_FLAG;
    }
}
