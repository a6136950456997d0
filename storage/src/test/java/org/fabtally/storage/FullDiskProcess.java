package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.history.Totals;

/** What {@link FullDiskTest} runs beside a small file system of its own. */
final class FullDiskProcess {
    private static final StoreSettings SETTINGS = Stores.SETTINGS.withWindowSweeps(5);

    private final Path data;
    private final Path filler;
    private final RandomFabric fabric = new RandomFabric(5, 300);
    private final Truth truth = new Truth();

    private FullDiskProcess(Path mount) {
        data = mount.resolve("data");
        filler = mount.resolve("filler");
    }

    public static void main(String[] arguments) throws Exception {
        FullDiskProcess scenes = new FullDiskProcess(Path.of(arguments[0]));
        scenes.pausesAndResumes();
        scenes.aLoadThatCannotBeginLeavesNothing();
        scenes.startsOnAFullDisk();
        scenes.survivesTheDiskFillingInMidWrite();
        assertThat(new ProcessBuilder("mount", "-o", "remount,bind,ro", arguments[0])
                        .inheritIO()
                        .start()
                        .waitFor())
                .isZero();
        scenes.checkStopped();
        assertThatThrownBy(() -> Store.open(scenes.data, SETTINGS)).hasMessageContaining("Read-only file system");
        System.out.println("passed");
    }

    private void fill() {
        try (OutputStream out = Files.newOutputStream(filler)) {
            byte[] piece = new byte[1 << 20];
            while (true) {
                out.write(piece);
            }
        } catch (IOException e) {
            assertThat(e).hasMessageContaining("No space");
        }
    }

    private void pausesAndResumes() throws IOException {
        try (Store store = Store.open(data, SETTINGS)) {
            Stores.record(store, fabric, truth, 12, 1000);
            store.settle();
            long storedMs = truth.lastMs();
            fill();
            Map<Integer, Quality> owed = new HashMap<>();
            for (int i = 0; i < 30; i++) {
                Recording recording = truth.add(fabric.next(1000));
                assertThat(Stores.offer(store, recording)).isFalse();
                Truth.allPorts(store).stream()
                        .forEach(port -> owed.merge(port, recording.sweep().quality(port), Quality::union));
            }
            assertThat(store.status().pausedBecause()).contains("free");
            assertThat(store.sync()).isFalse();
            assertThat(Truth.eventsIn(store, Event.Kind.RECORDING_PAUSED)).hasSize(1);
            assertThat(store.extent().orElseThrow().toMs()).isEqualTo(storedMs);
            assertThatThrownBy(() -> store.shelf().put("mark", new byte[1])).isInstanceOf(FabtallyException.class);
            checkLive(store);
            truth.checkCatalogue(store, Truth.ALWAYS);

            Files.delete(filler);
            Stores.record(store, fabric, truth, 1, 1000);
            assertThat(store.status().paused()).isFalse();
            assertThat(Truth.eventsIn(store, Event.Kind.RECORDING_RESUMED)).hasSize(1);
            Sweep before = truth.sweeps.get(11);
            Sweep after = truth.sweeps.get(42);
            Map<Integer, Quality> flags =
                    store.qualityOver(new TimeRange(storedMs, truth.lastMs()), Truth.allPorts(store));
            owed.forEach((port, unstored) -> {
                if (before.readAtMs(port) != 0 && after.readAtMs(port) > before.readAtMs(port)) {
                    assertThat(flags.get(port))
                            .isEqualTo(unstored.union(after.quality(port)).union(Quality.GAP));
                }
            });
        }
        checkStopped();
    }

    private void checkLive(Store store) {
        BitSet ports = Truth.allPorts(store);
        Totals live = store.totalsAt(Long.MAX_VALUE, ports, Counter.FIRST_SET_BITS);
        Sweep last = truth.sweeps.get(truth.sweeps.size() - 1);
        assertThat(live.unstored()).isTrue();
        ports.stream()
                .forEach(port -> assertThat(live.total(port, Counter.TRANSMIT_PACKETS))
                        .isEqualTo(last.total(port, Counter.TRANSMIT_PACKETS)));
    }

    private void aLoadThatCannotBeginLeavesNothing() throws IOException {
        Path parent = data.resolveSibling("imports");
        // With no room the lock file fails, and with a page or two the database does.
        for (int spareBytes : new int[] {0, 8192}) {
            Path spare = Files.write(data.resolveSibling("spare"), new byte[spareBytes]);
            fill();
            Files.delete(spare);
            assertThatThrownBy(() -> Store.load(parent.resolve("new"), SETTINGS))
                    .hasMessageContainingAll("No space", "Nothing is loaded");
            assertThat(parent).doesNotExist();
            Files.delete(filler);
        }
    }

    private void startsOnAFullDisk() throws IOException {
        fill();
        try (Store store = Store.open(data, SETTINGS)) {
            truth.checkResumption(store.resumption(), true);
            assertThat(Stores.offer(store, truth.add(fabric.next(1000)))).isFalse();
            checkLive(store);
            Files.delete(filler);
            store.settle();
            Stores.record(store, fabric, truth, 30, 1000);
        }
        checkStopped();
    }

    /** Another program takes the space after the store has looked, so the writes themselves fail. */
    private void survivesTheDiskFillingInMidWrite() throws Exception {
        try (Store store = Store.open(data, SETTINGS)) {
            for (int round = 0; round < 12; round++) {
                if (round == 0) {
                    failInTheJournal(store);
                } else if (round % 2 == 0) {
                    // The duration is asked for just before the commit; on some rounds, one that fills a window.
                    Recording recording = truth.add(fabric.next(1000));
                    store.append(recording, () -> {
                        fill();
                        return recording.sweep().info().durationMicros();
                    });
                } else {
                    Thread hog = new Thread(this::fill);
                    hog.start();
                    while (hog.isAlive()) {
                        Stores.offer(store, truth.add(fabric.next(1000)));
                    }
                }
                store.settle();
                Files.delete(filler);
                store.settle();
                Stores.record(store, fabric, truth, 6, 1000);
            }
        }
        checkStopped();
    }

    /** The record is larger than what is free, which no check of the free space foresees. */
    private void failInTheJournal(Store store) throws IOException {
        Recording next = truth.add(fabric.next(1000));
        Event huge = Event.general(truth.lastMs(), Event.Kind.SM_CHANGED, "x".repeat(3 << 20));
        Files.write(filler, new byte[(int) data.toFile().getUsableSpace() - (5 << 19)]);
        List<Event> events = new ArrayList<>(next.events());
        events.add(huge);
        assertThat(Stores.offer(store, new Recording(next.changes(), next.sweep(), events, next.portNotes())))
                .isFalse();
        assertThat(store.status().pausedBecause()).contains("journal", "No space");
    }

    private void checkStopped() {
        try (Store store = Store.openReadOnly(data)) {
            truth.checkResumption(store.resumption(), true);
            truth.checkCatalogue(store, Truth.ALWAYS);
            assertThat(store.verify().damage()).isEmpty();
            assertThat(store.status().journalSweeps()).isZero();
            assertThat(Truth.eventsIn(store, Event.Kind.DAMAGE_FOUND)).isEmpty();
        }
    }
}
