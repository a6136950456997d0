package org.fabtally.agent.run;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.fabtally.agent.priority.Workers;
import org.fabtally.model.FabtallyException;

/** Waits in short spells for work on another thread, so that the waiter can look after other things in between. */
final class Waiting {
    private Waiting() {}

    /** Runs each task on a new daemon thread. */
    static Executor aside(String threadName) {
        return task -> Workers.daemons(threadName).newThread(task).start();
    }

    /** An interrupt counts as an end. */
    static boolean awaitASecond(Future<?> work) {
        try {
            return hasEnded(work, Duration.ofSeconds(1));
        } catch (InterruptedException e) {
            // The flag stays cleared: it would make the store's last writes fail.
            return true;
        }
    }

    /** Throws what the work threw. */
    static boolean hasEnded(Future<?> work, Duration spell) throws InterruptedException {
        try {
            work.get(spell.toNanos(), TimeUnit.NANOSECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof FabtallyException fault ? fault : new IllegalStateException(e.getCause());
        }
    }
}
