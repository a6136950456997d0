package org.fabtally.agent.output;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object per row, in the array that is open. */
public record JsonRows(Json json, List<String> columns) implements Rows {
    @Override
    public void add(List<? extends @Nullable Object> cells) {
        try {
            json.object().fields(columns, cells).end();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void finish() throws IOException {
        json.finish();
    }
}
