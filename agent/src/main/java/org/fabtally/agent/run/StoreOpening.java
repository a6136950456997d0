package org.fabtally.agent.run;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.fabtally.agent.client.SocketClient;
import org.fabtally.agent.priority.Courtesy;
import org.fabtally.agent.service.DirectoryWait;
import org.fabtally.storage.DirectoryInUseException;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;
import org.slf4j.LoggerFactory;

/** Opens the agent's store, once whatever has the directory for the moment has let go of it. */
final class StoreOpening {
    private StoreOpening() {}

    /**
     * Opening waits for as long as a command reads the directory, perhaps into a pager. It runs aside, so that a stop
     * can give up on it without an interrupt, which would break its file operations.
     *
     * @throws CancellationException if {@code stop} completes first
     */
    static Store open(Path directory, StoreSettings limits, CompletableFuture<?> stop) {
        Runnable tell = () ->
                LoggerFactory.getLogger(StoreOpening.class).warn("Waiting for another fabtally to leave {}", directory);
        CompletableFuture<Store> opening = CompletableFuture.supplyAsync(
                () -> {
                    // The store's own threads start from this one. Journalling is done on the collector's.
                    Courtesy.UPKEEP.adopt();
                    return whenFree(directory, limits, DirectoryWait.PATIENCE, tell);
                },
                Waiting.aside("open-store"));
        while (!Waiting.awaitASecond(opening)) {
            if (stop.isDone()) {
                var unused = opening.thenAccept(Store::close);
                throw new CancellationException();
            }
        }
        return opening.join();
    }

    /** An agent that still listens in the directory is taken to stay, so that a second start fails at once. */
    static Store whenFree(Path directory, StoreSettings limits, Duration patience, Runnable beforeWaiting) {
        DirectoryWait wait = new DirectoryWait(patience);
        for (boolean isFirst = true; ; isFirst = false) {
            try {
                return Store.open(directory, limits);
            } catch (DirectoryInUseException held) {
                if (wait.isOver() || SocketClient.hasAgent(directory)) {
                    throw held;
                }
            }
            if (isFirst) {
                beforeWaiting.run();
            }
            wait.pause();
        }
    }
}
