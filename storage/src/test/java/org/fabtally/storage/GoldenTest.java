package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import org.fabtally.model.Counter;
import org.fabtally.model.history.TimeRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A directory in format 1, with every tier and a journal, that must stay readable for ever. Never make it anew to get
 * this test to pass: a new format gets a directory of its own, from {@link #main}.
 */
class GoldenTest {
    private static final Path GOLDEN =
            Path.of(System.getProperty("fabtally.checkout"), "storage/src/test/golden/format-1");
    private static final int SWEEPS = 100;
    private static final long INTERVAL_MS = 45_000;
    private static final StoreSettings SETTINGS = Stores.SETTINGS
            .withWindowSweeps(16)
            .withRetention(Duration.ofMinutes(20), Duration.ofMinutes(40), Duration.ofDays(1));

    private static RandomFabric fabric() {
        return new RandomFabric(1, 70);
    }

    /** Takes a scratch directory, and the directory to make. */
    public static void main(String[] arguments) {
        try (Store store = Store.open(Path.of(arguments[0]), SETTINGS)) {
            RandomFabric fabric = fabric();
            store.shelf().put("mark/golden", new byte[] {1, 2, 3});
            for (int i = 0; i < SWEEPS; i++) {
                Stores.store(store, fabric.next(INTERVAL_MS));
                store.settle();
            }
            store.backup(Path.of(arguments[1]));
        }
    }

    @Test
    void theFirstFormatReadsAsItWasWrittenAndCanBeCarriedOn(@TempDir Path copy) throws IOException {
        RandomFabric fabric = fabric();
        Truth truth = new Truth();
        for (int i = 0; i < SWEEPS; i++) {
            truth.add(fabric.next(INTERVAL_MS));
        }
        Stores.copy(GOLDEN, copy);
        try (Store store = Store.openReadOnly(copy)) {
            assertThat(store.status().tiers()).allMatch(tier -> tier.bytes() > 0);
            assertThat(store.status().journalSweeps()).isEqualTo(4);
            check(store, truth);
            truth.checkResumption(store.resumption(), true);
        }
        try (Store store = Store.open(copy, SETTINGS)) {
            Stores.record(store, fabric, truth, 20, INTERVAL_MS);
            store.settle();
            check(store, truth);
        }
    }

    private static void check(Store store, Truth truth) {
        BitSet ports = Truth.allPorts(store);
        TimeRange raw = store.status().tiers().get(0).range();
        truth.checkReadings(store, raw, 0, ports, Counter.FIRST_SET_BITS);
        truth.checkSweeps(store, raw);
        truth.checkReadings(store, Truth.ALWAYS, 3_600_000, ports, Counter.FIRST_SET_BITS);
        for (int start = 0; start < SWEEPS; start += 9) {
            truth.checkIncreases(
                    store, new TimeRange(truth.timeOf(start), truth.lastMs()), ports, Counter.FIRST_SET_BITS);
        }
        truth.checkCatalogue(store, Truth.ALWAYS);
        assertThat(store.shelf().get("mark/golden").orElseThrow()).containsExactly(1, 2, 3);
        assertThat(store.verify().damage()).isEmpty();
    }
}
