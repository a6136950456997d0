package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fabtally.storage.Stores.SETTINGS;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.files.Layout;
import org.fabtally.storage.files.Meter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryTest {
    @TempDir
    Path root;

    private final Truth truth = new Truth();
    private final RandomFabric fabric = new RandomFabric(2, 20);

    @Test
    void aNewerFormatIsRefusedUntouched() throws IOException {
        Store.open(root, SETTINGS).close();
        Files.writeString(root.resolve("FORMAT"), "fabtally data 2\n");
        assertRefusedUntouched("newer fabtally");
    }

    @Test
    void somebodyElsesDirectoryIsRefusedUntouched() throws IOException {
        Files.writeString(root.resolve("thesis.tex"), "mine");
        assertRefusedUntouched("thesis.tex");
    }

    @Test
    void aUserWithoutPermissionIsNotToldOfDamage() {
        assertThat(Store.abandon(root, new AccessDeniedException(root.toString()), null, null))
                .hasMessageContainingAll("permission denied", "join the group")
                .hasMessageNotContaining("backup");
    }

    private void assertRefusedUntouched(String reason) throws IOException {
        Map<Path, String> before = Stores.fingerprint(root);
        for (Runnable opening : List.<Runnable>of(
                () -> Store.open(root, SETTINGS), () -> Store.openReadOnly(root), () -> Store.load(root, SETTINGS))) {
            assertThatThrownBy(opening::run)
                    .isInstanceOf(FabtallyException.class)
                    .hasMessageContaining(reason);
        }
        assertThat(Stores.fingerprint(root)).isEqualTo(before);
    }

    @Test
    void networkFileSystemsAreKnownByType() {
        assertThat(List.of("nfs", "nfs4", "lustre", "gpfs", "beegfs", "fuse.sshfs"))
                .allMatch(Layout::isNetwork);
        assertThat(List.of("ext4", "xfs", "zfs", "tmpfs", "overlay", "btrfs")).noneMatch(Layout::isNetwork);
    }

    @Test
    void readersCreateAndChangeNothingAndSeeTheJournal() throws IOException {
        assertThatThrownBy(() -> Store.openReadOnly(root.resolve("absent"))).hasMessageContaining("no history");
        assertThat(root).isEmptyDirectory();
        Path copy = root.resolve("copy");
        try (Store store = Store.open(root.resolve("live"), SETTINGS.withWindowSweeps(10))) {
            Stores.record(store, fabric, truth, 25, 1000);
            assertThatThrownBy(() -> Store.openReadOnly(root.resolve("live")))
                    .isInstanceOf(DirectoryInUseException.class);
            store.backup(copy);
        }
        Map<Path, String> before = Stores.fingerprint(copy);
        try (Store one = Store.openReadOnly(copy);
                Store other = Store.openReadOnly(copy)) {
            truth.checkAll(one);
            truth.checkResumption(other.resumption(), true);
            assertThat(one.status().journalSweeps()).isGreaterThanOrEqualTo(5);
            other.backup(root.resolve("again"));
        }
        assertThat(Stores.fingerprint(copy)).isEqualTo(before);
        try (Store store = Store.open(root.resolve("again"), SETTINGS)) {
            truth.checkAll(store);
        }
    }

    @Test
    void backupsAndQueriesDuringRecordingEachSeeAPrefix() {
        for (int i = 0; i < 300; i++) {
            truth.add(fabric.next(20_000));
        }
        List<Path> backups = new ArrayList<>();
        try (Store store = Store.open(root.resolve("live"), SETTINGS.withWindowSweeps(3))) {
            Stores.store(store, truth.recordings.get(0));
            CompletableFuture<Void> recording = CompletableFuture.runAsync(
                    () -> truth.recordings.subList(1, 300).forEach(next -> Stores.store(store, next)));
            do {
                TimeRange extent = store.extent().orElseThrow();
                truth.checkReadings(store, extent, 0, Truth.allPorts(store), Counter.RECEIVE_PACKETS.bit());
                truth.checkCatalogue(store, new TimeRange(0, extent.toMs()));
                if (backups.size() < 5) {
                    backups.add(root.resolve(extent.toMs() + "." + backups.size()));
                    store.backup(backups.get(backups.size() - 1));
                }
            } while (!recording.isDone());
            recording.join();
        }
        for (Path backup : backups) {
            try (Store store = Store.openReadOnly(backup)) {
                long lastMs = store.extent().orElseThrow().toMs();
                assertThat(lastMs).isGreaterThanOrEqualTo((long)
                        Double.parseDouble(backup.getFileName().toString()));
                truth.prefix(truth.indexAt(lastMs) + 1).checkAll(store);
                assertThat(store.verify().damage()).isEmpty();
            }
        }
    }

    @Test
    void aBackupOrAVerifyThatIsStoppedLeavesNothingBehind() {
        Meter leaves = (done, total) -> {
            throw new CancellationException();
        };
        try (Store store = Store.open(root.resolve("live"), SETTINGS.withWindowSweeps(3))) {
            Stores.record(store, fabric, truth, 7, 1000);
            store.settle();
            assertThatThrownBy(() -> store.backup(root.resolve("copy"), leaves))
                    .isInstanceOf(CancellationException.class);
            assertThatThrownBy(() -> store.verify(leaves)).isInstanceOf(CancellationException.class);
        }
        assertThat(root.resolve("copy")).doesNotExist();
    }

    @Test
    void aBackupNeverOverwritesOrNestsInside() throws IOException {
        Files.writeString(root.resolve("keep"), "mine");
        try (Store store = Store.open(root.resolve("live"), SETTINGS)) {
            assertThatThrownBy(() -> store.backup(root)).hasMessageContaining("already holds");
            assertThatThrownBy(() -> store.backup(root.resolve("keep"))).hasMessageContaining("already holds");
            assertThatThrownBy(() -> store.backup(root.resolve("live/inner"))).hasMessageContaining("inside");
        }
        assertThat(root.resolve("keep")).hasContent("mine");
    }

    @Test
    void aLoadWithoutACommitLeavesNothing() {
        for (Path directory : List.of(root, root.resolve("a/b"))) {
            try (BulkLoad load = Store.load(directory, SETTINGS.withWindowSweeps(2))) {
                Recording first = fabric.next(1000);
                load.append(first);
                load.append(fabric.next(1000));
                assertThatThrownBy(() -> load.append(first)).hasMessageContaining("time order");
                assertThatThrownBy(() -> Store.open(directory, SETTINGS)).isInstanceOf(DirectoryInUseException.class);
            }
            assertThat(root).isEmptyDirectory();
        }
    }

    @Test
    void anOldImportIsKeptWholeAndSaysWhatAnAgentWouldDrop() {
        StoreSettings settings =
                SETTINGS.withRetention(Duration.ofSeconds(10), Duration.ofSeconds(20), Duration.ofMinutes(1));
        try (BulkLoad load = Store.load(root, settings)) {
            for (int i = 0; i < 50; i++) {
                load.append(truth.add(fabric.next(1000)));
            }
            BulkLoad.Summary summary = load.commit();
            assertThat(summary.warnings()).hasSize(2).first().asString().contains("raw tier's retention");
            assertThat(summary.tiers()).allMatch(tier -> tier.bytes() > 0);
        }
        try (Store store = Store.openReadOnly(root)) {
            truth.checkAll(store);
        }
        assertThatThrownBy(() -> Store.load(root, settings)).hasMessageContaining("already holds a history");
    }

    @Test
    void eventsAloneAreStoredAndMissingSweepsLeaveAGap() {
        Event stopped = Event.general(RandomFabric.START_MS, Event.Kind.AGENT_STOPPED, "Stopped.");
        try (Store store = Store.open(root, SETTINGS)) {
            assertThat(store.append(new Recording(List.of(), null, List.of(stopped), Map.of()), () -> 0))
                    .isTrue();
        }
        try (Store store = Store.open(root, SETTINGS)) {
            assertThat(store.extent()).isEmpty();
            assertThat(Truth.eventsIn(store, Event.Kind.AGENT_STOPPED)).containsExactly(stopped);
            Stores.record(store, fabric, truth, 2, 1000);
            fabric.next(1000);
            Stores.record(store, fabric, truth, 1, 1000);
            assertThat(store.totalsAt(Long.MAX_VALUE, Truth.allPorts(store), 0)
                            .quality(1)
                            .gap())
                    .isTrue();
        }
    }

    @Test
    void aCursorFailsCleanlyOnceTheStoreIsClosed() {
        Store store = Store.open(root, SETTINGS.withWindowSweeps(4));
        Stores.record(store, fabric, truth, 6, 1000);
        try (Readings rows = store.readings(Truth.ALWAYS, 0, Truth.allPorts(store), 1, false)) {
            store.close();
            assertThatThrownBy(rows::next).isInstanceOf(FabtallyException.class).hasMessageContaining("closed");
        }
    }

    @Test
    void anInterruptedThreadNeitherLosesASweepNorBreaksTheJournal() {
        try (Store store = Store.open(root, SETTINGS.withWindowSweeps(4))) {
            Thread.currentThread().interrupt();
            Stores.record(store, fabric, truth, 10, 1000);
            assertThat(store.sync()).isTrue();
            truth.checkAll(store);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        try (Store store = Store.openReadOnly(root)) {
            truth.checkAll(store);
        }
    }
}
