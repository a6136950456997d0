package org.fabtally.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.fabtally.analysis.wait.Detail;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.analysis.wait.DetailReading;
import org.fabtally.model.PortKey;
import org.fabtally.model.memory.MemoryShelf;
import org.fabtally.peers.fuzz.Input;

/**
 * Any bytes as the ticks or the ports' details, which the first byte chooses between. A book that is read has each
 * port's readings in order, and is stored again with no bit of them lost.
 */
public final class DetailBookFuzz extends StoredFuzz<DetailBook> {
    private static final String PORTS = "details/ports";
    private static final List<String> KEYS = List.of("details/ticks", PORTS);

    @Override
    protected DetailBook read(byte[] input) {
        return DetailBook.readFrom(shelfOf(input));
    }

    @Override
    protected void check(DetailBook book, byte[] input) {
        book.readings()
                .values()
                .forEach(readings -> assertThat(readings.stream().map(DetailReading::timeMs))
                        .isNotEmpty()
                        .isSorted()
                        .doesNotHaveDuplicates());
        MemoryShelf again = new MemoryShelf();
        book.writeTo(again, DetailBook.EMPTY);
        assertThat(DetailBook.readFrom(again)).isEqualTo(book);
        // Ports are stored in any order, so the bits are only counted.
        again.get(PORTS)
                .ifPresent(record -> assertThat(bitsIn(record))
                        .isEqualTo(bitsIn(shelfOf(input).get(PORTS).orElseThrow())));
    }

    /** A later release may add details in the same version. */
    @Override
    protected boolean mayBeNewer(byte[] input) {
        return input.length > 1 && input[1] != 0;
    }

    private static int bitsIn(byte[] record) {
        return BitSet.valueOf(record).cardinality();
    }

    private static MemoryShelf shelfOf(byte[] input) {
        Input in = new Input(input);
        MemoryShelf shelf = new MemoryShelf();
        shelf.put(in.oneOf(KEYS), in.rest());
        return shelf;
    }

    @Override
    public List<byte[]> seeds() {
        PortKey port = new PortKey(0xA1, 3);
        Map<Detail, Long> values = Map.of(Detail.LOOPING_ERRORS, 0L, Detail.VL15_WAIT, 0xFFFFL);
        MemoryShelf shelf = new MemoryShelf();
        DetailBook.EMPTY
                .with(Map.of(0xA1L, 31, 0xB2L, 7), Map.of(port, new DetailReading(16, values, Set.of())))
                .with(Map.of(), Map.of(port, new DetailReading(32, values, Set.of(Detail.VL15_WAIT))))
                .writeTo(shelf, DetailBook.EMPTY);
        return KEYS.stream()
                .map(key -> Input.seed(KEYS.indexOf(key), shelf.get(key).orElseThrow()))
                .toList();
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.analysis.wait");
    }
}
