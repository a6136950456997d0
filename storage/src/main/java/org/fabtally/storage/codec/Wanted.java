package org.fabtally.storage.codec;

import org.fabtally.model.Counter;

/** What to decode. The rest of each row is stepped over. */
public final class Wanted {
    /** In place of a virtual lane. */
    public static final int WHOLE_PORT = -1;

    public static final Wanted TOTALS = new Wanted(Counter.ALL_BITS, 0, true, WHOLE_PORT);
    public static final Wanted EVERYTHING =
            new Wanted(Counter.ALL_BITS, Counter.ALL_BITS & ~Counter.GAUGE_BITS, true, WHOLE_PORT);
    /** Who was read, which counters they support, and their flags. */
    public static final Wanted FLAGS = new Wanted(0, 0, false, WHOLE_PORT);

    final long counters;
    final long peaks;
    final boolean times;
    final int vl;

    private Wanted(long counters, long peaks, boolean times, int vl) {
        this.vl = vl;
        this.counters = counters;
        this.peaks = peaks;
        this.times = times;
    }

    public static Wanted of(long counters, boolean withPeaks) {
        long peaks = withPeaks ? counters & Counter.ALL_BITS & ~Counter.GAUGE_BITS : 0;
        for (Counter counter : Counter.in(peaks)) {
            Counter predictor = Predictor.peakPredictorOf(counter);
            peaks |= predictor == null ? 0 : predictor.bit();
        }
        return new Wanted(Columns.withPredictors(counters), peaks, true, WHOLE_PORT);
    }

    /** The same of a virtual lane, or of {@link #WHOLE_PORT}. */
    public Wanted ofVl(int other) {
        return new Wanted(counters, peaks, times, other);
    }
}
