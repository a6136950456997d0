package org.fabtally.agent.run;

import java.nio.file.Path;
import java.util.Optional;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.Store;
import org.fabtally.transport.LocalPort;

/** Notes in a directory where its readings come from, once this run has stored one: a port on the wrong fabric must not be remembered. */
final class Origin {
    private final Path directory;
    private final Store store;
    private final Provenance provenance;
    private final Optional<Long> newestAtStart;
    private boolean noted;

    Origin(Path directory, Store store, Provenance provenance) {
        this.directory = directory;
        this.store = store;
        this.provenance = provenance;
        this.newestAtStart = newest();
    }

    /** @param isLocalPort whether the port is one of this host's, which the next start should prefer */
    void noteOnceStored(LocalPort port, boolean isLocalPort) {
        if (noted || newest().equals(newestAtStart)) {
            return;
        }
        provenance.noteIn(directory);
        if (isLocalPort) {
            LastPort.remember(directory, port);
        }
        noted = true;
    }

    private Optional<Long> newest() {
        return store.extent().map(TimeRange::toMs);
    }
}
