package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportCommandTest {
    private static final List<String> ROWS = RandomHistory.rows(7, 20, 300);

    @TempDir
    Path folder;

    private Path data;

    @BeforeEach
    void nameADirectory() {
        data = folder.resolve("new/data");
    }

    @Test
    void aRefusalAfterManyWindowsLeavesNothing() throws IOException {
        Outcome outcome = load(RandomHistory.file(ROWS) + ROWS.get(0));
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err())
                .contains(
                        "in.csv: row " + (ROWS.size() + 2) + ", column time: time runs backwards",
                        "Nothing was stored");
        assertThat(folder.resolve("new")).doesNotExist();
    }

    @Test
    void theFreeFloorStopsAnImport() throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), RandomHistory.file(ROWS));
        Path settings = Files.writeString(folder.resolve("settings"), "storage.free_floor = '1000PB'");

        assertThat(ask("import", file.toString(), "--config=" + settings).err())
                .contains("storage.free_floor", "Nothing is loaded");
        assertThat(folder.resolve("new")).doesNotExist();
    }

    @Test
    void aHistoryIsNeverImportedOverAnother() throws IOException {
        assertThat(load(RandomHistory.file(ROWS)).text()).contains("of 20 ports in 300 sweeps");
        String before = ask("export").text();
        assertThat(load(RandomHistory.file(ROWS.subList(0, 5))).err()).contains("already holds a history");
        assertThat(ask("export").text()).isEqualTo(before);
    }

    @Test
    void exportsThatAreLossyOrCutShortAreRefused() throws IOException {
        load(RandomHistory.file(ROWS)).text();
        Path packed = folder.resolve("out.csv.gz");
        ask("export", "-o=" + packed).text();
        String increases = ask("export", "--values=delta").text();
        data = folder.resolve("second");

        assertThat(load(increases).err()).contains("Export again with --values total");
        byte[] whole = Files.readAllBytes(packed);
        Files.write(packed, Arrays.copyOf(whole, whole.length - 4));
        assertThat(ask("import", packed.toString()).err()).contains("cut short");
        assertThat(ask("import", folder.toString()).err()).contains("directory");
        assertThat(ask("import", folder.resolve("absent").toString()).err()).contains("no such file");
        assertThat(data).doesNotExist();
    }

    @Test
    void statusSaysThatReadingsLieAheadOfTheClock() throws IOException {
        assertThat(load("time,guid,port,rcv_err\n2099-03-01T14:00:00Z,0xa,1,0\n")
                        .err())
                .contains("in the future");
        assertThat(ask("status").text()).contains("AHEAD of this host's clock").doesNotContain("Status at 2099");
    }

    @Test
    void aTimeWithNoZoneNeedsOneUnlessTheHostIsOnUtc() throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), "time,guid,port,rcv_err\n02/03/2026 14:00,0xa,1,0\n");
        List<String> words = List.of("import", file.toString(), "--date-order=DMY", "--data=" + data);
        assertThat(Outcome.of(ZoneId.of("Europe/Paris"), words).err()).contains("--time-zone");
        assertThat(ask("import", file.toString(), "--time-zone=Europe/Pari").err())
                .contains("'Europe/Paris'");
        ask("import", file.toString(), "--date-order=dmy", "--time-zone=Europe/Paris")
                .text();
        assertThat(ask("export").text()).contains("2026-03-02T13:00:00.000Z");
    }

    @Test
    void standardInputIsReadAndASignalMidwayLeavesNothing() {
        List<String> words = Peers.java(Main.class, "import", "-", "--data=" + data);
        try (PeerProcess importing = PeerProcess.start(Peers.command(words))) {
            // This is far more than a pipe holds, so it returns only once the import is under way.
            importing.send(RandomHistory.file(ROWS));
            assertThat(data).isNotEmptyDirectory();
            assertThat(importing.terminate().err()).doesNotContain("Exception");
        }
        assertThat(data).doesNotExist();
        try (PeerProcess importing = PeerProcess.start(Peers.command(words))) {
            importing.send(RandomHistory.file(ROWS));
            assertThat(importing.finish().successfulOut()).contains("Imported %,d readings".formatted(ROWS.size()));
        }
    }

    @Test
    void liveCollectionCarriesOnFromTheImportedTotals() throws IOException {
        Path first = folder.resolve("first");
        collect(first, 1);
        JsonNode port =
                Outcome.of("export", "--format=json", "--data=" + first).json().get(0);
        long total = 9_000_000_000_000_000_004L;
        String selector = port.get("guid").asText() + ":" + port.get("port");
        load("time,guid,port,node,transmit_data_bytes,symbol_error\n%s,%s,%s,before,%d,77\n"
                        .formatted(
                                Instant.now().minusSeconds(3600),
                                port.get("guid").asText(),
                                port.get("port"),
                                total))
                .text();

        collect(data, 3);

        JsonNode rows = ask("export", selector, "--format=json").json();
        assertThat(rows.findValuesAsText("symbol_error")).containsExactly("77", "77", "77", "77");
        assertThat(rows.get(1).get("transmit_data_bytes").asLong()).isEqualTo(total);
        assertThat(rows.get(3).get("transmit_data_bytes").asLong()).isGreaterThanOrEqualTo(total);
        assertThat(rows.findValuesAsText("quality")).noneMatch(words -> words.contains("reset"));
        assertThat(rows.findValuesAsText("node"))
                .startsWith("before", port.get("node").asText());
        assertThat(ask("topology", "--format=json").json().get("nodes"))
                .containsExactlyInAnyOrderElementsOf(Outcome.of("topology", "--format=json", "--data=" + first)
                        .json()
                        .get("nodes"));
    }

    private static void collect(Path directory, int sweeps) {
        List<String> words = Peers.java(
                Main.class,
                "run",
                "--emulate=fat-tree:4",
                "--sweeps=" + sweeps,
                "--interval=50ms",
                "--listen=off",
                "--data=" + directory);
        PeerProcess.run(Peers.command(words)).successfulOut();
    }

    private Outcome load(String text) throws IOException {
        return ask("import", Files.writeString(folder.resolve("in.csv"), text).toString());
    }

    private Outcome ask(String... words) {
        String[] all = Arrays.copyOf(words, words.length + 1);
        all[words.length] = "--data=" + data;
        return Outcome.of(all);
    }
}
