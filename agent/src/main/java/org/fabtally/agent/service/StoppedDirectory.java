package org.fabtally.agent.service;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.client.SocketClient;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.settings.Settings;
import org.fabtally.model.FabtallyException;
import org.fabtally.storage.DirectoryInUseException;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;

/** Answers a query in this process, from a directory whose socket nobody listens on. */
public final class StoppedDirectory {
    private static final Duration FOR_EVER = Duration.ofDays(100 * 365);

    /** A command cannot know the flags that the agent runs with, so it must leave retention to the agent. */
    private static final StoreSettings KEEP_EVERYTHING =
            StoreSettings.DEFAULTS.withRetention(FOR_EVER, FOR_EVER, FOR_EVER).withDiskCapBytes(Long.MAX_VALUE / 1024);

    private StoppedDirectory() {}

    public static void ask(
            Path directory, Supplier<Settings> settings, Route route, Parameters parameters, Answer answer)
            throws IOException {
        if (Files.notExists(directory)) {
            throw new FabtallyException(("There is no history at %s. Start collecting with 'fabtally run', or name"
                            + " another directory with --data or --fabric.")
                    .formatted(directory));
        }
        DirectoryWait wait = new DirectoryWait(DirectoryWait.PATIENCE);
        do {
            Store opened;
            try {
                opened = open(directory, route);
            } catch (DirectoryInUseException held) {
                if (wait.isOver()) {
                    throw new FabtallyException(
                            directory + " is held by a process that answers no queries: an import, or an agent that"
                                    + " is starting or stopping. Ask again when that is done.",
                            held);
                }
                wait.pause();
                continue;
            }
            try (Store store = opened) {
                route.answer(new Source(directory, store, InstantSource.system(), settings, null), parameters, answer);
                return;
            }
        } while (!SocketClient.ask(directory, route.label(), parameters, answer));
    }

    private static Store open(Path directory, Route route) {
        Store readOnly = Store.openReadOnly(directory);
        if (route.access() != Route.Access.WRITE) {
            return readOnly;
        }
        // That showed there is a history, which opening for writing would otherwise create.
        readOnly.close();
        return Store.open(directory, KEEP_EVERYTHING);
    }
}
