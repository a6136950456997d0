package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.fabtally.model.Event;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.files.Disk;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test injures copies of a directory whose agent never closed it. */
class JournalDamageTest {
    private static final StoreSettings SETTINGS = Stores.SETTINGS.withWindowSweeps(12);
    private static final int ARCHIVED = 12;
    private static final int SYNCED = 16;
    private static final int RECORDED = 23;
    private static final int ROUNDS = Stores.LONG ? 100 : 8;
    private static final int SECTOR_BYTES = 512;

    @TempDir
    Path root;

    private final Random random = new Random(4);
    private final Truth truth = new Truth();
    private final RandomFabric fabric = new RandomFabric(4, 40);
    private Path image;
    private byte[] whenSynced;
    private byte[] whole;
    private int firstRecordAt;
    private int end;

    @BeforeEach
    void record() throws IOException {
        Path live = root.resolve("live");
        try (Store store = Store.open(live, SETTINGS)) {
            Stores.record(store, fabric, truth, SYNCED, 1000);
            store.settle();
            assertThat(store.sync()).isTrue();
            whenSynced = Files.readAllBytes(journalOf(live));
            Stores.record(store, fabric, truth, RECORDED - SYNCED, 1000);
            whole = Files.readAllBytes(journalOf(live));
            end = (int) store.status().journalBytes();
            image = root.resolve("image");
            store.backup(image);
        }
        firstRecordAt = new String(whole, StandardCharsets.ISO_8859_1).indexOf("\u00faFTJ");
    }

    private static Path journalOf(Path directory) throws IOException {
        List<Path> files = Stores.files(directory, ".cq4");
        assertThat(files).hasSize(1);
        return files.get(0);
    }

    @Test
    void throwingAwayUnsyncedWritesLeavesAPrefixWithAllThatWasSynced() throws IOException {
        assertThat(sweepsSurviving(whenSynced)).isEqualTo(SYNCED);
        for (int round = 0; round < ROUNDS; round++) {
            byte[] torn = whole.clone();
            for (int at = 0; at < end; at += SECTOR_BYTES) {
                if (random.nextInt(12) == 0) {
                    System.arraycopy(whenSynced, at, torn, at, SECTOR_BYTES);
                }
            }
            assertThat(sweepsSurviving(torn)).isBetween(SYNCED, RECORDED);
        }
    }

    @Test
    void aJournalCutAnywhereLeavesAPrefix() throws IOException {
        assertThat(sweepsSurviving(new byte[0])).isEqualTo(ARCHIVED);
        assertThat(sweepsSurviving(Arrays.copyOf(whole, end - 1))).isEqualTo(RECORDED - 1);
        assertThat(sweepsSurviving(Arrays.copyOf(whole, end))).isEqualTo(RECORDED);
        for (int round = 0; round < ROUNDS; round++) {
            assertThat(sweepsSurviving(Arrays.copyOf(whole, somewhereInTheRecords())))
                    .isBetween(ARCHIVED, RECORDED - 1);
        }
    }

    @Test
    void aFlippedBitLeavesAPrefixAndNeverWrongData() throws IOException {
        int losses = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] flipped = whole.clone();
            flipped[round % 4 == 0 ? random.nextInt(300) : somewhereInTheRecords()] ^= (byte) (1 << random.nextInt(8));
            losses += sweepsSurviving(flipped) < RECORDED ? 1 : 0;
        }
        assertThat(losses).isPositive();
    }

    @Test
    void damageIsNamedAndTheNotesStayForgotten() throws IOException {
        byte[] flipped = whole.clone();
        flipped[firstRecordAt + 200] ^= 1;
        Path copy = injured(flipped);
        try (Store store = Store.openReadOnly(copy)) {
            VerifyReport.Damage damage = store.verify().damage().get(0);
            assertThat(damage.part()).isEqualTo("journal");
            assertThat(damage.range().fromMs()).isEqualTo(truth.timeOf(ARCHIVED - 1));
            assertThat(damage.range().toMs()).isEqualTo(truth.lastMs());
        }
        Store.open(copy, SETTINGS).close();
        try (Store store = Store.open(copy, SETTINGS)) {
            truth.prefix(ARCHIVED).checkResumption(store.resumption(), false);
            assertThat(Truth.eventsIn(store, Event.Kind.DAMAGE_FOUND)).hasSize(1);
            assertThat(store.verify().damage()).isEmpty();
        }
    }

    private int somewhereInTheRecords() {
        return firstRecordAt + random.nextInt(end - firstRecordAt);
    }

    private Path injured(byte[] journal) throws IOException {
        Path copy = root.resolve("copy");
        Disk.deleteTree(copy);
        Files.write(journalOf(Stores.copy(image, copy)), journal);
        return copy;
    }

    /** Checks that a reader and an agent both find a true prefix, and that recording goes on from it. */
    private int sweepsSurviving(byte[] journal) throws IOException {
        Path copy = injured(journal);
        int count;
        boolean noticed;
        try (Store store = Store.openReadOnly(copy)) {
            count = Truth.sweepsIn(store, Truth.ALWAYS).size();
            noticed = !Truth.eventsIn(store, Event.Kind.DAMAGE_FOUND).isEmpty();
            assertThat(store.verify().isClean()).isEqualTo(!noticed);
            truth.prefix(count).checkAll(store);
        }
        Truth carriedOn = truth.prefix(count);
        try (Store store = Store.open(copy, SETTINGS)) {
            carriedOn.checkResumption(store.resumption(), !noticed);
            for (Recording recording : truth.recordings.subList(count, RECORDED)) {
                Stores.store(store, recording);
            }
            store.settle();
            truth.checkAll(store);
        }
        return count;
    }
}
