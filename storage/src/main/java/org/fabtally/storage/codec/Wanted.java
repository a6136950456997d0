package org.fabtally.storage.codec;

import org.fabtally.model.Counter;

/** What to decode. The rest of each row is stepped over. */
public final class Wanted {
    public static final Wanted TOTALS = new Wanted(Counter.ALL_BITS, 0, true);
    public static final Wanted EVERYTHING = new Wanted(Counter.ALL_BITS, Counter.ALL_BITS, true);
    /** Who was read, which counters they support, and their flags. */
    public static final Wanted FLAGS = new Wanted(0, 0, false);

    final long counters;
    final long peaks;
    final boolean times;

    private Wanted(long counters, long peaks, boolean times) {
        this.counters = counters;
        this.peaks = peaks;
        this.times = times;
    }

    public static Wanted of(long counters, boolean withPeaks) {
        long peaks = withPeaks ? counters & Counter.ALL_BITS : 0;
        for (Counter counter : Counter.in(peaks)) {
            Counter predictor = Predictor.peakPredictorOf(counter);
            peaks |= predictor == null ? 0 : predictor.bit();
        }
        return new Wanted(Columns.withPredictors(counters), peaks, true);
    }
}
