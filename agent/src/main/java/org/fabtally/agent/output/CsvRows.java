package org.fabtally.agent.output;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.StringJoiner;
import org.fabtally.model.text.Printable;
import org.jspecify.annotations.Nullable;

/** A header, then exactly one line per row. */
public final class CsvRows implements Rows {
    public static final String CONTENT_TYPE = "text/csv; charset=utf-8";

    private final OutputStream out;

    public CsvRows(OutputStream out, List<String> columns) {
        this.out = out;
        add(columns);
    }

    @Override
    public void add(List<? extends @Nullable Object> cells) {
        StringJoiner line = new StringJoiner(",", "", "\n");
        for (Object cell : cells) {
            if (cell instanceof Number number) {
                line.add(Json.plain(number));
            } else {
                line.add(cell == null ? "" : CsvCell.of(Printable.of(cell.toString())));
            }
        }
        try {
            out.write(line.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void finish() throws IOException {
        out.flush();
    }
}
