package org.fabtally.storage.recording;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.query.Holdings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Forces the journal to the disk, on a thread of its own so that a slow disk does not hold up appending. */
final class Syncer {
    private static final Logger LOG = LoggerFactory.getLogger(Syncer.class);

    private final Holdings holdings;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "fabtally-sync");
        thread.setDaemon(true);
        return thread;
    });
    private volatile boolean failing;

    Syncer(Holdings holdings) {
        this.holdings = holdings;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until stopped, and reports its own failures.
    void start(Duration interval) {
        // Twice an interval leaves the other half for the sync itself. With nothing new to force it costs nothing.
        long periodMicros = interval.toMillis() * 500;
        timer.scheduleWithFixedDelay(this::sync, periodMicros, periodMicros, TimeUnit.MICROSECONDS);
    }

    /** Any thread may call. */
    boolean sync() {
        boolean durable = true;
        for (Logged logged : holdings.contents().journal()) {
            try {
                logged.segment().sync(logged.bytes());
            } catch (IOException e) {
                if (!failing) {
                    LOG.error("Cannot force the journal to the disk: {}. Check the disk.", Disk.reason(e));
                }
                durable = false;
            }
        }
        failing = !durable;
        return durable;
    }

    void stop() {
        timer.shutdown();
    }
}
