package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.files.Meter;
import org.fabtally.storage.window.Sweeps;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A clock that was set years ahead, and an agent that was really away. */
class WrongClockTest {
    private static final long HOUR_MS = 3_600_000;
    private static final long YEARS_MS = 6 * 365 * 24 * HOUR_MS;
    private static final long INTERVAL_MS = 20_000;

    @TempDir
    Path root;

    private final RandomFabric fabric = new RandomFabric(4, Stores.LONG ? 300 : 40);

    /** What really happened. */
    private final Truth truth = new Truth();

    private long errorMs;
    private long nowMs = RandomFabric.START_MS;
    private StoreSettings settings = Stores.SETTINGS
            .withRetention(Duration.ofHours(1), Duration.ofHours(30), Duration.ofDays(3))
            .withWindowSweeps(20)
            .withClock(() -> Instant.ofEpochMilli(nowMs));

    private Store open(String name) {
        return Store.open(root.resolve(name), settings);
    }

    private void record(Store store, int sweeps) {
        for (int i = 0; i < sweeps; i++) {
            Recording recording = misdated(truth.add(fabric.next(INTERVAL_MS)));
            nowMs = recording.sweep().info().timeMs();
            Stores.store(store, recording);
            // How much is summed at once, and so how much expires, would otherwise hang on the keeper's pace.
            store.settle();
        }
    }

    private long sinceMs = Long.MAX_VALUE;

    private void setClockAhead(long byMs) {
        errorMs = byMs;
        sinceMs = nowMs + INTERVAL_MS / 2;
    }

    private long dated(long trueMs) {
        return trueMs < sinceMs ? trueMs : trueMs + errorMs;
    }

    private Recording misdated(Recording real) {
        Sweep sweep = real.sweep();
        List<GroupState> groups = new ArrayList<>();
        for (int group = 0; group < sweep.blocks().size() * GroupState.GROUPS_PER_BLOCK; group++) {
            int first = group * GroupState.PORTS;
            Quality[] flags = IntStream.range(first, first + GroupState.PORTS)
                    .mapToObj(sweep::quality)
                    .toArray(Quality[]::new);
            groups.add(GroupState.of(sweep.blockOf(first), group, -1, flags));
        }
        SweepInfo was = sweep.info();
        SweepInfo info = new SweepInfo(
                was.id(),
                dated(was.timeMs()),
                was.intervalMs(),
                was.durationMicros(),
                was.portsRead(),
                was.portsFailed(),
                was.madsSent(),
                was.latency());
        return new Recording(
                real.changes().stream()
                        .map(change -> new TopologyChange(dated(change.timeMs()), change.nodes(), change.ports()))
                        .toList(),
                Sweeps.of(info, groups, new BitSet(), this::dated),
                real.events().stream()
                        .map(event -> new Event(
                                dated(event.timeMs()), event.kind(), event.guid(), event.port(), event.text()))
                        .toList(),
                real.portNotes());
    }

    private String retime(long atMs) {
        try (Store stopped = Store.openReadOnly(root.resolve("data"))) {
            return stopped.backupRetimed(root.resolve("mended"), atMs, Meter.NONE);
        }
    }

    @ParameterizedTest
    @CsvSource({"false, 52560", "true, 52560", "false, 12"})
    void nothingIsLostAndARetimedBackupIsWhatReallyHappened(boolean acrossARestart, long hoursAhead)
            throws IOException {
        settings = settings.withRetention(Duration.ofDays(1), Duration.ofDays(2), Duration.ofDays(3));
        Store first = open("data");
        record(first, 107);
        if (acrossARestart) {
            first.close();
        }
        setClockAhead(hoursAhead * HOUR_MS);
        try (Store store = acrossARestart ? open("data") : first) {
            record(store, 110);
            assertThat(Truth.sweepsIn(store, Truth.ALWAYS)).hasSize(217);
            assertThat(Truth.eventsIn(store, Event.Kind.TIME_LEAPT)).hasSize(hoursAhead > 24 ? 1 : 0);
            assertThat(store.status().clockTrouble()).isNull();

            nowMs = truth.lastMs();
            assertThat(store.status().clockTrouble()).contains("backup --retime");
            assertThatThrownBy(() -> store.backupRetimed(root.resolve("mended"), nowMs, Meter.NONE))
                    .hasMessageContaining("Stop the agent");
        }
        Map<Path, String> before = Stores.fingerprint(root.resolve("data"));

        assertThat(retime(nowMs)).endsWith("to " + Instant.ofEpochMilli(nowMs) + ".");

        assertThat(Stores.fingerprint(root.resolve("data"))).isEqualTo(before);
        errorMs = 0;
        try (Store store = open("mended")) {
            assertThat(store.status().clockTrouble()).isNull();
            truth.checkResumption(store.resumption(), true);
            record(store, 100);
            truth.checkAll(store);
            assertThat(Truth.eventsIn(store, Event.Kind.HISTORY_RETIMED)).hasSize(1);
            assertThat(store.verify().damage()).isEmpty();
        }
    }

    @Test
    void afterALongAbsenceRetentionGoesOnFromWhereItWas() {
        try (Store store = open("data")) {
            record(store, 150);
        }
        setClockAhead(YEARS_MS);
        try (Store store = open("data")) {
            TimeRange early = new TimeRange(0, truth.lastMs());
            record(store, 25);
            assertThat(Truth.sweepsIn(store, early)).hasSize(150);
            record(store, 180);
            assertThat(Truth.sweepsIn(store, early)).isEmpty();
            assertThat(store.extent().orElseThrow().fromMs()).isEqualTo(truth.timeOf(0));
            for (int hour = 0; hour < 140; hour++) {
                Recording next = misdated(fabric.next(HOUR_MS));
                nowMs = next.sweep().info().timeMs();
                Stores.store(store, next);
            }
            store.settle();
            assertThat(store.extent().orElseThrow().fromMs()).isGreaterThan(early.toMs());
        }
    }

    @Test
    void readingsThatSurviveOnlyAsMinutesAreRetimedToo() {
        try (Store store = open("data")) {
            record(store, 30);
            setClockAhead(YEARS_MS);
            record(store, 400);
            assertThat(Truth.sweepsIn(store, Truth.ALWAYS)).hasSizeLessThan(300);
        }
        retime(truth.lastMs());
        try (Store store = Store.openReadOnly(root.resolve("mended"))) {
            truth.checkResumption(store.resumption(), true);
            truth.checkCatalogue(store, Truth.ALWAYS);
            for (int sweep = 0; sweep < 150; sweep += 13) {
                TimeRange range = new TimeRange(truth.timeOf(sweep) - 1, truth.timeOf(170));
                truth.checkIncreases(store, range, Truth.allPorts(store), Counter.TRANSMIT_DATA_BYTES.bit());
            }
            // Minutes have no sweep ids, so the first single sweep after them carries a gap.
            TimeRange single = new TimeRange(truth.timeOf(300), truth.lastMs());
            truth.checkIncreases(store, single, Truth.allPorts(store), Counter.TRANSMIT_DATA_BYTES.bit());
        }
    }

    @Test
    void aHistoryThatBeganUnderTheWrongClockIsMovedWhole() {
        setClockAhead(YEARS_MS);
        try (Store store = open("data")) {
            record(store, 30);
        }
        retime(truth.lastMs());
        try (Store store = Store.openReadOnly(root.resolve("mended"))) {
            truth.checkAll(store);
        }
    }

    @Test
    void aClockThatIsBehindOrRightRetimesNothing() {
        try (Store store = open("data")) {
            record(store, 60);
        }
        assertThatThrownBy(() -> retime(truth.timeOf(10)))
                .hasMessageContainingAll("Check this host's clock", "leave the agent stopped");
        assertThatThrownBy(() -> retime(truth.lastMs())).hasMessageContaining("nothing to retime");
        assertThat(root.resolve("mended")).doesNotExist();
    }
}
