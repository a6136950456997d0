package org.fabtally.analysis.score;

import java.util.Locale;
import org.fabtally.model.Counter;

/** The measures of what a port sent, which are the same on every kind of fabric. */
public enum Traffic implements Measure {
    UTILIZATION(Unit.SHARE, Counter.TRANSMIT_DATA_BYTES.bit(), Counter.RECEIVE_DATA_BYTES.bit()),
    THROUGHPUT(Unit.BYTES_PER_SECOND, Counter.TRANSMIT_DATA_BYTES.bit(), Counter.RECEIVE_DATA_BYTES.bit()),
    PACKET_RATE(Unit.PACKETS_PER_SECOND, Counter.TRANSMIT_PACKETS.bit(), Counter.RECEIVE_PACKETS.bit()),
    WAIT_SHARE(Unit.SHARE, Counter.TRANSMIT_WAIT.bit(), 0),
    DISCARD_SHARE(Unit.SHARE, Counter.TRANSMIT_DISCARDS.bit() | Counter.TRANSMIT_PACKETS.bit(), 0);

    private final Unit unit;
    private final long ownCounters;
    private final long farCounters;

    Traffic(Unit unit, long ownCounters, long farCounters) {
        this.unit = unit;
        this.ownCounters = ownCounters;
        this.farCounters = farCounters;
    }

    @Override
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Unit unit() {
        return unit;
    }

    @Override
    public long ownCounters() {
        return ownCounters;
    }

    @Override
    public long farCounters() {
        return farCounters;
    }

    @Override
    public double of(Activity activity, int portId) {
        return switch (this) {
            case UTILIZATION -> activity.utilization(portId);
            case THROUGHPUT -> activity.bytesPerSecond(portId);
            case PACKET_RATE -> activity.packetsPerSecond(portId);
            case WAIT_SHARE -> activity.waitShare(portId);
            case DISCARD_SHARE -> activity.discardShare(portId);
        };
    }
}
