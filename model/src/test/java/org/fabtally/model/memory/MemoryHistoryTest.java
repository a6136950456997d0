package org.fabtally.model.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.model.Counter.SYMBOL_ERROR;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.TimeRange;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MemoryHistoryTest {
    private static final BitSet BOTH = BitSet.valueOf(new long[] {0b11});

    private final MemoryHistory history = new MemoryHistory();
    private SweepBlock block = SweepBlock.EMPTY;

    /** Port 0 misses the third sweep, and port 1 appears in it. */
    @BeforeEach
    void record() {
        sweep(10_000, 100, -1);
        sweep(20_000, 110, -1);
        sweep(30_000, -1, 7);
        sweep(40_000, 170, 9);
    }

    @Test
    void theFirstReadingIsABaseline() {
        Increases all = history.increases(new TimeRange(0, 50_000), BOTH, Counter.FIRST_SET_BITS);
        assertThat(all.increase(0, SYMBOL_ERROR)).isEqualTo(70);
        assertThat(all.increase(1, SYMBOL_ERROR)).isEqualTo(2);
        assertThat(all.elapsedMs(1)).isEqualTo(10_000);
        assertThat(all.has(0, Counter.LINK_DOWNED)).isFalse();
    }

    @Test
    void aPortThatWasNotReadHasNoIncrease() {
        Increases third = history.increases(new TimeRange(20_000, 30_000), BOTH, Counter.FIRST_SET_BITS);
        assertThat(third.has(0, SYMBOL_ERROR)).isFalse();
        assertThat(third.has(1, SYMBOL_ERROR)).isFalse();
        assertThat(history.totalsAt(35_000, BOTH, Counter.FIRST_SET_BITS).readAtMs(0))
                .isEqualTo(20_000);
    }

    @Test
    void rowsCompareWithTheReadingBeforeTheRange() {
        assertThat(rows(20_000, 0))
                .containsExactly(
                        "20000 0 +10/10000 1.0", "30000 1 first", "40000 0 +60/20000 3.0", "40000 1 +2/10000 0.2");
    }

    @Test
    void aStepEndsOnAMultipleOfItsLength() {
        assertThat(rows(0, 20_000))
                .containsExactly("20000 0 +10/10000 1.0", "40000 0 +60/20000 3.0", "40000 1 +2/10000 0.2");
    }

    private List<String> rows(long fromMs, long stepMs) {
        List<String> rows = new ArrayList<>();
        try (Readings row =
                history.readings(new TimeRange(fromMs, 40_000), stepMs, BOTH, Counter.FIRST_SET_BITS, true)) {
            while (row.next()) {
                String rise = "+%d/%d %s"
                        .formatted(row.increase(SYMBOL_ERROR), row.elapsedMs(), row.peakPerSecond(SYMBOL_ERROR));
                rows.add(row.timeMs() + " " + row.portId() + " " + (row.hasIncrease(SYMBOL_ERROR) ? rise : "first"));
            }
        }
        return rows;
    }

    private void sweep(long timeMs, long... totalsOrMinusOne) {
        SweepBlock.Builder next = block.next();
        for (int slot = 0; slot < totalsOrMinusOne.length; slot++) {
            if (totalsOrMinusOne[slot] >= 0) {
                next.read(slot, timeMs, SYMBOL_ERROR.bit(), Quality.CLEAN);
                next.setTotal(SYMBOL_ERROR.id(), slot, totalsOrMinusOne[slot]);
            }
        }
        block = next.build();
        SweepInfo info = new SweepInfo(timeMs, timeMs, 10_000, 0, 2, 0, 2, SweepInfo.Latency.NONE);
        history.append(new Recording(List.of(), new Sweep(info, List.of(block)), List.of(), Map.of()), () -> 0);
    }
}
