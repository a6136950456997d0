package org.fabtally.agent.query.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.fabtally.model.SweepInfo;
import org.junit.jupiter.api.Test;

/** Sweeps are due every ten seconds. */
class PaceTest {
    private static final Map<String, Long> SOME_MISSED = Map.of("sweeps_missed", 40L);

    @Test
    void sweepsOnTimeKeepUpWhateverWasLostLongAgo() {
        assertThat(Pace.of(sweeps(300, 0, 10, 20), SOME_MISSED, 25_000).headline())
                .isEqualTo("Keeping up: Sweeps take up to 300.00 ms of the 10s interval.");
    }

    @Test
    void sweepsThatOverrunFallBehind() {
        assertThat(Pace.of(sweeps(12_000, 0, 20, 40), SOME_MISSED, 55_000).headline())
                .startsWith("FALLING BEHIND: It lost 2 of the last 5 sweeps.")
                .contains("Lengthen it");
    }

    @Test
    void quickSweepsThatAreLostPointAtTheHostButAPauseDoesNot() {
        List<SweepInfo> withAHole = sweeps(300, 0, 10, 50);

        assertThat(Pace.of(withAHole, SOME_MISSED, 55_000).headline()).contains("lost 3 of the last 6", "busy host");
        assertThat(Pace.of(withAHole, Map.of(), 55_000).verdict()).isEqualTo(Pace.Verdict.KEEPING_UP);
    }

    @Test
    void sweepsThatHaveStoppedOrNotBegunAreNotKeepingUp() {
        assertThat(Pace.of(sweeps(300, 0, 10), Map.of(), 60_000).headline())
                .startsWith("FALLING BEHIND: The newest sweep is 50 s old.");
        assertThat(Pace.of(List.of(), Map.of(), 0).verdict()).isEqualTo(Pace.Verdict.NOT_RECORDING);
    }

    private static List<SweepInfo> sweeps(long tookMs, long... seconds) {
        return LongStream.of(seconds)
                .mapToObj(
                        at -> new SweepInfo(at + 1, at * 1000, 10_000, tookMs * 1000, 2, 0, 2, SweepInfo.Latency.NONE))
                .toList();
    }
}
