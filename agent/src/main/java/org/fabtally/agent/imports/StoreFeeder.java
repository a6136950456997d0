package org.fabtally.agent.imports;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.BulkLoad;
import org.jspecify.annotations.Nullable;

/** Runs a bulk load on a thread of its own, behind a bounded queue, and abandons it if the process is told to stop. */
final class StoreFeeder implements AutoCloseable {
    /** About 30 MB of sweeps: enough for the parser to go on while the store closes a window. */
    private static final int BLOCKS_QUEUED_MAX = 1024;

    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> new Thread(work, "import-store"));
    private final Semaphore room = new Semaphore(BLOCKS_QUEUED_MAX);
    private final Thread onSignal = new Thread(this::abandon, "abandon-import");
    private volatile boolean abandoned;

    /** Guarded by this, which is held while the load works. */
    private @Nullable BulkLoad load;

    /** The last append that was queued. Once one has failed, so has each that follows it. */
    private CompletableFuture<Void> appended = CompletableFuture.completedFuture(null);

    StoreFeeder() {
        Runtime.getRuntime().addShutdownHook(onSignal);
    }

    synchronized void open(Supplier<BulkLoad> opener) {
        if (!abandoned) {
            load = opener.get();
        }
    }

    /** Blocks while the queue is full, and throws what an earlier append failed with. */
    void append(Recording recording) {
        Sweep sweep = recording.sweep();
        int blocks = sweep == null ? 1 : Math.min(sweep.blocks().size(), BLOCKS_QUEUED_MAX / 2);
        if (appended.isCompletedExceptionally()) {
            awaitAppends();
        }
        room.acquireUninterruptibly(blocks);
        appended = appended.thenRunAsync(() -> store(recording), thread)
                .whenComplete((done, failure) -> room.release(blocks));
    }

    BulkLoad.Summary commit() {
        awaitAppends();
        synchronized (this) {
            return openLoad().commit();
        }
    }

    /** Without a commit, this removes all that was written. */
    @Override
    public void close() {
        abandon();
        thread.shutdown();
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException ignored) {
            // The process is ending, and the hook has nothing left to do.
        }
    }

    private synchronized void store(Recording recording) {
        openLoad().append(recording);
    }

    private BulkLoad openLoad() {
        if (abandoned || load == null) {
            throw new FabtallyException("The import was interrupted, and nothing was stored.");
        }
        return load;
    }

    private void awaitAppends() {
        try {
            appended.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void abandon() {
        abandoned = true;
        synchronized (this) {
            if (load != null) {
                load.close();
                load = null;
            }
        }
    }
}
