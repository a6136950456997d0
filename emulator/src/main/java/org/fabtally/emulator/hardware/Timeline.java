package org.fabtally.emulator.hardware;

import java.util.PriorityQueue;
import java.util.function.LongSupplier;

/**
 * The fabric's time, in nanoseconds since it was made. Nothing ticks: whatever has fallen due happens when someone
 * next asks the time, in order and each at its own instant, so virtual and real clocks give the same history.
 */
public final class Timeline {
    /** Something that happens at an instant. It may be scheduled again once it has. */
    public abstract static class Event implements Comparable<Event> {
        private long dueNanos;
        private long sequence;

        public abstract void happen();

        @Override
        public final int compareTo(Event other) {
            int byTime = Long.compare(dueNanos, other.dueNanos);
            return byTime != 0 ? byTime : Long.compare(sequence, other.sequence);
        }
    }

    private final LongSupplier nanoClock;
    private final long originNanos;
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private long nowNanos;
    private long sequence;
    private int holds;

    Timeline(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
        this.originNanos = nanoClock.getAsLong();
    }

    public long now() {
        if (holds > 0) {
            return nowNanos;
        }
        long target = Math.max(nowNanos, nanoClock.getAsLong() - originNanos);
        holds++;
        try {
            while (nextDueNanos() <= target) {
                Event event = events.remove();
                nowNanos = event.dueNanos;
                event.happen();
            }
        } finally {
            holds--;
        }
        nowNanos = target;
        return target;
    }

    /** Catches up, then stands still until {@link #release}, so that no event cuts into a change of many steps. */
    public long hold() {
        long now = now();
        holds++;
        return now;
    }

    public void release() {
        holds--;
    }

    public void atOnce(Runnable change) {
        hold();
        try {
            change.run();
        } finally {
            release();
        }
    }

    public void schedule(long dueNanos, Event event) {
        event.dueNanos = Math.max(dueNanos, nowNanos);
        event.sequence = sequence++;
        events.add(event);
    }

    public void at(long dueNanos, Runnable action) {
        schedule(dueNanos, new Event() {
            @Override
            public void happen() {
                action.run();
            }
        });
    }

    public long nextDueNanos() {
        Event next = events.peek();
        return next == null ? Long.MAX_VALUE : next.dueNanos;
    }
}
