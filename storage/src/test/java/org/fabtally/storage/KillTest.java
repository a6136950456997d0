package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.history.Recorder.Resumption;
import org.fabtally.model.history.Tier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KillTest {
    @TempDir
    Path directory;

    @TempDir
    Path scratch;

    private Child recorder(long seed) throws IOException {
        return new Child(List.of(), scratch, RecorderProcess.class, directory.toString(), Long.toString(seed));
    }

    static LongStream seeds() {
        return LongStream.range(0, Stores.LONG ? 10 : 1);
    }

    /** The recorder outruns the store's own thread, so that is nearly always closing, summing or dropping windows. */
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void aKillAtAnyMomentLosesAndDoublesNothing(long seed) throws IOException {
        Random random = new Random(seed);
        RandomFabric fabric = new RandomFabric(seed, RecorderProcess.PORTS);
        Truth truth = new Truth();
        for (int round = 0; round < (Stores.LONG ? 20 : 4); round++) {
            long shown = runAndKill(seed, round == 0 ? 150 : random.nextInt(40), random.nextInt(20_000_000));
            try (Store store = Store.openReadOnly(directory)) {
                Resumption resumption = store.resumption();
                long stored = resumption.lastSweep().info().id();
                assertThat(stored).isGreaterThanOrEqualTo(Math.max(shown, truth.sweeps.size()));
                while (truth.sweeps.size() < stored) {
                    truth.add(fabric.next(RecorderProcess.INTERVAL_MS));
                }
                truth.checkResumption(resumption, true);
                truth.checkCatalogue(store, Truth.ALWAYS);
                truth.checkReadings(store, Truth.ALWAYS, 3_600_000, Truth.allPorts(store), Counter.FIRST_SET_BITS);
                List<StoreStatus.Reach> tiers = store.status().tiers();
                truth.checkSweeps(store, tiers.get(Tier.RAW.ordinal()).range());
                assertThat(tiers.get(Tier.MINUTE.ordinal()).range().fromMs()).isGreaterThan(truth.timeOf(0));
                assertThat(store.verify().damage()).isEmpty();
                assertThat(Truth.eventsIn(store, Event.Kind.DAMAGE_FOUND)).isEmpty();
            }
        }
    }

    private long runAndKill(long seed, int sweeps, long thenNanos) throws IOException {
        try (Child child = recorder(seed)) {
            child.await("open");
            for (int i = 0; i < sweeps; i++) {
                child.await("stored");
            }
            // Not a wait for anything: it only spreads the moment of the kill.
            LockSupport.parkNanos(thenNanos);
            child.kill();
            while (child.nextLine() != null) {
                assertThat(child.transcript()).doesNotContain("ERROR", "Exception");
            }
            return child.transcript()
                    .lines()
                    .filter(line -> line.matches("stored \\d+"))
                    .mapToLong(line -> Long.parseLong(line.substring("stored ".length())))
                    .max()
                    .orElse(0);
        }
    }

    @Test
    void anotherProcessIsRefusedAndToldWhoHoldsTheDirectory() throws IOException {
        try (Child child = recorder(1)) {
            child.await("open");
            assertThat(child.transcript()).as("all that opening prints").isEqualTo("open\n");
            assertThatThrownBy(() -> Store.open(directory, Stores.SETTINGS))
                    .isInstanceOf(DirectoryInUseException.class)
                    .hasMessageContaining("pid " + child.pid());
            assertThatThrownBy(() -> Store.openReadOnly(directory))
                    .isInstanceOf(DirectoryInUseException.class)
                    .hasMessageContaining("pid " + child.pid());
        }
    }

    @Test
    void anAgentWaitsForReadersAndSaysSo() throws IOException {
        Store.open(directory, Stores.SETTINGS).close();
        Store reader = Store.openReadOnly(directory);
        // Closing a second reader must not drop the first one's lock.
        Store.openReadOnly(directory).close();
        List<String> showingWarnings = List.of("env", "JAVA_TOOL_OPTIONS=-Dfabtally.log=WARN");
        try (Child child = new Child(showingWarnings, scratch, RecorderProcess.class, directory.toString(), "1")) {
            child.await("WARN DirectoryLock: Waiting for the queries");
            assertThat(reader.extent()).isEmpty();
            reader.close();
            child.await("stored");
        }
    }
}
