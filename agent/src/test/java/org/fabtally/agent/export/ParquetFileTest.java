package org.fabtally.agent.export;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Types;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetFileTest {
    /** The text is null for more than a page, then for a whole page again, and its dictionary keeps growing. */
    @ParameterizedTest(name = "{0} rows in {1} groups")
    @CsvSource({"16384, 1", "1048576, 1", "1048577, 2", "1100000, 2"})
    void valuesKeepTheirRowsAcrossPagesAndRowGroups(int rows, int groups, @TempDir Path folder)
            throws IOException, SQLException {
        ParquetColumn number = new ParquetColumn(Types.required(INT64).named("n"));
        ParquetColumn text = new ParquetColumn(
                Types.optional(BINARY).as(LogicalTypeAnnotation.stringType()).named("t"));
        Path path = folder.resolve("rows.parquet");
        try (OutputStream out = Files.newOutputStream(path)) {
            ParquetFile file = new ParquetFile(List.of(number, text), out);
            for (int row = 0; row < rows; row++) {
                number.addLong(row);
                text.addText(row % 100_000 < 40_000 || row % 7 == 0 ? "" : "t" + row / 1000);
                file.endRow();
            }
            file.finish();
        }
        String query = """
                SELECT count(*) FILTER (n = file_row_number AND t IS NOT DISTINCT FROM
                           if(n % 100000 < 40000 OR n % 7 = 0, NULL, 't' || (n // 1000))),
                       (SELECT num_row_groups FROM parquet_file_metadata('FILE'))
                FROM read_parquet('FILE', file_row_number = true)
                """.replace("FILE", path.toString());
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
                Statement statement = duck.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            assertThat(List.of(result.getInt(1), result.getInt(2))).containsExactly(rows, groups);
        }
    }
}
