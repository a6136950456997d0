package org.fabtally.analysis.wait;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.fabtally.analysis.wait.WaitTicks.Share;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Speed;
import org.junit.jupiter.api.Test;

class WaitTicksTest {
    private static final long QUANTUM = 1;
    private static final long SWITCH_IB = 2;
    private static final long UNASKED = 3;
    private static final LinkRate EDR = new LinkRate(4, Speed.EDR);

    private final WaitTicks ticks = new WaitTicks(Map.of(QUANTUM, 7, SWITCH_IB, 31), 4);

    @Test
    void aTickOfSevenIsEightBytesAtEveryWidth() {
        assertThat(ticks.share(QUANTUM, new LinkRate(4, Speed.HDR), 1_562_500_000, 1000))
                .contains(new Share(0.5, false));
        assertThat(ticks.share(QUANTUM, new LinkRate(2, Speed.HDR), 781_250_000, 1000))
                .contains(new Share(0.5, false));
    }

    @Test
    void otherTicksCountOnEachLane() {
        assertThat(ticks.share(SWITCH_IB, EDR, 97_656_250, 4000)).contains(new Share(0.25, false));
    }

    @Test
    void anUnknownTickTakesTheSettingAndSaysSo() {
        assertThat(ticks.share(UNASKED, EDR, 312_500_000, 1000)).contains(new Share(0.1, true));
    }

    @Test
    void aShareIsNeverAboveOneAndNeverMadeUp() {
        assertThat(ticks.share(QUANTUM, EDR, -1, 1000)).contains(new Share(1, false));
        assertThat(ticks.share(QUANTUM, LinkRate.UNKNOWN, 5, 1000)).isEmpty();
        assertThat(ticks.share(QUANTUM, EDR, 5, 0)).isEmpty();
    }
}
