package org.fabtally.agent.output;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows under named columns, streamed. A null cell is an absent value, never a zero. */
public interface Rows {
    /** Unchecked, so that a history's listing can call it. */
    void add(List<? extends @Nullable Object> cells);

    default void add(@Nullable Object... cells) {
        add(Arrays.asList(cells));
    }

    /** Only after the last row: never call it for an answer that failed. */
    void finish() throws IOException;
}
