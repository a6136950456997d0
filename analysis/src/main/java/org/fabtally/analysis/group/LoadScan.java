package org.fabtally.analysis.group;

import static org.fabtally.model.Counter.RECEIVE_DATA_BYTES;
import static org.fabtally.model.Counter.TRANSMIT_DATA_BYTES;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.LongConsumer;
import org.fabtally.analysis.image.Image;
import org.fabtally.analysis.image.Wiring;
import org.fabtally.analysis.score.Activity;
import org.fabtally.model.Counter;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.TimeRange;

/** Follows many sets of ports through a range, in one pass over the readings. */
public final class LoadScan {
    private static final long MINUTE_MS = 60_000;
    private static final long HOUR_MS = 3_600_000;

    /** About a second's reading. */
    private static final long ROWS_WANTED = 5_000_000;

    /** A coarser step that would give fewer samples than this is not worth its speed. */
    private static final int FEWEST_STEPS = 20;

    /**
     * @param loads in the order of the sets
     * @param resolutionMs the length of a step; zero for every reading
     */
    public record Result(List<Load> loads, long resolutionMs) {}

    private final Wiring wiring;
    private final List<Series> series;
    private final Deque<TopologyChange> changes;
    private final double[] capacity;
    private final double[] sent;
    private final double[] received;
    private final double[] sentPeak;
    private final long[] elapsedMs;
    private final int[] standIn;

    private LoadScan(History history, Image image, List<BitSet> sets) {
        wiring = image.wiring();
        int count = wiring.topology().portCount();
        series = sets.stream()
                .map(ports -> new Series(ports.stream().toArray(), image.range()))
                .toList();
        changes = new ArrayDeque<>(history.topologyChanges(image.range()));
        Topology start = changes.isEmpty()
                ? wiring.topology()
                : history.topologyAt(image.range().fromMs());
        capacity = new double[count];
        Arrays.setAll(
                capacity, id -> id < start.portCount() ? start.port(id).rate().bytesPerSecond() : 0);
        standIn = new int[count];
        Arrays.setAll(standIn, this::lastingPeerOf);
        sent = new double[count];
        received = new double[count];
        sentPeak = new double[count];
        elapsedMs = new long[count];
    }

    /** The finest of every reading, minutes and hours that is quick to read for so many ports. */
    public static long stepFor(Image image, int ports) {
        long lengthMs = image.range().lengthMs();
        long intervalMs =
                Math.max(1, image.lastSweep().map(SweepInfo::intervalMs).orElse(MINUTE_MS));
        if ((double) ports * lengthMs / intervalMs <= ROWS_WANTED || lengthMs < FEWEST_STEPS * MINUTE_MS) {
            return 0;
        }
        return (double) ports * lengthMs / MINUTE_MS <= ROWS_WANTED || lengthMs < FEWEST_STEPS * HOUR_MS
                ? MINUTE_MS
                : HOUR_MS;
    }

    /**
     * @param image a range of that history
     * @param progress hears the time of each step
     */
    public static Result of(History history, Image image, List<BitSet> sets, long stepMs, LongConsumer progress) {
        LoadScan scan = new LoadScan(history, image, sets);
        BitSet ports = new BitSet();
        sets.forEach(ports::or);
        TimeRange range = image.range();
        TimeRange after = new TimeRange(Math.min(range.fromMs() + 1, range.toMs()), range.toMs());
        BitSet ends = image.wiring().withFarEnds(ports);
        try (Readings rows = history.readings(after, stepMs, ends, Activity.DATA, true)) {
            boolean more = rows.next();
            while (more) {
                long timeMs = rows.timeMs();
                Arrays.fill(scan.sent, Double.NaN);
                Arrays.fill(scan.received, Double.NaN);
                for (; more && rows.timeMs() == timeMs; more = rows.next()) {
                    scan.take(rows);
                }
                scan.endStep(timeMs);
                progress.accept(timeMs);
            }
            return new Result(scan.series.stream().map(Series::finish).toList(), rows.resolutionMs());
        }
    }

    private int lastingPeerOf(int portId) {
        int peerId = wiring.topology().peerIdOf(portId);
        return peerId == Topology.NO_PORT
                        || wiring.recabled().get(portId)
                        || wiring.recabled().get(peerId)
                ? Topology.NO_PORT
                : peerId;
    }

    private void take(Readings row) {
        int id = row.portId();
        elapsedMs[id] = row.elapsedMs();
        sent[id] = perSecond(row, TRANSMIT_DATA_BYTES);
        received[id] = perSecond(row, RECEIVE_DATA_BYTES);
        sentPeak[id] = Double.isNaN(sent[id]) ? 0 : row.peakPerSecond(TRANSMIT_DATA_BYTES);
    }

    private static double perSecond(Readings row, Counter counter) {
        return row.elapsedMs() > 0 && row.hasIncrease(counter)
                ? Activity.unsigned(row.increase(counter)) * 1000 / row.elapsedMs()
                : Double.NaN;
    }

    /** A link whose rate changed within a step is measured against the higher of the two, so never above the truth. */
    private void endStep(long timeMs) {
        List<TopologyChange> due = new ArrayList<>();
        while (!changes.isEmpty() && changes.getFirst().timeMs() <= timeMs) {
            due.add(changes.removeFirst());
        }
        setCapacities(due, true);
        series.forEach(one -> one.step(timeMs));
        setCapacities(due, false);
    }

    private void setCapacities(List<TopologyChange> due, boolean onlyUp) {
        for (TopologyChange change : due) {
            change.ports().forEach(port -> {
                int id = wiring.topology().idOf(port.key());
                capacity[id] = Math.max(port.rate().bytesPerSecond(), onlyUp ? capacity[id] : 0);
            });
        }
    }

    private final class Series {
        private final int[] ports;
        private final LevelMeter bytes;
        private final LevelMeter utilization;
        private long lastMs;
        private long busyMs;
        private double portPeak = Double.NaN;

        Series(int[] ports, TimeRange range) {
            this.ports = ports;
            this.bytes = new LevelMeter(range.lengthMs());
            this.utilization = new LevelMeter(range.lengthMs());
            this.lastMs = range.fromMs();
        }

        void step(long timeMs) {
            double total = 0;
            double rated = 0;
            double most = 0;
            long longestMs = 0;
            for (int id : ports) {
                int peerId = standIn[id];
                boolean farKnows = peerId != Topology.NO_PORT && !Double.isNaN(received[peerId]);
                int counting = farKnows && !(sent[id] >= received[peerId]) ? peerId : id;
                double rate = counting == id ? sent[id] : received[peerId];
                if (!Double.isNaN(rate)) {
                    total += rate;
                    longestMs = Math.max(longestMs, elapsedMs[counting]);
                    if (capacity[id] > 0) {
                        rated += rate;
                        most += capacity[id];
                        double peak = Math.max(rate, Double.isNaN(sent[id]) ? 0 : sentPeak[id]) / capacity[id];
                        portPeak = peak <= portPeak ? portPeak : peak;
                    }
                }
            }
            long lengthMs = Math.min(longestMs, timeMs - lastMs);
            if (lengthMs > 0) {
                lastMs = timeMs;
                bytes.add(total, lengthMs);
                if (most > 0) {
                    utilization.add(rated / most, lengthMs);
                    busyMs += rated / most > Load.BUSY ? lengthMs : 0;
                }
            }
        }

        Load finish() {
            return new Load(bytes.finish(), utilization.finish(), bytes.totalMs(), busyMs, portPeak);
        }
    }
}
