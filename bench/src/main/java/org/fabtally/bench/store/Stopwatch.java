package org.fabtally.bench.store;

import java.io.IOException;
import java.util.Arrays;

/** Wall-clock timings. */
final class Stopwatch {
    private static final int WARM_UPS = 30;
    private static final int RUNS = 21;

    interface Work {
        void run() throws IOException, InterruptedException;
    }

    private Stopwatch() {}

    /** Says on standard error what it is doing, since that can take minutes. */
    static double seconds(String doing, Work work) throws IOException, InterruptedException {
        System.err.print(doing + "... ");
        double seconds = millis(work) / 1000;
        System.err.println(Scorecard.figure("%.1f s", seconds));
        return seconds;
    }

    static double warmMedianMillis(Work work) throws IOException, InterruptedException {
        for (int i = 0; i < WARM_UPS; i++) {
            work.run();
        }
        double[] times = new double[RUNS];
        for (int i = 0; i < RUNS; i++) {
            times[i] = millis(work);
        }
        Arrays.sort(times);
        return times[RUNS / 2];
    }

    static double millis(Work work) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        work.run();
        return (System.nanoTime() - startNanos) / 1e6;
    }
}
