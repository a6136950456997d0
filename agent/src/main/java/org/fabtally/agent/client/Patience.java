package org.fabtally.agent.client;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.fabtally.agent.text.Durations;
import org.fabtally.model.FabtallyException;

/**
 * Tells a slow query from a frozen agent. A query may be silent for as long as it needs, provided that the agent still
 * answers a question about its health. Calls that may block run aside, so that they can be given up on.
 */
final class Patience implements AutoCloseable {
    static final Duration USUAL = Duration.ofSeconds(10);

    private final String agent;
    private final Duration spell;
    private final Callable<?> askHealth;
    private final ExecutorService aside = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "client");
        thread.setDaemon(true);
        return thread;
    });

    /**
     * @param agent as a message names it
     * @param spell how long the query, and then the question about health, may go unanswered
     */
    Patience(String agent, Duration spell, Callable<?> askHealth) {
        this.agent = agent;
        this.spell = spell;
        this.askHealth = askHealth;
    }

    <T> T await(Callable<T> call) throws IOException {
        Future<T> result = aside.submit(call);
        try {
            while (!endsInTime(result)) {
                if (!endsInTime(aside.submit(askHealth)) && !result.isDone()) {
                    throw new FabtallyException(
                            "%s has answered nothing for %s. Check whether it is suspended, or its host is stuck."
                                    .formatted(agent, Durations.format(spell.multipliedBy(2))));
                }
            }
            return result.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException fault) {
                throw fault;
            }
            throw e.getCause() instanceof IOException fault ? fault : new IOException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FabtallyException("Interrupted while waiting for the agent.", e);
        }
    }

    /** Each read changes threads, so buffer it. */
    InputStream watching(InputStream in) {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                return await(in::read);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return await(() -> in.read(bytes, offset, length));
            }
        };
    }

    /** For clearing up after a read that was given up on, which may hold a lock for ever. */
    void withoutWaiting(Runnable task) {
        aside.execute(task);
    }

    @Override
    public void close() {
        aside.shutdownNow();
    }

    private boolean endsInTime(Future<?> call) throws InterruptedException {
        try {
            call.get(spell.toNanos(), TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException refusedPromptly) {
            return true;
        } catch (TimeoutException e) {
            return false;
        }
    }
}
