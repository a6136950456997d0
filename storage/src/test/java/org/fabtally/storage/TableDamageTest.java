package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.Recorder.Resumption;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.history.Totals;
import org.fabtally.storage.VerifyReport.Damage;
import org.fabtally.storage.files.Disk;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableDamageTest {
    private static final StoreSettings SETTINGS = Stores.SETTINGS.withWindowSweeps(20);
    private static final int RECORDED = 60;
    private static final long INTERVAL_MS = 50_000;
    private static final Counter COUNTER = Counter.RECEIVE_PACKETS;

    enum Injury {
        FLIPPED_BIT,
        CUT_SHORT,
        DELETED
    }

    @TempDir
    Path root;

    private final Random random = new Random(6);
    private final Truth truth = new Truth();

    @ParameterizedTest
    @EnumSource
    void damageToAnyTableFileIsANamedGapAndRecordingGoesOn(Injury injury) throws IOException {
        Path sound = root.resolve("sound");
        RandomFabric fabric = new RandomFabric(6, 130);
        try (Store store = Store.open(sound, SETTINGS)) {
            Stores.record(store, fabric, truth, RECORDED, INTERVAL_MS);
            store.settle();
        }
        for (int i = 0; i < 25; i++) {
            truth.add(fabric.next(INTERVAL_MS));
        }
        List<String> parts = new ArrayList<>();
        for (int round = 0; round < (Stores.LONG && injury != Injury.DELETED ? 6 : 1); round++) {
            for (Path file : Stores.files(sound, ".sst")) {
                Path copy = root.resolve("copy");
                Disk.deleteTree(copy);
                injure(Stores.copy(sound, copy).resolve(sound.relativize(file)), injury);
                check(copy).forEach(damage -> parts.add(damage.part()));
            }
        }
        assertThat(parts).contains("raw", "minute", "catalogue");
    }

    private void injure(Path file, Injury injury) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        // The end of a table file has parts that nothing reads, so a short run keeps to the data.
        int at = random.nextInt(Math.max(40, bytes.length - (Stores.LONG ? 0 : 1500)));
        switch (injury) {
            case FLIPPED_BIT -> {
                bytes[at] ^= (byte) (1 << random.nextInt(8));
                Files.write(file, bytes);
            }
            case CUT_SHORT -> Files.write(file, Arrays.copyOf(bytes, at));
            case DELETED -> Files.delete(file);
        }
    }

    private List<Damage> check(Path directory) {
        List<Damage> damage;
        try (Store store = Store.openReadOnly(directory)) {
            damage = store.verify().damage();
            truth.prefix(RECORDED).checkCatalogue(store, Truth.ALWAYS);
            checkReadings(store, RECORDED, damage);
        }
        try (Store store = Store.open(directory, SETTINGS)) {
            checkResumption(store.resumption());
            truth.recordings.subList(RECORDED, truth.recordings.size()).forEach(next -> Stores.store(store, next));
            store.settle();
            checkReadings(store, truth.sweeps.size(), damage);
            truth.checkCatalogue(store, Truth.ALWAYS);
            assertThat(store.verify().damage()).noneMatch(left -> left.part().equals("catalogue"));
            assertThat(Truth.eventsIn(store, Event.Kind.DAMAGE_FOUND).isEmpty()).isEqualTo(damage.isEmpty());
            assertThat(store.status().journalSweeps()).isEqualTo(5);
        }
        return damage;
    }

    private void checkResumption(Resumption resumption) {
        Sweep resumed = resumption.lastSweep();
        boolean complete = true;
        for (int port = 0; port < resumption.topology().portCount(); port++) {
            int index = truth.indexAt(resumed.readAtMs(port));
            assertThat(resumed.total(port, COUNTER))
                    .isEqualTo(index < 0 ? 0 : truth.sweeps.get(index).total(port, COUNTER));
            complete &= resumed.readAtMs(port) == truth.sweeps.get(RECORDED - 1).readAtMs(port);
        }
        if (!complete) {
            assertThat(resumption.portNotes()).isEmpty();
        }
    }

    /** What is shown is true; what is missing lies in a named range, and the next reading says so. */
    private void checkReadings(Store store, int sweeps, List<Damage> damage) {
        BitSet ports = Truth.allPorts(store);
        BitSet missed = new BitSet();
        try (Readings rows = store.readings(Truth.ALWAYS, 0, ports, COUNTER.bit(), false)) {
            boolean more = rows.next();
            for (Sweep sweep : truth.sweeps.subList(0, sweeps)) {
                long timeMs = sweep.info().timeMs();
                for (int port : ports.stream().toArray()) {
                    // A silent port has a row too when the sweep brings back a reading that damage took.
                    if (more && rows.timeMs() == timeMs && rows.portId() == port) {
                        assertThat(rows.total(COUNTER)).isEqualTo(sweep.total(port, COUNTER));
                        assertThat(rows.quality().gap() || !missed.get(port)).isTrue();
                        missed.clear(port);
                        more = rows.next();
                    } else if (sweep.wasRead(port)) {
                        if (!isDamaged(timeMs, damage)) {
                            throw new AssertionError(
                                    "port " + port + " is missing at " + timeMs + ", outside " + damage);
                        }
                        missed.set(port);
                    }
                }
            }
            assertThat(more).isFalse();
        }
        for (int index = 5; index < sweeps; index += 20) {
            checkPoints(store, ports, index, sweeps - 1, damage);
        }
    }

    /** An end that lies in damage moves back to the last reading before it, and the range says that it has a gap. */
    private void checkPoints(Store store, BitSet ports, int start, int end, List<Damage> damage) {
        TimeRange range = new TimeRange(truth.timeOf(start), truth.timeOf(end));
        Totals from = store.totalsAt(range.fromMs(), ports, COUNTER.bit());
        Totals to = store.totalsAt(range.toMs(), ports, COUNTER.bit());
        Increases increases = store.increases(range, ports, COUNTER.bit());
        Map<Integer, Quality> flags = store.qualityOver(range, ports);
        for (int port : ports.stream().toArray()) {
            boolean moved = checkTotal(from, port, start, damage);
            moved |= checkTotal(to, port, end, damage);
            if (from.has(port, COUNTER) && to.readAtMs(port) > from.readAtMs(port)) {
                assertThat(increases.increase(port, COUNTER))
                        .isEqualTo(to.total(port, COUNTER) - from.total(port, COUNTER));
                assertThat(!moved || flags.getOrDefault(port, Quality.CLEAN).gap())
                        .isTrue();
            }
        }
    }

    /** Returns whether the reading is an earlier one than the sweep had. */
    private boolean checkTotal(Totals totals, int port, int index, List<Damage> damage) {
        int sound = index;
        while (sound >= 0 && isDamaged(truth.timeOf(sound), damage)) {
            sound--;
        }
        long trueMs = truth.sweeps.get(index).readAtMs(port);
        assertThat(totals.readAtMs(port))
                .isBetween(sound < 0 ? 0 : truth.sweeps.get(sound).readAtMs(port), trueMs);
        if (totals.has(port, COUNTER)) {
            assertThat(totals.total(port, COUNTER))
                    .isEqualTo(truth.sweeps
                            .get(truth.indexAt(totals.readAtMs(port)))
                            .total(port, COUNTER));
        }
        return totals.readAtMs(port) < trueMs;
    }

    private static boolean isDamaged(long timeMs, List<Damage> damage) {
        return damage.stream().anyMatch(named -> covers(named, timeMs));
    }

    private static boolean covers(Damage damage, long timeMs) {
        return damage.range() != null
                && damage.range().fromMs() <= timeMs
                && timeMs <= damage.range().toMs();
    }
}
