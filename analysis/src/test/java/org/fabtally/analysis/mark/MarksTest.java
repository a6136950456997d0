package org.fabtally.analysis.mark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.fabtally.model.PortKey;
import org.fabtally.model.memory.MemoryShelf;
import org.junit.jupiter.api.Test;

class MarksTest {
    private static final String KEY = "mark/000000000001";
    private static final String STORED = "01" + "0000000000000001" + "0000000000000002" + "0000000000000003"
            + "7fffffffffffffff" + "00000004444f574e" + "0000000161" + "00000002c3a9" + "00000000" + "00000001"
            + "0000000173" + "00000001" + "fffffffffffffffec8";

    private final MemoryShelf shelf = new MemoryShelf();
    private final Marks marks = new Marks(shelf);

    @Test
    void theStoredFormStaysAsItIs() {
        Mark mark = marks.add(Mark.Type.DOWN, List.of("s"), Set.of(new PortKey(-2, 200)), 2, 3, "a", "é");
        assertThat(HexFormat.of().formatHex(shelf.get(KEY).orElseThrow())).isEqualTo(STORED);
        assertThat(marks.all()).containsExactly(mark);
    }

    @Test
    void aNewerOrDamagedRecordIsRefused() {
        shelf.put(KEY, HexFormat.of().parseHex("02" + STORED.substring(2)));
        assertThatThrownBy(() -> marks.undo(1, 5, "a")).hasMessageContaining("Use a newer fabtally");
        shelf.put(KEY, HexFormat.of().parseHex(STORED.substring(0, 80)));
        assertThatThrownBy(marks::all).hasMessageContaining("is damaged");
    }
}
