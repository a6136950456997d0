package org.fabtally.analysis.group;

import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.fabtally.analysis.image.PortStatus;
import org.fabtally.analysis.image.Statuses;
import org.fabtally.analysis.score.Activity;
import org.fabtally.model.Counter;
import org.fabtally.model.Topology;

/**
 * What a set of ports sent, each port's mean over the range being one sample. Ports with no value are left out.
 *
 * @param utilization of those whose link rate is known, together; NaN with none
 * @param buckets how many ports fall in each tenth of their capacity
 * @param lowerBound whether a data or packet counter was at its ceiling
 */
public record TrafficBlock(
        int ports,
        DoubleSummaryStatistics bytesPerSecond,
        DoubleSummaryStatistics packetsPerSecond,
        double utilization,
        List<Integer> buckets,
        int noResponsePorts,
        int noNeighbourPorts,
        boolean lowerBound) {
    public static final int BUCKETS = 10;

    private static final long SENT = Counter.TRANSMIT_DATA_BYTES.bit() | Counter.TRANSMIT_PACKETS.bit();

    public static TrafficBlock of(BitSet ports, Activity activity, Statuses statuses) {
        int[] buckets = new int[BUCKETS];
        double sent = 0;
        double capacity = 0;
        int silent = 0;
        int alone = 0;
        boolean lowerBound = false;
        for (int id = ports.nextSetBit(0); id >= 0; id = ports.nextSetBit(id + 1)) {
            double bytes = activity.bytesPerSecond(id);
            double most = activity.wiring().capacity(id);
            if (most > 0 && !Double.isNaN(bytes)) {
                buckets[(int) Math.min(BUCKETS - 1, BUCKETS * bytes / most)]++;
                sent += bytes;
                capacity += most;
            }
            silent += statuses.of(id) == PortStatus.NO_RESPONSE ? 1 : 0;
            boolean hasNoFarEnd = activity.topology().peerIdOf(id) == Topology.NO_PORT;
            alone += hasNoFarEnd && activity.topology().port(id).key().number() != 0 ? 1 : 0;
            lowerBound |= (statuses.quality(id).saturated() & SENT) != 0;
        }
        return new TrafficBlock(
                ports.cardinality(),
                summary(ports, activity::bytesPerSecond),
                summary(ports, activity::packetsPerSecond),
                sent / capacity,
                Arrays.stream(buckets).boxed().toList(),
                silent,
                alone,
                lowerBound);
    }

    private static DoubleSummaryStatistics summary(BitSet ports, IntToDoubleFunction value) {
        return ports.stream()
                .mapToDouble(value)
                .filter(one -> !Double.isNaN(one))
                .summaryStatistics();
    }
}
