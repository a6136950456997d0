package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fabtally.storage.Stores.SETTINGS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.Recorder.Resumption;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.replica.Feed;
import org.fabtally.storage.replica.Follower;
import org.fabtally.storage.replica.Follower.Progress;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One store copies another, and must then give the plain answers for what the other recorded. */
class FollowerTest {
    private static final Duration AGES = Duration.ofDays(36_500);
    private static final Duration LIMIT = Duration.ofHours(1);
    private static final int PORTS = 70;

    @TempDir
    Path directory;

    private final Truth truth = new Truth();
    private final RandomFabric fabric = new RandomFabric(3, PORTS);
    private final List<Store> opened = new ArrayList<>();
    private long nowMs = RandomFabric.START_MS;
    private StoreSettings settings =
            SETTINGS.withRetention(AGES, AGES, AGES).withWindowSweeps(7).withClock(() -> Instant.ofEpochMilli(nowMs));

    @AfterEach
    void closeStores() {
        opened.forEach(Store::close);
    }

    @Test
    void followsSweepBySweepWithoutFetchingAWindowTwice() {
        Store master = open("master");
        Store standby = open("standby");
        Follower follower = standby.follower(LIMIT);
        record(master, 1, 1000);
        catchUp(follower, master);
        for (int sweep = 0; sweep < 16; sweep++) {
            record(master, 1, 1000);
            master.settle();
            assertThat(master.feed().held(follower.tip()).everything()).isFalse();
            byte[] parcel = master.feed().parcelFor(follower.tip());
            assertThat(parcel[0]).as("the tag of a segment or a commit").isIn((byte) 3, (byte) 4);
            assertThat(follower.take(parcel)).isEqualTo(Progress.LEVEL);
            assertThat(master.feed().held(follower.tip())).isEqualTo(new Feed.Held(sweep + 2, true));
        }
        assertWhole(standby);
    }

    @Test
    void catchesUpOnTiersThatHaveOutlivedTheirReadings() {
        settings = settings.withRetention(Duration.ofMinutes(20), Duration.ofHours(5), AGES);
        Store master = open("master");
        Store standby = open("standby");
        record(master, 10, 40_000);
        catchUp(standby.follower(LIMIT), master);
        record(master, 60, 1_800_000);
        record(master, 200, 40_000);
        master.settle();
        assertThat(master.totalsAt(truth.timeOf(20), new BitSet(), 0).resolutionMs())
                .isEqualTo(3_600_000);

        for (Store copy : List.of(standby, open("newcomer"))) {
            catchUp(copy.follower(LIMIT), master);
            copy.settle();
            truth.checkResumption(copy.resumption(), true);
            truth.checkCatalogue(copy, Truth.ALWAYS);
            for (int sweep = 0; sweep < truth.sweeps.size(); sweep += 29) {
                TimeRange range = new TimeRange(truth.timeOf(sweep) - 1, truth.lastMs());
                truth.checkIncreases(copy, range, Truth.allPorts(copy), Counter.FIRST_SET_BITS);
            }
            assertThat(copy.verify().damage()).isEmpty();
        }
    }

    @Test
    void aCopyThatIsCutShortIsAWholeHistoryAndCanLeapToTheNewestTotals() throws IOException {
        settings = settings.withWindowSweeps(1);
        Store master = open("master");
        record(master, 72, 1000);
        master.settle();
        for (String name : List.of("standby", "heir")) {
            try (Store copy = open(name)) {
                Follower follower = copy.follower(LIMIT);
                while (copy.extent().isEmpty()) {
                    assertThat(follower.take(master.feed().parcelFor(follower.tip())))
                            .isEqualTo(Progress.BEHIND);
                }
            }
        }
        Path preview = directory.resolve("standby/preview");
        byte[] damaged = Files.readAllBytes(preview);
        damaged[damaged.length / 2] ^= 1;
        Files.write(preview, damaged);

        Store standby = open("standby");
        assertThat(standby.follower(LIMIT).leapToNewest()).isEmpty();
        truth.prefix(64).checkAll(standby);
        assertThat(standby.resumption().portNotes()).isEmpty();
        assertThat(master.feed().held(standby.follower(LIMIT).tip()).sweepId()).isZero();
        catchUp(standby.follower(LIMIT), master);
        assertWhole(standby);
        assertThat(preview).doesNotExist();

        Store heir = open("heir");
        assertThat(heir.follower(LIMIT).leapToNewest()).contains(new TimeRange(truth.timeOf(63), truth.lastMs()));
        assertThat(heir.follower(LIMIT).leapToNewest()).isEmpty();
        assertSameAfterAGap(heir.resumption(), master.resumption());
        assertThat(heir.verify().damage()).isEmpty();
        assertThatThrownBy(() -> catchUp(master.follower(Duration.ZERO), heir)).hasMessageContaining("ha.drop_limit");
    }

    private static void assertSameAfterAGap(Resumption ours, Resumption theirs) {
        assertThat(ours.portNotes()).isNotEmpty().usingRecursiveComparison().isEqualTo(theirs.portNotes());
        assertThat(ours.topology().nodes()).hasSameElementsAs(theirs.topology().nodes());
        for (int id = 0; id < theirs.topology().portCount(); id++) {
            assertThat(ours.topology().port(id)).isEqualTo(theirs.topology().port(id));
            assertThat(ours.lastSweep().readAtMs(id))
                    .isEqualTo(theirs.lastSweep().readAtMs(id));
            assertThat(ours.lastSweep().quality(id).gap())
                    .isEqualTo(ours.lastSweep().wasRead(id));
            for (Counter counter : Counter.ALL) {
                assertThat(ours.lastSweep().total(id, counter))
                        .as("%s of port %d", counter, id)
                        .isEqualTo(theirs.lastSweep().total(id, counter));
            }
        }
    }

    @ParameterizedTest(name = "{0} sweeps apart, every {1} ms")
    @CsvSource({"0, 1000", "2, 1000", "16, 1001", "16, 125000"})
    void theLoserDropsWhatItRecordedSinceTheFork(int apart, long intervalMs) {
        Store loser = open("loser");
        Store winner = open("winner");
        record(loser, 17, 1000);
        catchUp(winner.follower(LIMIT), loser);
        recordAlone(loser, 17, apart, intervalMs);
        record(winner, 30, 1000);
        loser.settle();
        Readings underWay = loser.readings(Truth.ALWAYS, 0, Truth.allPorts(loser), 1, false);

        catchUp(loser.follower(LIMIT), winner);

        if (apart > 0) {
            assertThatThrownBy(underWay::close).hasMessageContaining("Ask again");
        } else {
            underWay.close();
        }
        assertWhole(loser);
        record(loser, 10, 1000);
        loser.close();
        assertWhole(open("loser"));
    }

    @Test
    void aStandbyThatRestartsWithinAWindowCarriesOn() {
        Store master = open("master");
        for (int run = 0; run < 4; run++) {
            record(master, 3, 1000);
            try (Store standby = open("standby")) {
                catchUp(standby.follower(LIMIT), master);
                assertWhole(standby);
            }
        }
    }

    @Test
    void recordingOutsideTheGroupIsAForkToo() {
        Store master = open("master");
        record(master, 7, 1000);
        try (Store standby = open("standby")) {
            catchUp(standby.follower(LIMIT), master);
        }
        try (Store alone = Store.open(directory.resolve("standby"), settings)) {
            recordAlone(alone, 7, 7, 1000);
        }
        record(master, 9, 1000);

        Store standby = open("standby");
        catchUp(standby.follower(LIMIT), master);
        assertWhole(standby);
    }

    @Test
    void aHistoryThatTheMasterLacksIsLeftUntouched() {
        Store veteran = open("veteran");
        Store stale = open("stale");
        record(veteran, 3, 1000);
        catchUp(stale.follower(LIMIT), veteran);
        record(veteran, 10, 600_000);
        recordAlone(stale, 3, 1, 7_000_000);
        Store stranger = open("stranger");
        recordAlone(stranger, 0, 1, 1000);

        assertThatThrownBy(() -> catchUp(veteran.follower(LIMIT), stale))
                .hasMessageContainingAll("that the master lacks", "ha.drop_limit");
        assertThatThrownBy(() -> catchUp(veteran.follower(LIMIT), stranger)).hasMessageContaining("not a copy");
        assertWhole(veteran);

        catchUp(veteran.follower(Duration.ofDays(1)), stranger);
        assertThat(Truth.sweepsIn(veteran, Truth.ALWAYS)).isEqualTo(Truth.sweepsIn(stranger, Truth.ALWAYS));
        assertThat(veteran.topology().portCount()).isEqualTo(stranger.topology().portCount());
    }

    @Test
    void aMonthAloneIsKeptFromAMasterThatWasOneSweepAheadWhenItDied() {
        Store returning = open("returning");
        Store veteran = open("veteran");
        record(returning, 3, 1000);
        catchUp(veteran.follower(LIMIT), returning);
        recordAlone(returning, 3, 1, 1000);
        returning.close();
        record(veteran, 30, 86_400_000);
        nowMs += 86_400_000;
        Store stale = open("returning");
        recordAlone(stale, 4, 1, 31 * 86_400_000L);

        assertThatThrownBy(() -> catchUp(veteran.follower(LIMIT), stale)).hasMessageContaining("ha.drop_limit");
        catchUp(stale.follower(LIMIT), veteran);
        assertWhole(stale);
    }

    /** The other was master all along, but suspended or cut off, and is back before the one that did the work. */
    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"still paused", "resumed", "still blind", "seeing again"})
    void hoursAreKeptFromAMasterThatRanButRecordedNothing(String state) {
        Store absent = open("absent");
        Store veteran = open("veteran");
        RandomFabric its = new RandomFabric(3, PORTS);
        record(absent, 3, 1000);
        for (int sweep = 0; sweep < 3; sweep++) {
            its.next(1000);
        }
        catchUp(veteran.follower(LIMIT), absent);
        record(veteran, 4, 1_800_000);
        if (state.equals("resumed")) {
            Stores.store(absent, reading(its.next(7_300_000), PORTS));
        } else if (!state.equals("still paused")) {
            for (int sweep = 0; sweep < 5; sweep++) {
                Stores.store(
                        absent, reading(its.next(1_800_000), sweep == 4 && state.equals("seeing again") ? PORTS : 2));
            }
        }

        assertThatThrownBy(() -> catchUp(veteran.follower(LIMIT), absent)).hasMessageContaining("ha.drop_limit");
        catchUp(absent.follower(LIMIT), veteran);
        assertThat(Truth.sweepsIn(absent, Truth.ALWAYS)).isEqualTo(Truth.sweepsIn(veteran, Truth.ALWAYS));
    }

    /** With an interval that makes only the longer step a pause. */
    private static Recording reading(Recording recording, int ports) {
        SweepInfo was = recording.sweep().info();
        SweepInfo info = new SweepInfo(was.id(), was.timeMs(), 1_800_000, 0, ports, 0, 0, was.latency());
        return new Recording(
                recording.changes(), new Sweep(info, recording.sweep().blocks()), List.of(), recording.portNotes());
    }

    @Test
    void nothingIsDroppedForAMasterThatIsMerelyBehind() {
        Store ahead = open("ahead");
        Store behind = open("behind");
        record(ahead, 3, 1000);
        catchUp(behind.follower(LIMIT), ahead);
        record(ahead, 9, 1000);

        Follower follower = ahead.follower(LIMIT);
        assertThat(follower.take(behind.feed().parcelFor(follower.tip()))).isEqualTo(Progress.LEVEL);
        assertThat(behind.feed().held(follower.tip())).isEqualTo(new Feed.Held(3, true));
        assertWhole(ahead);
    }

    @Test
    void theShelfIsCopiedAndDamageInTransitIsRefused() {
        Store master = open("master");
        Store standby = open("standby");
        Follower follower = standby.follower(LIMIT);
        record(master, 1, 1000);
        standby.shelf().put("mine", new byte[] {9});
        master.shelf().put("a", new byte[] {1});
        master.shelf().put("b", new byte[0]);
        catchUp(follower, master);
        master.shelf().put("a", new byte[] {2});
        catchUp(follower, master);

        assertThat(standby.shelf().keys("")).containsExactly("a", "b");
        assertThat(standby.shelf().get("a")).contains(new byte[] {2});

        record(master, 1, 1000);
        byte[] parcel = master.feed().parcelFor(follower.tip());
        parcel[parcel.length / 2] ^= 1;
        assertThatThrownBy(() -> follower.take(parcel)).hasMessageContaining("checksum");
        assertThatThrownBy(() -> master.feed().parcelFor(new byte[3])).isInstanceOf(FabtallyException.class);
    }

    private Store open(String name) {
        Store store = Store.open(directory.resolve(name), settings);
        opened.add(store);
        store.follower(LIMIT);
        return store;
    }

    private void record(Store store, int sweeps, long intervalMs) {
        Stores.record(store, fabric, truth, sweeps, intervalMs);
        nowMs = truth.lastMs();
    }

    /** Other readings than the truth's, after its first sweeps. */
    private static void recordAlone(Store store, int shared, int sweeps, long intervalMs) {
        RandomFabric other = new RandomFabric(3, PORTS);
        for (int sweep = 0; sweep < shared; sweep++) {
            other.next(1000);
        }
        Stores.record(store, other, new Truth(), sweeps, intervalMs);
    }

    private static void catchUp(Follower follower, Store master) {
        for (int parcels = 0; !master.feed().held(follower.tip()).everything(); parcels++) {
            assertThat(parcels).as("parcels").isLessThan(50);
            if (follower.take(master.feed().parcelFor(follower.tip())) == Progress.STALLED) {
                // It has nothing to give while a window is on its way into the archive, however long the disk takes.
                master.settle();
            }
        }
    }

    private void assertWhole(Store store) {
        truth.checkAll(store);
        truth.checkResumption(store.resumption(), true);
        assertThat(store.verify().damage()).isEmpty();
    }
}
