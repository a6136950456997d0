package org.fabtally.analysis.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Speed;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.memory.MemoryHistory;
import org.junit.jupiter.api.Test;

class LinkPastTest {
    private static final int DAYS = 400;
    private static final Cable CABLE = new Cable(0, 1);

    @Test
    void aQuietFabricIsReadBackToItsFirstDay() {
        assertThat(pastWith(1).phasesOf(CABLE))
                .extracting(phase -> phase.rate().width())
                .containsExactly(4, 1);
    }

    @Test
    void aRestlessOneOnlyAsFarAsTheBoundAndWhatIsOlderSaysSo() {
        LinkPast past = pastWith(LinkPast.VERSIONS_WANTED / 10);
        LinkPast.Phase only = past.phasesOf(CABLE).get(0);

        assertThat(only.rate().width()).isEqualTo(1);
        assertThat(only.fromMs() / Words.DAY_MS).isBetween(DAYS - 20L, DAYS - 10L);
        assertThat(past.since(only.fromMs()).orEarlier()).isTrue();
    }

    /** The cable lost three lanes on the second day, and another port changes so many times a day. */
    private static LinkPast pastWith(int changesPerDay) {
        MemoryHistory history = new MemoryHistory();
        for (int day = 1; day <= DAYS; day++) {
            long timeMs = day * Words.DAY_MS;
            int width = day == 1 ? 4 : 1;
            List<Port> ports = day <= 2
                    ? List.of(port(1, 2, width), port(2, 1, width))
                    : Collections.nCopies(changesPerDay, port(3, 4, 4));
            Sweep sweep = new Sweep(new SweepInfo(day, timeMs, 10_000, 1, 0, 0, 0, SweepInfo.Latency.NONE), List.of());
            history.append(
                    new Recording(List.of(new TopologyChange(timeMs, List.of(), ports)), sweep, List.of(), Map.of()),
                    () -> 1);
        }
        long endMs = DAYS * Words.DAY_MS;
        return LinkPast.read(history, history.topology(), new TimeRange(endMs - Words.HOUR_MS, endMs));
    }

    private static Port port(long guid, long peer, int width) {
        LinkRate rate = new LinkRate(width, Speed.HDR);
        return new Port(
                new PortKey(guid, 1), 0, 0, 0, PortState.ACTIVE, new PortKey(peer, 1), rate, rate, List.of(), 0, false);
    }
}
