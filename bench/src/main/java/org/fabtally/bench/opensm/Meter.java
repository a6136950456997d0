package org.fabtally.bench.opensm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Watches the simulator and its clients from outside, through {@code /proc}. */
record Meter(long ibsimPid) {
    private static final long POLL_MS = 5;
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** An idle fabtally asks after its port twice a second. */
    private static final int IDLE_READS_MAX = 2;

    /** Fields of /proc/PID/stat, counted from the one after the name: user time, which system time follows. */
    private static final int OWN_TICKS = 11;

    private static final int CHILDREN_TICKS = 13;
    private static final double TICKS_PER_SECOND = 100;

    /** ibsim makes one read for each request. */
    long requests() throws IOException {
        String calls = Files.readAllLines(Path.of("/proc/" + ibsimPid + "/io")).get(2);
        return Long.parseLong(calls.substring("syscr: ".length()));
    }

    /**
     * Waits until requests have stopped coming, and returns the {@link System#nanoTime} at which they were last seen to
     * come. That is early rather than late, by one poll at most.
     */
    long awaitQuiet() throws IOException, InterruptedException {
        long busyNanos = System.nanoTime();
        long polledNanos = busyNanos;
        long seen = requests();
        while (polledNanos - busyNanos < QUIET_NANOS) {
            Thread.sleep(POLL_MS);
            long now = requests();
            busyNanos = now - seen > IDLE_READS_MAX ? polledNanos : busyNanos;
            polledNanos = System.nanoTime();
            seen = now;
        }
        return busyNanos;
    }

    static double cpuSeconds(long pid) throws IOException {
        return secondsAt(pid, OWN_TICKS);
    }

    static double cpuSecondsOfEndedChildren() throws IOException {
        return secondsAt(ProcessHandle.current().pid(), CHILDREN_TICKS);
    }

    private static double secondsAt(long pid, int field) throws IOException {
        String line = Files.readString(Path.of("/proc/" + pid + "/stat"));
        String[] fields = line.substring(line.lastIndexOf(')') + 2).split(" ", -1);
        return (Long.parseLong(fields[field]) + Long.parseLong(fields[field + 1])) / TICKS_PER_SECOND;
    }
}
