package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.storage.Stores.SETTINGS;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.BitSet;
import java.util.List;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.Tier;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.files.Disk;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
    private static final long MINUTE_MS = 60_000;
    private static final long HOUR_MS = 60 * MINUTE_MS;
    private static final Counter COUNTER = Counter.TRANSMIT_DATA_BYTES;
    private static final StoreSettings BRIEF =
            SETTINGS.withRetention(Duration.ofMinutes(30), Duration.ofHours(2), Duration.ofDays(3));

    @TempDir
    Path directory;

    private final Truth truth = new Truth();
    private final RandomFabric fabric = new RandomFabric(8, 100);

    private long ageMs(Store store, Tier tier) {
        return store.status().tiers().get(tier.ordinal()).range().lengthMs();
    }

    @Test
    void eachTierReachesBackAsFarAsItsRetention() {
        try (Store store = Store.open(directory, BRIEF.withWindowSweeps(20))) {
            Stores.record(store, fabric, truth, 600, 30_000);
            store.settle();
            assertThat(ageMs(store, Tier.RAW)).isBetween(29 * MINUTE_MS, 70 * MINUTE_MS);
            assertThat(ageMs(store, Tier.MINUTE)).isBetween(119 * MINUTE_MS, 180 * MINUTE_MS);
            assertThat(ageMs(store, Tier.HOUR)).isEqualTo(truth.lastMs() - truth.timeOf(0));
        }
    }

    @Test
    void whenHoursExpireAnIncreaseCountsFromWhatIsLeftAndOldEventsGo() {
        try (Store store = Store.open(directory, BRIEF)) {
            Stores.record(store, fabric, truth, 400, HOUR_MS);
            store.settle();
            TimeRange extent = store.extent().orElseThrow();
            assertThat(extent.lengthMs()).isBetween(71 * HOUR_MS, 110 * HOUR_MS);

            Increases increases = store.increases(Truth.ALWAYS, Truth.allPorts(store), COUNTER.bit());
            assertThat(increases.range()).isEqualTo(new TimeRange(extent.fromMs() - HOUR_MS, extent.toMs()));
            truth.checkIncreases(store, increases.range(), Truth.allPorts(store), Counter.FIRST_SET_BITS);
            assertThat(store.totalsAt(truth.timeOf(5), Truth.allPorts(store), COUNTER.bit())
                            .readAtMs(0))
                    .isZero();
            truth.checkCatalogue(store, extent);
            assertThat(Truth.eventsIn(store, Event.Kind.LINK_DOWN).get(0).timeMs())
                    .isGreaterThan(extent.fromMs() - 72 * HOUR_MS);
        }
    }

    @Test
    void nothingExpiresWhileNothingIsRecordedOrWhileTheClockIsBehind() {
        StoreSettings behind = BRIEF.withClock(InstantSource.fixed(Instant.ofEpochMilli(RandomFabric.START_MS)));
        try (Store store = Store.open(directory.resolve("behind"), behind)) {
            Stores.record(store, fabric, truth, 200, 30_000);
            store.settle();
            truth.checkAll(store);
        }
        Truth brief = truth.prefix(50);
        try (Store store = Store.open(directory.resolve("idle"), BRIEF.withWindowSweeps(10))) {
            brief.recordings.forEach(recording -> Stores.store(store, recording));
            store.settle();
            brief.checkAll(store);
        }
    }

    @Test
    void theDiskCapDropsTheFinestTierFirstReturnsTheSpaceAndWarnsOnce() throws IOException {
        long capBytes = 1_500_000;
        try (Store store = Store.open(directory, SETTINGS.withDiskCapBytes(capBytes))) {
            Stores.record(store, fabric, truth, 3000, 3000);
            store.settle();
            assertThat(ageMs(store, Tier.RAW)).isLessThan(HOUR_MS);
            assertThat(ageMs(store, Tier.MINUTE)).isEqualTo(truth.lastMs() - truth.timeOf(0));
            assertThat(Truth.eventsIn(store, Event.Kind.DISK_CAP_REACHED)).hasSize(1);
            truth.checkIncreases(store, Truth.ALWAYS, Truth.allPorts(store), COUNTER.bit());
        }
        assertThat(Disk.sizeOf(directory)).isLessThan(capBytes * 6 / 5);
    }

    @Test
    void aCursorOutlivesWindowCloseAndRetentionAndThenLetsTheSpaceGo() {
        try (Store store = Store.open(directory, BRIEF.withWindowSweeps(50))) {
            Stores.record(store, fabric, truth, 420, 3000);
            store.settle();
            BitSet ports = Truth.allPorts(store);
            long heldBytes;
            try (Readings rows = store.readings(Truth.ALWAYS, 0, ports, COUNTER.bit(), false)) {
                Truth seen = truth.prefix(420);
                Stores.record(store, fabric, truth, 3, 24 * HOUR_MS);
                Stores.record(store, fabric, truth, 100, 1000);
                store.settle();
                assertThat(ageMs(store, Tier.RAW)).isLessThan(4 * 24 * HOUR_MS);
                assertThat(Truth.sweepsIn(store, new TimeRange(0, truth.timeOf(300))))
                        .isEmpty();
                heldBytes = store.status().sizeBytes();
                for (Sweep sweep : seen.sweeps) {
                    ports.stream().filter(sweep::wasRead).forEach(port -> {
                        assertThat(rows.next()).isTrue();
                        assertThat(rows.total(COUNTER)).isEqualTo(sweep.total(port, COUNTER));
                    });
                }
            }
            store.settle();
            assertThat(store.status().sizeBytes()).isLessThan(heldBytes * 3 / 4);
            assertThat(Truth.eventsIn(store, Event.Kind.DAMAGE_FOUND)).isEmpty();
        }
    }

    @Test
    void aCapHoldsEvenIfItIsLessThanHalfAnHourOfReadings() {
        long capBytes = 1_000_000;
        try (Store store =
                Store.open(directory, SETTINGS.withDiskCapBytes(capBytes).withWindowSweeps(20))) {
            Stores.record(store, fabric, truth, 1500, 200);
            store.settle();
            assertThat(store.status().sizeBytes()).isLessThan(capBytes * 5 / 4);
            assertThat(ageMs(store, Tier.RAW)).isLessThan(ageMs(store, Tier.MINUTE));
            assertThat(store.extent().orElseThrow().fromMs()).isEqualTo(truth.timeOf(0));
        }
    }

    @Test
    void growthPerDayIsWhatADayAdds() {
        try (Store store = Store.open(directory, SETTINGS)) {
            Stores.record(store, fabric, truth, 1200, 18_000);
            store.settle();
            StoreStatus status = store.status();
            long quarterDayBytes =
                    status.tiers().stream().mapToLong(StoreStatus.Reach::bytes).sum();
            assertThat(status.growthBytesPerDay().orElseThrow())
                    .isBetween(quarterDayBytes * 36 / 10, quarterDayBytes * 44 / 10);
        }
    }

    @Test
    void growthWaitsForEnoughSweepsAndFollowsANewInterval() {
        try (Store store = Store.open(directory, SETTINGS.withWindowSweeps(20))) {
            Stores.record(store, fabric, truth, 2, 1000);
            assertThat(store.status().growthBytesPerDay()).isEmpty();
            Stores.record(store, fabric, truth, 98, 1000);
            store.settle();
            long eachSecond = store.status().growthBytesPerDay().orElseThrow();
            Stores.record(store, fabric, truth, 2, 300_000);
            assertThat(store.status().growthBytesPerDay()).isEmpty();
            for (int more : new int[] {10, 8}) {
                Stores.record(store, fabric, truth, more, 300_000);
                store.settle();
                assertThat(store.status().growthBytesPerDay().orElseThrow())
                        .isBetween(eachSecond / 600, eachSecond / 50);
            }
            List<StoreStatus.Reach> tiers = store.status().tiers();
            assertThat(tiers.get(0).sharedBytes())
                    .isPositive()
                    .isLessThanOrEqualTo(tiers.get(1).bytes());
        }
    }

    @Test
    void smallWindowsDoNotLeaveAFileEach() throws IOException {
        try (Store store = Store.open(directory, SETTINGS.withWindowSweeps(1))) {
            Stores.record(store, new RandomFabric(1, 4), truth, 140, 1000);
            store.settle();
            truth.checkAll(store);
        }
        assertThat(Stores.files(directory, ".sst")).hasSizeLessThan(40);
    }
}
