package org.fabtally.peers;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** All that a program has written to one stream so far. Any thread may read it or wait on it. */
public final class Transcript {
    /** Only a broken run waits this long, however busy the machine is. */
    static final Duration PATIENCE = Duration.ofMinutes(5);

    private static final int TAIL_CHARS = 2000;

    private final String name;
    private final StringBuilder text = new StringBuilder();
    private boolean ended;

    private Transcript(String name) {
        this.name = name;
    }

    static Transcript of(String name, InputStream stream) {
        Transcript transcript = new Transcript(name);
        Thread reader = new Thread(() -> transcript.drain(stream), name);
        reader.setDaemon(true);
        reader.start();
        return transcript;
    }

    public synchronized String text() {
        return text.toString();
    }

    /** The position at which the next output will start. */
    public synchronized int length() {
        return text.length();
    }

    public String await(String expected) {
        return await(expected, 0);
    }

    /** Waits for the text to appear at or after a position, and returns what lies between that position and it. */
    public synchronized String await(String expected, int from) {
        waitUntil(() -> text.indexOf(expected, from) >= 0, "'" + expected + "'");
        return text.substring(from, text.indexOf(expected, from));
    }

    synchronized String awaitEnd() {
        waitUntil(() -> ended, "its end");
        return text();
    }

    synchronized String tail() {
        return text.substring(Math.max(0, text.length() - TAIL_CHARS));
    }

    private synchronized void waitUntil(BooleanSupplier condition, String what) {
        long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            long leftNanos = deadlineNanos - System.nanoTime();
            if (ended || leftNanos <= 0) {
                throw new IllegalStateException("%s %s before %s. It last said:%n%s"
                        .formatted(name, ended ? "ended" : "stalled", what, tail()));
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("Interrupted while waiting on " + name, e);
            }
        }
    }

    private void drain(InputStream stream) {
        char[] chunk = new char[8192];
        try (Reader reader = new InputStreamReader(stream, StandardCharsets.UTF_8)) {
            for (int count = reader.read(chunk); count >= 0; count = reader.read(chunk)) {
                append(new String(chunk, 0, count), false);
            }
            append("", true);
        } catch (IOException e) {
            append("\n[" + e.getMessage() + "]", true);
        }
    }

    private synchronized void append(String more, boolean isLast) {
        text.append(more);
        ended = isLast;
        notifyAll();
    }
}
