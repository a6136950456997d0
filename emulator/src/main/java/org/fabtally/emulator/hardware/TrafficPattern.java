package org.fabtally.emulator.hardware;

import java.util.Random;

/**
 * A day and a half of idle, steady and bursty phases, as running sums for each second. Every direction of every link
 * plays it from its own offset and at its own scale, so the count at any instant is one look-up.
 */
final class TrafficPattern {
    static final int WORDS = 0;
    static final int UNICAST = 1;
    static final int MULTICAST = 2;
    static final int WAIT = 3;
    static final int SECONDS = 1 << 17;

    /** The highest share of the link that any second uses. */
    static final double PEAK = 0.97;

    /** Wait ticks per word. A healthy link stalls for less than 1% of its time. */
    private static final double STALL_MAX = 0.004;

    private static final int COLUMNS = 4;

    /** Sums are whole multiples of this, so they are exact, and interpolating between them never steps back. */
    private static final double GRAIN = 0x1p-36;

    private static final double[] SUMS = generate();

    private TrafficPattern() {}

    /** The count from second zero on. A scale is words per second at full load; for multicast it is 1. */
    static long count(int column, double scale, long second, double fraction) {
        int at = (int) (second & (SECONDS - 1)) * COLUMNS + column;
        long wholeCycles = (second / SECONDS) * (long) (scale * SUMS[SECONDS * COLUMNS + column]);
        return wholeCycles + (long) (scale * (SUMS[at] + fraction * (SUMS[at + COLUMNS] - SUMS[at])));
    }

    /** Reads the first and last of the sums that counting in that second needs. */
    static long touch(long second) {
        int at = (int) (second & (SECONDS - 1)) * COLUMNS;
        return Double.doubleToRawLongBits(SUMS[at]) + Double.doubleToRawLongBits(SUMS[at + 2 * COLUMNS - 1]);
    }

    private static double[] generate() {
        Random random = new Random(1);
        double[] sums = new double[(SECONDS + 1) * COLUMNS];
        int second = 0;
        while (second < SECONDS) {
            double kind = random.nextDouble();
            double level = kind < 0.4 ? 0 : Math.pow(10, random.nextDouble(-3, -0.1));
            double packetWords = random.nextDouble(64, 1024);
            double stall = random.nextDouble() < 0.3 ? random.nextDouble(0.0001, 0.002) : 0;
            for (int end = Math.min(SECONDS, second + random.nextInt(60, 901)); second < end; second++) {
                double noise = kind < 0.7 ? 1 + 0.02 * random.nextGaussian() : Math.exp(random.nextGaussian());
                double load = Math.min(level * noise, PEAK);
                int at = second * COLUMNS;
                append(sums, at + WORDS, load);
                append(sums, at + UNICAST, load / (packetWords * (1 + 0.01 * random.nextGaussian())));
                append(sums, at + MULTICAST, random.nextDouble() < 0.02 ? 1 : 0);
                append(sums, at + WAIT, load * Math.min(stall * Math.exp(0.5 * random.nextGaussian()), STALL_MAX));
            }
        }
        return sums;
    }

    private static void append(double[] sums, int at, double increase) {
        sums[at + COLUMNS] = sums[at] + Math.floor(increase / GRAIN) * GRAIN;
    }
}
