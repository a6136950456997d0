package org.fabtally.agent.remotewrite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.fabtally.agent.StoredFuzz;
import org.fabtally.model.memory.MemoryShelf;

/** A position of remote write that is read is stored again without change. */
public final class CursorFuzz extends StoredFuzz<Cursor> {
    @Override
    protected Cursor read(byte[] input) {
        MemoryShelf shelf = new MemoryShelf();
        shelf.put(Cursor.KEY, input);
        return Cursor.readFrom(shelf).orElseThrow();
    }

    @Override
    protected void check(Cursor cursor, byte[] input) {
        assertThat(read(bytesOf(cursor))).isEqualTo(cursor);
    }

    private static byte[] bytesOf(Cursor cursor) {
        MemoryShelf shelf = new MemoryShelf();
        cursor.writeTo(shelf);
        return shelf.get(Cursor.KEY).orElseThrow();
    }

    @Override
    public List<byte[]> seeds() {
        return List.of(bytesOf(new Cursor(1_800_000_000_000L, "-1d")));
    }

    @Override
    public int shortRuns() {
        return 300;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.remotewrite");
    }
}
