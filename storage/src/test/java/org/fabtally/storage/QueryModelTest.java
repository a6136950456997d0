package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.storage.Stores.SETTINGS;

import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.Random;
import java.util.stream.LongStream;
import org.fabtally.model.Counter;
import org.fabtally.model.history.TimeRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every query, on random histories, against the plain answer. */
class QueryModelTest {
    private static final long HOUR_MS = 3_600_000;
    private static final long[] INTERVALS_MS = {
        100, 1000, 10_000, 45_000, 45_000, 60_000, 600_000, HOUR_MS, 24 * HOUR_MS
    };
    private static final long[] STEPS_MS = {0, 7000, 60_000, 90_000, 300_000, HOUR_MS, 10_000_000, 168 * HOUR_MS};
    private static final Duration AGES = Duration.ofDays(36_500);

    @TempDir
    Path directory;

    private final Truth truth = new Truth();

    static LongStream seeds() {
        return LongStream.range(0, Stores.LONG ? 20 : 2);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void everyAnswerIsExactWhileNothingExpires(long seed) {
        Random random = new Random(seed);
        StoreSettings settings = SETTINGS.withRetention(AGES, AGES, AGES).withWindowSweeps(5 + random.nextInt(40));
        RandomFabric fabric = new RandomFabric(seed, seed % 3 == 0 ? 300 : 70);
        for (int run = 0; run < 3; run++) {
            try (Store store = Store.open(directory, settings)) {
                truth.checkResumption(store.resumption(), true);
                for (int phase = 0; phase < 3; phase++) {
                    recordPhase(store, fabric, random);
                    ask(store, random, true);
                }
                store.settle();
            }
        }
        try (Store store = Store.openReadOnly(directory)) {
            truth.checkAll(store);
            truth.checkResumption(store.resumption(), true);
            ask(store, random, true);
            assertThat(store.verify().damage()).isEmpty();
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void coarserTiersAnswerExactlyForWhatHasExpired(long seed) {
        Random random = new Random(seed + 1000);
        StoreSettings settings = SETTINGS.withRetention(Duration.ofMinutes(20), Duration.ofHours(5), AGES)
                .withWindowSweeps(5 + random.nextInt(40));
        RandomFabric fabric = new RandomFabric(seed, 70);
        for (int run = 0; run < 3; run++) {
            try (Store store = Store.open(directory, settings)) {
                truth.checkResumption(store.resumption(), true);
                Stores.record(store, fabric, truth, 70, 40_000);
                for (int phase = 0; phase < 3; phase++) {
                    recordPhase(store, fabric, random);
                    store.settle();
                    ask(store, random, false);
                }
            }
        }
        try (Store store = Store.open(directory, settings)) {
            Stores.record(store, fabric, truth, 50, HOUR_MS);
            store.settle();
            assertThat(store.totalsAt(truth.timeOf(20), new BitSet(), 0).resolutionMs())
                    .isEqualTo(HOUR_MS);
            ask(store, random, false);
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void aBulkLoadAnswersAlikeAndCanBeCarriedOn(long seed) {
        Random random = new Random(seed + 2000);
        StoreSettings settings = SETTINGS.withRetention(AGES, AGES, AGES).withWindowSweeps(5 + random.nextInt(100));
        RandomFabric fabric = new RandomFabric(seed, seed % 3 == 1 ? 300 : 70);
        try (BulkLoad load = Store.load(directory, settings)) {
            for (int phase = 0; phase < 5; phase++) {
                long intervalMs = INTERVALS_MS[random.nextInt(INTERVALS_MS.length)];
                for (int i = random.nextInt(80); i >= 0; i--) {
                    load.append(truth.add(fabric.next(intervalMs)));
                }
            }
            assertThat(load.commit().sweeps()).isEqualTo(truth.sweeps.size());
        }
        try (Store store = Store.open(directory, settings)) {
            truth.checkResumption(store.resumption(), true);
            recordPhase(store, fabric, random);
            ask(store, random, true);
            truth.checkAll(store);
        }
    }

    @Test
    void flagsOverManyMonthsAreTheSameWhenAskedAgain() {
        Random random = new Random(7);
        try (Store store =
                Store.open(directory, SETTINGS.withRetention(AGES, AGES, AGES).withWindowSweeps(9))) {
            Stores.record(store, new RandomFabric(7, 70), truth, 250, 24 * HOUR_MS);
            for (int i = 0; i < 6; i++) {
                TimeRange range =
                        new TimeRange(truth.timeOf(random.nextInt(80)), truth.timeOf(249 - random.nextInt(80)));
                BitSet ports = Truth.allPorts(store);
                ports.clear(0, 60 - 12 * i);
                truth.checkIncreases(store, range, ports, 1);
            }
        }
    }

    private void recordPhase(Store store, RandomFabric fabric, Random random) {
        if (random.nextInt(8) == 0) {
            Stores.record(store, fabric, truth, 1, 2000 * HOUR_MS);
        }
        Stores.record(store, fabric, truth, 1 + random.nextInt(70), INTERVALS_MS[random.nextInt(INTERVALS_MS.length)]);
    }

    private void ask(Store store, Random random, boolean everyReadingSurvives) {
        assertThat(store.extent()).contains(new TimeRange(truth.timeOf(0), truth.lastMs()));
        for (int i = 0; i < 8; i++) {
            long a = someTime(random);
            long b = someTime(random);
            TimeRange range = i == 0 ? Truth.ALWAYS : new TimeRange(Math.min(a, b), Math.max(a, b));
            BitSet ports = Truth.allPorts(store);
            ports.and(BitSet.valueOf(
                    random.longs(5).map(bits -> bits & random.nextLong()).toArray()));
            long counters = random.nextBoolean() ? 1L << random.nextInt(8) : random.nextLong() & Counter.FIRST_SET_BITS;
            truth.checkTotals(store, a, ports, counters);
            truth.checkIncreases(store, range, ports, counters);
            truth.checkCatalogue(store, range);
            if (everyReadingSurvives) {
                truth.checkSweeps(store, range);
                truth.checkReadings(store, range, STEPS_MS[random.nextInt(STEPS_MS.length)], ports, counters);
                long unitMs = i % 2 == 0 ? HOUR_MS : 60_000;
                long fromMs = Math.min(a, b) / unitMs * unitMs;
                truth.checkReadings(
                        store,
                        new TimeRange(fromMs + 1, Math.max(a, b) / unitMs * unitMs + unitMs),
                        unitMs,
                        ports,
                        counters);
            } else if (i < 2) {
                truth.checkReadings(store, Truth.ALWAYS, HOUR_MS * (1 + 4 * i), ports, counters);
            }
        }
    }

    private long someTime(Random random) {
        int index = random.nextInt(6) == 0 ? 0 : random.nextInt(truth.sweeps.size());
        return truth.timeOf(index) + random.nextInt(3) - 1;
    }
}
