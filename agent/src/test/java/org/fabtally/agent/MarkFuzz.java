package org.fabtally.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.analysis.mark.Marks;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.PortKey;
import org.fabtally.model.memory.MemoryShelf;

/**
 * Any bytes as the first mark. If they are read, all of them count, the mark is stored again without change, and
 * undoing it touches no other record.
 */
public final class MarkFuzz extends StoredFuzz<Mark> {
    private static final String KEY = "mark/000000000001";

    @Override
    protected Mark read(byte[] input) {
        return new Marks(shelfOf(input)).all().get(0);
    }

    @Override
    protected void check(Mark mark, byte[] input) {
        assertThatThrownBy(new Marks(shelfOf(Arrays.copyOf(input, input.length + 1)))::all)
                .isInstanceOf(FabtallyException.class);

        Marks copy = new Marks(new MemoryShelf());
        Mark added = copy.add(
                mark.type(), mark.selectors(), mark.ports(), mark.timeMs(), mark.untilMs(), mark.by(), mark.reason());
        assertThat(copy.all()).containsExactly(added);
        if (!mark.isUndone()) {
            Marks marks = new Marks(shelfOf(input));
            Mark undone = marks.undo(1, 9, "b");
            assertThat(marks.all()).containsExactly(undone);
        }
    }

    private static MemoryShelf shelfOf(byte[] record) {
        MemoryShelf shelf = new MemoryShelf();
        shelf.put(KEY, record);
        return shelf;
    }

    @Override
    public List<byte[]> seeds() {
        MemoryShelf shelf = new MemoryShelf();
        Marks marks = new Marks(shelf);
        marks.add(Mark.Type.DOWN, List.of("cn1", "é"), Set.of(new PortKey(-2, 200), new PortKey(7, 1)), 2, 3, "a", "b");
        byte[] standing = shelf.get(KEY).orElseThrow();
        marks.undo(1, 5, "c");
        return List.of(standing, shelf.get(KEY).orElseThrow());
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.analysis.mark");
    }
}
