package org.fabtally.analysis.check;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.analysis.mark.Marks;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.analysis.wait.WaitTicks;
import org.fabtally.model.Counter;
import org.fabtally.model.history.Shelf;

/**
 * What a site decides about its checks, and what is kept beside its history.
 *
 * @param thresholds for a counter, the highest increase over the checked range that is no finding, in place of the
 *     built-in rate
 * @param congestedShare the share of its time that a port must wait to be congested
 * @param rebootGrace how long a host's link may be down before it is a finding
 * @param assumedBytesPerTick for nodes that do not tell the length of a tick of transmit_wait
 */
public record CheckSettings(
        Map<Counter, Long> thresholds,
        double congestedShare,
        Duration rebootGrace,
        int assumedBytesPerTick,
        List<Mark> marks,
        DetailBook details) {

    public static final CheckSettings DEFAULTS = new CheckSettings(
            Map.of(), 0.1, Duration.ofMinutes(15), WaitTicks.DEFAULT_BYTES_PER_TICK, List.of(), DetailBook.EMPTY);

    /** With the marks and details that are on a shelf now. */
    public CheckSettings withRecordsOf(Shelf shelf) {
        return new CheckSettings(
                thresholds,
                congestedShare,
                rebootGrace,
                assumedBytesPerTick,
                new Marks(shelf).all(),
                DetailBook.readFrom(shelf));
    }
}
