package org.fabtally.storage;

import java.nio.file.Path;
import java.time.Duration;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.Recording;

/** Records as fast as it can until it is killed, and prints the id of each sweep once a query has shown it. */
final class RecorderProcess {
    static final int PORTS = 24;
    static final long INTERVAL_MS = 40_000;
    /** Every few sweeps close a window, and every few windows build a tier and expire something. */
    static final StoreSettings SETTINGS = Stores.SETTINGS
            .withWindowSweeps(4)
            .withRetention(Duration.ofMinutes(8), Duration.ofMinutes(40), Duration.ofDays(3650));

    private RecorderProcess() {}

    public static void main(String[] arguments) {
        Store store = Store.open(Path.of(arguments[0]), SETTINGS);
        RandomFabric fabric = new RandomFabric(Long.parseLong(arguments[1]), PORTS);
        Sweep last = store.resumption().lastSweep();
        System.out.println("open");
        while (true) {
            Recording recording = fabric.next(INTERVAL_MS);
            Sweep sweep = recording.sweep();
            if (last == null || sweep.info().id() > last.info().id()) {
                Stores.store(store, recording);
                if (store.extent().orElseThrow().toMs() == sweep.info().timeMs()) {
                    System.out.println("stored " + sweep.info().id());
                }
            }
        }
    }
}
