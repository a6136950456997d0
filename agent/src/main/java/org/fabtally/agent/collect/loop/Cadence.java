package org.fabtally.agent.collect.loop;

/** When sweeps are due. Loop thread only. */
final class Cadence {
    private long intervalNanos;
    private long dueNanos;
    private boolean running;
    private boolean skipped;
    private boolean storingFirst;
    private long patienceEndNanos;

    Cadence(long intervalNanos) {
        this.intervalNanos = intervalNanos;
    }

    /** The next sweep is due at once. */
    void restart(long nowNanos) {
        dueNanos = nowNanos;
        running = false;
        storingFirst = false;
        skipped = true;
    }

    long intervalNanos() {
        return intervalNanos;
    }

    /** Between sweeps. The next is due one new interval after the last; if that has passed, no turn was missed. */
    void setInterval(long nanos, long nowNanos) {
        if (nanos != intervalNanos) {
            dueNanos = nowNanos + (running ? Math.max(0, dueNanos - nowNanos + nanos - intervalNanos) : 0);
            intervalNanos = nanos;
        }
    }

    /** Between sweeps. Makes the next due now, unless it is already. */
    void hasten(long nowNanos) {
        storingFirst = false;
        dueNanos -= Math.max(0, dueNanos - nowNanos);
    }

    long nanosUntilDue(long nowNanos) {
        if (storingFirst && nowNanos - dueNanos >= 0 && nowNanos - patienceEndNanos < 0) {
            dueNanos += ((nowNanos - dueNanos) / intervalNanos + 1) * intervalNanos;
        }
        return Math.max(0, dueNanos - nowNanos);
    }

    /** Returns how many turns had passed unused, as when the process was stopped. */
    long onBegun(long nowNanos) {
        long missed = running ? (nowNanos - dueNanos) / intervalNanos : 0;
        dueNanos = running ? dueNanos + missed * intervalNanos : nowNanos;
        skipped |= missed > 0;
        return missed;
    }

    /** Whether a turn was skipped, or the fabric was out of reach, just before the sweep under way. */
    boolean followsGap() {
        return skipped;
    }

    /**
     * Returns how many turns the sweep overran. They are dropped: catching up would send a burst into a fabric that
     * is already struggling. The first sweep also reads capabilities, confirms every LID and is stored with the whole
     * topology, so it may take its time. Its storing gets twice as long as its reading took, so that a stuck disk
     * stops nothing.
     */
    long onEnded(long nowNanos) {
        long missed = (nowNanos - dueNanos) / intervalNanos;
        boolean wasFirst = !running;
        storingFirst = wasFirst;
        patienceEndNanos = nowNanos + 2 * (nowNanos - dueNanos);
        running = true;
        skipped = !wasFirst && missed > 0;
        dueNanos += (missed + 1) * intervalNanos;
        return wasFirst ? 0 : missed;
    }

    void onStored() {
        storingFirst = false;
    }
}
