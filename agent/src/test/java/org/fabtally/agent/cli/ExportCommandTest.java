package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportCommandTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void importAHistory() throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), """
                time,guid,port,node,peer_guid,peer_port,transmit_data_bytes,symbol_error,offset_ms,quality
                2026-03-01T14:00:00Z,0xa,1,old,0xb,1,1000,,0,
                2026-03-01T14:00:00Z,0xb,1,\u001b[2Jother,0xa,1,7,7,0,
                2026-03-01T14:00:10Z,0xa,1,old,0xb,1,3100,,500,reset:transmit_data_bytes
                2026-03-01T14:00:20Z,0xb,1,\u001b[2Jother,0xa,1,7,8,0,gap
                2026-03-01T14:00:30Z,0xa,1,new,0xc,2,3101,,500,gap
                """);
        Outcome.of("import", file.toString(), "--data=" + folder.resolve("data"))
                .text();
    }

    @Test
    void rowsHaveTheNameAndNeighbourOfTheirTime() {
        assertThat(export("new", "--counter=PortXmitData").text()).isEqualTo("""
                time,guid,port,node,peer_guid,peer_port,transmit_data_bytes,offset_ms,quality
                2026-03-01T14:00:00.000Z,0x000000000000000a,1,old,0x000000000000000b,1,1000,0,
                2026-03-01T14:00:10.000Z,0x000000000000000a,1,old,0x000000000000000b,1,3100,500,reset:transmit_data_bytes
                2026-03-01T14:00:30.000Z,0x000000000000000a,1,new,0x000000000000000c,2,3101,500,gap
                """);
    }

    @Test
    void aRateDividesByTheTimeThatReallyPassedAndABaselineHasNone() {
        assertThat(export("0xa", "--counter=transmit_data_bytes,symbol_error", "--values=rate")
                        .text()
                        .lines())
                .extracting(row -> row.split(",", 7)[6])
                .containsExactly(
                        "transmit_data_bytes,symbol_error,offset_ms,quality,elapsed_ms",
                        ",,0,,",
                        "200,,500,reset:transmit_data_bytes,10500",
                        "0.05,,500,gap,20000");
    }

    @Test
    void theFirstIncreaseOfARangeCountsFromTheReadingBeforeIt() {
        Outcome outcome = export(
                "--counter=symbol_error", "--values=delta", "--format=jsonl", "--from=2026-03-01T14:00:19Z", "0xb");
        assertThat(outcome.text())
                .isEqualTo("{\"time\":\"2026-03-01T14:00:20.000Z\",\"guid\":\"0x000000000000000b\",\"port\":1,"
                        + "\"node\":\"\\u001B[2Jother\",\"peer_guid\":\"0x000000000000000a\",\"peer_port\":1,"
                        + "\"symbol_error\":1,\"offset_ms\":0,\"quality\":\"gap\",\"elapsed_ms\":20000}\n");
        assertThat(outcome.err()).contains("Covers 2026-03-01 14:00:19 to 2026-03-01 14:00:30 UTC");
    }

    @Test
    void aTableHasLocalTimesAndHarmlessNames() {
        assertThat(Outcome.of(ZoneId.of("Asia/Tokyo"), words("--format=table")).text())
                .contains("TRANSMIT_DATA_BYTES", "2026-03-01 23:00:30", "3,101", "\\x1b[2Jother");
    }

    @Test
    void stepsThatAreNotTheAskersOwnDaysAreNoted() {
        ZoneId tokyo = ZoneId.of("Asia/Tokyo");
        assertThat(Outcome.of(tokyo, words("--step=1d")).err()).contains("Steps follow UTC, not Asia/Tokyo");
        assertThat(Outcome.of(tokyo, words("--step=1h")).err())
                .contains("Covers")
                .doesNotContain("Steps follow");
    }

    @Test
    void anExportThatFailsLeavesTheOldFile(@TempDir Path out) throws IOException {
        Path file = Files.writeString(out.resolve("out.csv.gz"), "old");
        assertThat(export("nobody", "-o", file.toString()).status()).isNotZero();
        assertThat(file).hasContent("old");
        assertThat(out.toFile().list()).containsExactly("out.csv.gz");
    }

    @Test
    void wrongUsageIsRefused() {
        for (String option :
                List.of("--format=xml", "--values=sum", "--step=often", "-o=" + folder.resolve("a.csv.xz"))) {
            assertThat(export(option).status()).as(option).isEqualTo(2);
        }
    }

    @Test
    void aTerminalGetsNeitherParquetNorControlCharacters() {
        PeerProcess.Result parquet = onATerminal("--format=parquet");
        assertThat(parquet.exitStatus()).isEqualTo(2);
        assertThat(parquet.out()).contains("Give -o FILE.parquet").doesNotContain("PAR1");
        assertThat(onATerminal("--format=csv").successfulOut())
                .contains("\\x1b[2Jother")
                .doesNotContain("\u001b");
    }

    private static PeerProcess.Result onATerminal(String option) {
        String line = Peers.java(Main.class, words(option).toArray(String[]::new)).stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
        return PeerProcess.run(Peers.command("script", "--quiet", "--return", "--command", line, "/dev/null"));
    }

    private static Outcome export(String... options) {
        return Outcome.of(words(options).toArray(String[]::new));
    }

    private static List<String> words(String... options) {
        List<String> words = new ArrayList<>(List.of("export", "--data=" + folder.resolve("data")));
        words.addAll(List.of(options));
        return words;
    }
}
