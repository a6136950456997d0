package org.fabtally.analysis.score;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import org.fabtally.analysis.image.Image;
import org.fabtally.analysis.image.Images;
import org.fabtally.analysis.wait.Detail;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.analysis.wait.DetailReading;
import org.fabtally.analysis.wait.WaitTicks;
import org.fabtally.analysis.warn.Chain;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.fabtally.model.history.TimeRange;
import org.junit.jupiter.api.Test;

class DiscardReasonsTest {
    @Test
    void onlyDiscardsThatTimedOutAreCongestionWhereTheReasonsAreKnown() {
        Chain chain = new Chain();
        long firstMs = chain.sweep(Counter.TRANSMIT_DISCARDS, Map.of()).info().timeMs();
        long lastMs = chain.sweep(Counter.TRANSMIT_DISCARDS, Map.of(0, 8, 1, 8, 2, 8))
                .info()
                .timeMs();
        DetailBook book = DetailBook.EMPTY
                .with(Map.of(), Map.of(new PortKey(100, 1), reasons(firstMs, 500, 0)))
                .with(
                        Map.of(),
                        Map.of(
                                new PortKey(100, 1),
                                reasons(lastMs, 506, 2),
                                new PortKey(101, 1),
                                reasons(lastMs, 8, 0)));
        BitSet ports = new BitSet();
        ports.set(0, 3);
        Image image = new Images(chain.history).over(new TimeRange(firstMs, lastMs));
        Activity activity = Activity.of(image, ports, Counter.FIRST_SET_BITS, WaitTicks.UNKNOWN);
        Scorer congestion = Profile.INFINIBAND.explainedBy(() -> book).scorer(Category.CONGESTION);

        assertThat(ports.stream().mapToDouble(id -> congestion.of(activity, id)))
                .containsExactly(200.0, 0.0, 800.0);
    }

    private static DetailReading reasons(long timeMs, long tooLarge, long timedOut) {
        return new DetailReading(
                timeMs,
                Map.of(Detail.NEIGHBOR_MTU_DISCARDS, tooLarge, Detail.SWITCH_LIFETIME_DISCARDS, timedOut),
                Set.of());
    }
}
