package org.fabtally.agent.priority;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Single background threads. They are never interrupted, because that would close the store's files. */
public final class Workers {
    private Workers() {}

    /** @param courtesy absent for the agent's own priority */
    public static ScheduledExecutorService one(String name, @Nullable Courtesy courtesy) {
        return Executors.newSingleThreadScheduledExecutor(work -> daemons(name).newThread(() -> {
            if (courtesy != null) {
                courtesy.adopt();
            }
            work.run();
        }));
    }

    public static ThreadFactory daemons(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Returns once what was handed to it is done. */
    public static void finish(ExecutorService worker) {
        finish(worker, Duration.ofDays(1));
    }

    public static void finish(ExecutorService worker, Duration patience) {
        worker.shutdown();
        try {
            worker.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
