package org.fabtally.analysis.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.fabtally.model.PortKey;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.memory.MemoryShelf;
import org.junit.jupiter.api.Test;

class DetailBookTest {
    private static final PortKey PORT = new PortKey(0xA1, 3);

    private DetailBook book = DetailBook.EMPTY;

    @Test
    void increasesRunFromTheLastReadingBeforeTheRangeAndCarryOnAcrossAClear() {
        read(PORT, 10, 100);
        read(PORT, 20, 105);
        read(PORT, 30, 112);
        read(PORT, 40, 2);
        read(PORT, 50, 900);

        PortDetails details = book.over(PORT, new TimeRange(25, 45)).orElseThrow();

        assertThat(details.increases()).containsExactly(entry(Detail.LOOPING_ERRORS, 9L));
        assertThat(details.held()).containsExactly(entry(Detail.LOOPING_ERRORS, 2L));
        assertThat(List.of(details.fromMs(), details.toMs())).containsExactly(20L, 40L);
        assertThat(details.offers(Detail.Group.FEC)).isFalse();
    }

    @Test
    void oneReadingIsNoIncreaseAndOneOutsideTheRangeIsNothing() {
        read(PORT, 10, 100);

        PortDetails details = book.over(PORT, new TimeRange(0, 10)).orElseThrow();

        assertThat(details.increases()).isEmpty();
        assertThat(details.leading(Detail.Group.RECEIVE_ERRORS)).contains(Detail.LOOPING_ERRORS);
        assertThat(book.over(PORT, new TimeRange(11, 20))).isEmpty();
        assertThat(book.over(PORT, new TimeRange(0, 9))).isEmpty();
    }

    @Test
    void aDayOfReadingsIsThinnedButStillAnswersForTheLastHour() {
        for (int second = 0; second <= 86_400; second += 10) {
            read(PORT, second, second);
        }

        assertThat(book.readings().get(PORT)).hasSize(DetailBook.READINGS_PER_PORT_MAX);
        assertThat(book.over(PORT, new TimeRange(86_400 - 3600, 86_400))
                        .orElseThrow()
                        .increases()
                        .get(Detail.LOOPING_ERRORS))
                .isBetween(3600L, 7200L);
    }

    @Test
    void thePortsReadLongestAgoMakeRoom() {
        for (int i = 0; i <= DetailBook.PORTS_MAX; i++) {
            read(new PortKey(i, 1), i, 1);
        }

        assertThat(book.readings()).hasSize(DetailBook.PORTS_MAX).doesNotContainKey(new PortKey(0, 1));
    }

    @Test
    void theStoredFormIsFixedAndANewerOneIsRefused() {
        Map<Detail, Long> values = Map.of(Detail.LOCAL_PHYSICAL_ERRORS, 0L, Detail.MALFORMED_PACKET_ERRORS, 0xFFFFL);
        book = book.with(
                Map.of(0xA1L, 31), Map.of(PORT, new DetailReading(16, values, Set.of(Detail.MALFORMED_PACKET_ERRORS))));
        MemoryShelf shelf = new MemoryShelf();
        book.writeTo(shelf, DetailBook.EMPTY);

        assertThat(HexFormat.of().formatHex(shelf.get("details/ticks").orElseThrow()))
                .isEqualTo("01" + "00000000000000a1" + "1f");
        assertThat(HexFormat.of().formatHex(shelf.get("details/ports").orElseThrow()))
                .isEqualTo("01" + "%016x03%016x%016x%016x%016x%016x".formatted(0xA1, 16, 3, 2, 2, 0xFFFF));
        assertThat(DetailBook.readFrom(shelf)).isEqualTo(book);

        shelf.put("details/ticks", new byte[] {2});
        assertThatThrownBy(() -> DetailBook.readFrom(shelf)).hasMessageContaining("Use a newer fabtally");
    }

    @Test
    void aReadingTellsZerosFromCountsAndFromWhatWasNotRead() {
        Map<Detail, Long> values =
                Map.of(Detail.VL15_WAIT, -1L, Detail.LOOPING_ERRORS, 0L, Detail.LOCAL_PHYSICAL_ERRORS, 7L);

        assertThat(new DetailReading(1, values, Set.of()).values()).isEqualTo(values);
    }

    private void read(PortKey port, long timeMs, long looping) {
        book = book.with(
                Map.of(), Map.of(port, new DetailReading(timeMs, Map.of(Detail.LOOPING_ERRORS, looping), Set.of())));
    }
}
