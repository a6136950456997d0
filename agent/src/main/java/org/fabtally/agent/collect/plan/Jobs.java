package org.fabtally.agent.collect.plan;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Runs the requests that come between sweeps: one at a time on each target, and so many targets at once. */
public final class Jobs {
    private final int atOnce;
    private final Map<Target, ArrayDeque<Consumer<Runnable>>> waiting = new LinkedHashMap<>();
    private final ArrayDeque<ArrayDeque<Consumer<Runnable>>> resumable = new ArrayDeque<>();
    private int running;

    public Jobs(int atOnce) {
        this.atOnce = atOnce;
    }

    /** A job is given what to call when it is done. Add all jobs before the first {@link #advance}. */
    public void add(Target target, Consumer<Runnable> job) {
        waiting.computeIfAbsent(target, unused -> new ArrayDeque<>()).add(job);
    }

    public void advance() {
        while (running < atOnce && !(resumable.isEmpty() && waiting.isEmpty())) {
            ArrayDeque<Consumer<Runnable>> ofTarget = resumable.isEmpty() ? takeWaiting() : resumable.remove();
            running++;
            ofTarget.remove().accept(() -> {
                running--;
                if (!ofTarget.isEmpty()) {
                    resumable.add(ofTarget);
                }
            });
        }
    }

    public boolean isIdle() {
        return running == 0 && resumable.isEmpty() && waiting.isEmpty();
    }

    private ArrayDeque<Consumer<Runnable>> takeWaiting() {
        Iterator<ArrayDeque<Consumer<Runnable>>> queues = waiting.values().iterator();
        ArrayDeque<Consumer<Runnable>> first = queues.next();
        queues.remove();
        return first;
    }
}
