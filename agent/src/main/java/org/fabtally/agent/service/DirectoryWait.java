package org.fabtally.agent.service;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Paces the tries at a data directory that another process holds. */
public final class DirectoryWait {
    /** Enough for a command that makes a mark, and for an agent before it listens or after it has stopped listening. */
    public static final Duration PATIENCE = Duration.ofSeconds(15);

    private static final Duration PAUSE = Duration.ofMillis(100);

    private final long deadlineNanos;

    public DirectoryWait(Duration patience) {
        deadlineNanos = System.nanoTime() + patience.toNanos();
    }

    public boolean isOver() {
        return System.nanoTime() - deadlineNanos >= 0;
    }

    public void pause() {
        LockSupport.parkNanos(PAUSE.toNanos());
    }
}
