package org.fabtally.bench.store;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import org.fabtally.model.Counter;
import org.fabtally.model.history.TimeRange;

/** An independent reader of the input and of each export. */
final class DuckDb {
    /**
     * What a file holds in the input's columns, whatever the order of its rows.
     *
     * @param values the counters that are not empty
     * @param digest the sum of a hash of each row
     */
    record Contents(long rows, long ports, long values, TimeRange range, String digest) {}

    private DuckDb() {}

    static Contents read(Path file, List<String> columns) throws SQLException {
        String path = "'" + file.toString().replace("'", "''") + "'";
        String source = file.toString().endsWith(".parquet")
                ? "read_parquet(" + path + ")"
                : "read_csv(" + path + ", header = true, all_varchar = true, delim = ',', quote = '\"', escape = '\"')";
        String values = columns.stream()
                .filter(name -> Counter.named(name).isPresent())
                .map(name -> "count(" + name + ")")
                .collect(Collectors.joining(" + "));
        String typed = columns.stream()
                .map(name -> "%1$s::%2$s AS %1$s".formatted('"' + name + '"', typeOf(name)))
                .collect(Collectors.joining(", "));
        String query = ("SELECT count(*), count(DISTINCT (guid, port)), %s, epoch_ms(min(time)), epoch_ms(max(time)),"
                        + " sum(hash(reading)) FROM (SELECT %s FROM %s) reading")
                .formatted(values, typed, source);
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
                Statement statement = duck.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            TimeRange range = new TimeRange(row.getLong(4), row.getLong(5));
            return new Contents(row.getLong(1), row.getLong(2), row.getLong(3), range, row.getString(6));
        }
    }

    private static String typeOf(String column) {
        return switch (column) {
            case "time" -> "TIMESTAMPTZ";
            case "port", "peer_port", "offset_ms" -> "BIGINT";
            default -> Counter.named(column).isPresent() ? "UBIGINT" : "VARCHAR";
        };
    }
}
