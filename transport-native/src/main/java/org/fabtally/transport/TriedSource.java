package org.fabtally.transport;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A source whose first attempt is made ahead of time, so that a caller learns of a fault before it creates anything.
 * The first {@link #open} gets that attempt's outcome: no port is opened twice.
 */
public final class TriedSource implements ChannelSource {
    private static final long PATIENCE_SECONDS = 5;

    private final ChannelSource source;
    private final AtomicReference<@Nullable CompletableFuture<OpenChannel>> untaken;

    private TriedSource(ChannelSource source, CompletableFuture<OpenChannel> attempt) {
        this.source = source;
        this.untaken = new AtomicReference<>(attempt);
    }

    /**
     * Takes the source over. An attempt that hangs is left to go on.
     *
     * @throws org.fabtally.model.FabtallyException for a fault that waiting cannot mend; the source is then closed
     */
    public static ChannelSource of(ChannelSource source) {
        CompletableFuture<OpenChannel> attempt = CompletableFuture.supplyAsync(
                source::open, task -> Connector.thread(task).start());
        attempt.handle((channel, fault) -> true)
                .completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        try {
            if (attempt.isDone()) {
                outcomeOf(attempt);
            }
        } catch (ChannelLostException mayMend) {
            // The loop reports it, and tries again.
        } catch (RuntimeException e) {
            source.close();
            throw e;
        }
        return new TriedSource(source, attempt);
    }

    @Override
    public OpenChannel open() {
        CompletableFuture<OpenChannel> first = untaken.getAndSet(null);
        return first == null ? source.open() : outcomeOf(first);
    }

    @Override
    public String description() {
        return source.description();
    }

    @Override
    public void close() {
        CompletableFuture<OpenChannel> first = untaken.getAndSet(null);
        if (first != null) {
            var unused = first.thenAccept(OpenChannel::close);
        }
        source.close();
    }

    private static OpenChannel outcomeOf(CompletableFuture<OpenChannel> attempt) {
        try {
            return attempt.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException fault ? fault : e;
        }
    }
}
