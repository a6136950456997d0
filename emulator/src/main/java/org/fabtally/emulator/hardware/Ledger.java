package org.fabtally.emulator.hardware;

import org.fabtally.model.Counter;

/**
 * What has happened to a port's counters besides traffic: errors and clears. Most ports never need one. Arrays go by
 * counter id, and data is in hardware's unit.
 */
public final class Ledger {
    /** Never written to. */
    static final long[] NEVER_CLEARED = new long[Counter.COUNT];

    private final long[] added;
    private final double[] perSecond;
    private final long[] sinceNanos;

    /** The part of an event that had built up when its rate last changed. */
    private final double[] carried;

    /** The true counts at which the registers were last cleared. */
    public final long[] narrowZero;

    public final long[] wideZero;
    final long[] detailZero;

    private boolean running;

    Ledger(int counters, boolean running) {
        this.added = new long[counters];
        this.perSecond = new double[counters];
        this.sinceNanos = new long[counters];
        this.carried = new double[counters];
        this.narrowZero = new long[counters];
        this.wideZero = new long[counters];
        this.detailZero = new long[counters];

        this.running = running;
    }

    public void add(int id, long amount) {
        added[id] = saturatedSum(added[id], amount);
    }

    public void setRate(long nowNanos, int id, double rate) {
        double accrued = accrued(nowNanos, id);
        add(id, (long) accrued);
        carried[id] = accrued - Math.floor(accrued);
        sinceNanos[id] = nowNanos;
        perSecond[id] = rate;
    }

    /** Rates count only while traffic flows. */
    void setRunning(long nowNanos, boolean nowRunning) {
        for (int id = 0; id < added.length; id++) {
            setRate(nowNanos, id, perSecond[id]);
        }
        running = nowRunning;
    }

    void addTo(long nowNanos, long[] counts) {
        for (int id = 0; id < added.length; id++) {
            long byRate = perSecond[id] == 0 ? 0 : (long) accrued(nowNanos, id);
            counts[id] = saturatedSum(counts[id] + byRate, added[id]);
        }
    }

    private double accrued(long nowNanos, int id) {
        return carried[id] + (running ? perSecond[id] * (nowNanos - sinceNanos[id]) / 1e9 : 0);
    }

    private static long saturatedSum(long a, long b) {
        long sum = a + b;
        return Long.compareUnsigned(sum, a) < 0 ? -1 : sum;
    }
}
