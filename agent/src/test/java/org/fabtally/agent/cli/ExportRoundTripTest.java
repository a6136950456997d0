package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fabtally.model.FabricKind;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What goes in comes out, in every format, as DuckDB reads it. */
class ExportRoundTripTest {
    private static final String TYPES = FabricKind.INFINIBAND.counters().stream()
            .map(counter -> counter.label() + ": 'UBIGINT', ")
            .collect(Collectors.joining(
                    "",
                    "{time: 'TIMESTAMPTZ', guid: 'VARCHAR', port: 'INT', node: 'VARCHAR', peer_guid: 'VARCHAR', peer_port: 'INT', ",
                    "offset_ms: 'BIGINT', quality: 'VARCHAR'}"));

    @TempDir
    static Path folder;

    private static Path input;
    private static Path data;
    private static Connection duck;

    @BeforeAll
    static void importAHistory() throws IOException, SQLException {
        input = Files.writeString(folder.resolve("input.csv"), RandomHistory.file(RandomHistory.rows(1, 70, 260)));
        data = imported(input);
        duck = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
    }

    @AfterAll
    static void closeDuckDb() throws SQLException {
        duck.close();
    }

    @ParameterizedTest(name = "seed {0}: {1} ports, {2} sweeps")
    @CsvSource({"2, 1, 1", "3, 2, 400", "4, 300, 12", "5, 33, 130"})
    void exportGivesTheRowsThatWereImportedInTimeOrder(long seed, int ports, int sweeps) throws IOException {
        List<String> rows = RandomHistory.rows(seed, ports, sweeps);
        Path file = Files.writeString(folder.resolve(seed + ".csv"), RandomHistory.file(rows));

        String exported = Outcome.of("export", "--data=" + imported(file)).text();

        assertThat(exported).startsWith(RandomHistory.HEADER + "\n");
        List<String> exportedRows = rowsOf(exported);
        assertThat(exportedRows.stream().map(row -> row.substring(0, 24)).toList())
                .isSorted();
        assertSameLines(exportedRows, rows);
    }

    @Test
    void theHistoryHoldsWhatIsHardToKeep() throws IOException {
        assertThat(Files.readString(input))
                .contains("18446744073709551615", "saturated:", "too_fast:", "gap", ",,", "'=cmd", "two\nlines");
    }

    @Test
    void duckDbReadsTheSameFromParquetAndGzip() throws SQLException {
        String parquet = "'" + export("all.parquet") + "'";
        assertSameRows("SELECT * REPLACE (%s AS node) FROM %s".formatted(unguarded(), csv(input)), "FROM " + parquet);
        assertSameRows("FROM " + csv(input), "FROM " + csv(export("all.csv.gz")));
        assertThat(ask("SELECT DISTINCT column_type FROM (DESCRIBE FROM " + parquet + ")"))
                .containsExactlyInAnyOrder("TIMESTAMP WITH TIME ZONE", "VARCHAR", "INTEGER", "UBIGINT", "BIGINT");
        assertThat(ask("SELECT DISTINCT compression FROM parquet_metadata(" + parquet + ")"))
                .containsExactly("ZSTD");
    }

    @Test
    void jsonHoldsWhatParquetDoes() throws SQLException {
        String parquet = "FROM '" + export("same.parquet") + "'";
        for (String name : List.of("all.jsonl", "all.json", "all.ndjson.gz")) {
            assertSameRows(
                    "SELECT * REPLACE (nullif(node, '') AS node, nullif(quality, '') AS quality) FROM read_json('%s', columns = %s)"
                            .formatted(export(name), TYPES),
                    parquet);
        }
    }

    @ParameterizedTest
    @CsvSource({"0s", "7s", "1m", "1h"})
    void increasesAddUpToTheTotalsWhateverTheStep(String step) throws SQLException {
        String steady =
                "(SELECT guid, port FROM %s GROUP BY ALL HAVING count(*) = count(symbol_error) AND count(*) > 1)"
                        .formatted(csv(input));
        assertSameRows(
                "SELECT guid, port, max(symbol_error) - min(symbol_error) FROM %s JOIN %s USING (guid, port) GROUP BY ALL"
                        .formatted(csv(input), steady),
                "SELECT guid, port, sum(symbol_error) FROM '%s' JOIN %s USING (guid, port) GROUP BY ALL"
                        .formatted(export("delta.parquet", "--values=delta", "--step=" + step), steady));
    }

    @Test
    void anExportByStepsImportsAsItself() throws IOException {
        Path steps = export("steps.csv", "--step=5s");
        assertThat(Files.readString(steps))
                .as("a port that fell silent within a step")
                .containsPattern(",-\\d+,");
        String again = Outcome.of("export", "--data=" + imported(steps)).text();
        assertSameLines(rowsOf(again), rowsOf(Files.readString(steps)));
    }

    @Test
    void ratesAreTheSameInTextAndInParquet() throws SQLException {
        String query = "SELECT count(*) > 1000 AND max(abs(a.symbol_error / b.symbol_error - 1)) < 1e-8"
                + " FROM read_csv('%s', types = {guid: 'VARCHAR', symbol_error: 'DOUBLE'}) a"
                + " JOIN '%s' b USING (time, guid, port, elapsed_ms) WHERE b.symbol_error > 0";
        assertThat(ask(query.formatted(export("rate.csv", "--values=rate"), export("rate.parquet", "--values=rate"))))
                .containsExactly("true");
    }

    @Test
    void anEmptyRangeGivesAValidFileWithNoRows() throws SQLException {
        assertThat(ask("SELECT count(*) FROM '" + export("none.parquet", "--to=2001-01-01") + "'"))
                .containsExactly("0");
        Outcome later = Outcome.of("export", "--data=" + data, "--from=2100-01-01", "--format=json");
        assertThat((Iterable<JsonNode>) later.json()).isEmpty();
        assertThat(later.err()).contains("No readings in this range", "Stored readings run from");
    }

    private static Path imported(Path file) {
        Path directory = folder.resolve(file.getFileName() + ".data");
        Outcome.of("import", file.toString(), "--data=" + directory).text();
        return directory;
    }

    private static Path export(String name, String... options) {
        Path file = folder.resolve(name);
        Stream<String> words = Stream.of("export", "--data=" + data, "-o", file.toString());
        assertThat(Outcome.of(Stream.concat(words, Stream.of(options)).toArray(String[]::new))
                        .text())
                .isEmpty();
        return file;
    }

    /** A name can hold a line end, but never a time. */
    private static List<String> rowsOf(String csv) {
        return Stream.of(csv.substring(0, csv.length() - 1).split("\n(?=\\d{4}-)", -1))
                .skip(1)
                .toList();
    }

    /** In any order. A failure shows the first difference, not thousands of rows. */
    private static void assertSameLines(List<String> actual, List<String> expected) {
        assertThat(actual.size()).isEqualTo(expected.size());
        Iterator<String> sorted = expected.stream().sorted().iterator();
        actual.stream().sorted().forEach(line -> assertThat(line).isEqualTo(sorted.next()));
    }

    private static String csv(Path file) {
        return "read_csv('%s', header = true, columns = %s)".formatted(file, TYPES);
    }

    private static String unguarded() {
        return "regexp_replace(node, '^''', '')";
    }

    private static void assertSameRows(String a, String b) throws SQLException {
        assertThat(ask("SELECT count(*) > 10 FROM (" + a + ")")).containsExactly("true");
        for (String difference : List.of("(" + a + ") EXCEPT ALL (" + b + ")", "(" + b + ") EXCEPT ALL (" + a + ")")) {
            assertThat(ask("SELECT t::VARCHAR FROM (" + difference + ") t LIMIT 3"))
                    .isEmpty();
        }
    }

    private static List<String> ask(String query) throws SQLException {
        try (Statement statement = duck.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> firstColumn = new ArrayList<>();
            while (rows.next()) {
                firstColumn.add(rows.getString(1));
            }
            return firstColumn;
        }
    }
}
