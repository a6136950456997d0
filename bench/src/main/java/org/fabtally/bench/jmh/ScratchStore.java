package org.fabtally.bench.jmh;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import org.fabtally.bench.store.Folders;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;

/** A real store in a directory that goes when it is closed. */
record ScratchStore(Path directory, Store store) implements AutoCloseable {
    static ScratchStore open() {
        Path directory;
        try {
            directory = Files.createTempDirectory(Folders.work(), "jmh");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        StoreSettings settings = StoreSettings.DEFAULTS.withClock(InstantSource.fixed(BusyFabric.START));
        return new ScratchStore(directory, Store.open(directory, settings));
    }

    void append(List<Recording> recordings) {
        for (Recording recording : recordings) {
            if (!store.append(recording, () -> 0)) {
                throw new IllegalStateException(store.status().pausedBecause());
            }
        }
    }

    @Override
    public void close() throws IOException {
        store.close();
        Folders.delete(directory);
    }
}
