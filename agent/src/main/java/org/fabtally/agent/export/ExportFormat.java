package org.fabtally.agent.export;

import java.util.Locale;
import org.fabtally.agent.output.CsvRows;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.UsageException;

/** The forms that an export can take. */
public enum ExportFormat {
    CSV(CsvRows.CONTENT_TYPE),
    JSONL("application/jsonl"),
    PARQUET("application/vnd.apache.parquet"),
    JSON(Json.CONTENT_TYPE),
    TABLE(Text.CONTENT_TYPE);

    private final String contentType;

    ExportFormat(String contentType) {
        this.contentType = contentType;
    }

    /** By the name's ending, before any {@code .gz}; CSV for an ending that says nothing. */
    public static ExportFormat forFile(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return switch (plain.substring(Math.max(0, plain.lastIndexOf('.')))) {
            case ".jsonl", ".ndjson" -> JSONL;
            case ".parquet", ".pq" -> PARQUET;
            case ".json" -> JSON;
            case ".tsv", ".xls", ".xlsx", ".ods" ->
                throw new UsageException(
                        "fabtally does not write what %s names. Use a name that ends in .csv, which spreadsheets open."
                                .formatted(Spelling.quote(name)));
            default -> CSV;
        };
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String contentType() {
        return contentType;
    }
}
