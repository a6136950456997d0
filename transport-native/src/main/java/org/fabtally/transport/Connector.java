package org.fabtally.transport;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;

/** Opens a source on a thread of its own, with back-off, so that the loop never waits. One caller at a time. */
final class Connector implements AutoCloseable {
    private static final long FIRST_ATTEMPT_PATIENCE_SECONDS = 10;
    private static final long PAUSE_MS_MIN = 50;
    private static final long PAUSE_MS_MAX = 5000;

    private final ChannelSource source;
    private final ScheduledExecutorService opener = Executors.newSingleThreadScheduledExecutor(Connector::thread);
    private volatile Runnable afterAttempt = () -> {};
    private CompletableFuture<OpenChannel> attempt = new CompletableFuture<>();
    private String reason;
    private long pauseMs = PAUSE_MS_MIN;
    private boolean hasOpened;
    private long openedNanos;

    Connector(ChannelSource source) {
        this.source = source;
        reason = "No answer yet from " + source.description() + ". Check that it is running.";
    }

    /** A daemon, since an attempt may hang in a native library. */
    static Thread thread(Runnable task) {
        Thread thread = new Thread(task, "fabtally-connect");
        thread.setDaemon(true);
        return thread;
    }

    /** Throws a fault that waiting cannot mend. An attempt that hangs is left to go on. */
    void makeFirstAttempt() {
        schedule(0);
        attempt.handle((channel, fault) -> true)
                .completeOnTimeout(false, FIRST_ATTEMPT_PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        if (attempt.isCompletedExceptionally()) {
            retryOrThrow();
        }
    }

    void afterEachAttempt(Runnable action) {
        afterAttempt = action;
    }

    /** Hands over the channel if one has opened. Otherwise {@link #reason} says why not. */
    @Nullable
    OpenChannel take() {
        if (!attempt.isDone()) {
            return null;
        }
        if (attempt.isCompletedExceptionally()) {
            retryOrThrow();
            return null;
        }
        OpenChannel channel = attempt.join();
        attempt = new CompletableFuture<>();
        hasOpened = true;
        openedNanos = System.nanoTime();
        return channel;
    }

    String reason() {
        return reason;
    }

    void reopenAfter(ChannelLostException loss) {
        // A channel that is lost as soon as it opens goes on backing off.
        if (System.nanoTime() - openedNanos > TimeUnit.MILLISECONDS.toNanos(PAUSE_MS_MAX)) {
            pauseMs = PAUSE_MS_MIN;
        }
        retry(loss);
    }

    @Override
    public void close() {
        if (!attempt.cancel(false) && !attempt.isCompletedExceptionally()) {
            attempt.join().close();
        }
        opener.shutdownNow();
        try {
            // Bounded, because a call into a native library cannot be interrupted.
            opener.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        source.close();
    }

    private void retryOrThrow() {
        try {
            attempt.join();
        } catch (CompletionException e) {
            // While a driver reloads, its module, ports and permissions go and come back in any order.
            if (e.getCause() instanceof FabtallyException fault
                    && (hasOpened || fault instanceof ChannelLostException)) {
                retry(fault);
            } else {
                throw e.getCause() instanceof RuntimeException fault ? fault : e;
            }
        }
    }

    private void retry(FabtallyException fault) {
        reason = String.valueOf(fault.getMessage());
        schedule(pauseMs);
        pauseMs = Math.min(2 * pauseMs, PAUSE_MS_MAX);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the attempt.
    private void schedule(long delayMs) {
        CompletableFuture<OpenChannel> next = new CompletableFuture<>();
        attempt = next;
        opener.schedule(() -> open(next), delayMs, TimeUnit.MILLISECONDS);
    }

    private void open(CompletableFuture<OpenChannel> outcome) {
        try {
            OpenChannel channel = source.open();
            if (!outcome.complete(channel)) {
                channel.close();
            }
        } catch (RuntimeException | Error e) {
            outcome.completeExceptionally(e);
        }
        afterAttempt.run();
    }
}
