package org.fabtally.storage.codec;

import static org.fabtally.model.Counter.MULTICAST_RECEIVE_PACKETS;
import static org.fabtally.model.Counter.MULTICAST_TRANSMIT_PACKETS;
import static org.fabtally.model.Counter.RECEIVE_DATA_BYTES;
import static org.fabtally.model.Counter.RECEIVE_PACKETS;
import static org.fabtally.model.Counter.TRANSMIT_DATA_BYTES;
import static org.fabtally.model.Counter.TRANSMIT_PACKETS;

import java.util.Arrays;
import org.fabtally.model.Counter;
import org.jspecify.annotations.Nullable;

/**
 * What the writer and the reader of a chunk both expect of the next row. What one end of a cable receives the other
 * sent, packets follow bytes, and unicast is packets less multicast. A wrong guess costs space, never exactness.
 */
final class Predictor {
    private static final int PORTS = GroupState.PORTS;
    private static final long[] ZEROS = GroupState.ZEROS;

    /** How long after the row's time each port was read, when it last was. */
    final long[] offsetMs = new long[PORTS];

    private final @Nullable AdaptiveColumn[] increases = new AdaptiveColumn[Counter.COUNT];
    private final @Nullable AdaptiveColumn[] peaks = new AdaptiveColumn[Counter.COUNT];
    private final float[] sentPacketsPerByte = new float[PORTS];
    private final float[] receivedPacketsPerByte = new float[PORTS];

    void forget() {
        Arrays.fill(offsetMs, 0);
        Arrays.fill(sentPacketsPerByte, 0);
        Arrays.fill(receivedPacketsPerByte, 0);
        Arrays.fill(peaks, null);
        for (AdaptiveColumn column : increases) {
            if (column != null) {
                column.forget();
            }
        }
    }

    AdaptiveColumn increasesOf(Counter counter) {
        AdaptiveColumn column = increases[counter.id()];
        if (column == null) {
            column = new AdaptiveColumn(Columns.predictorsOf(counter) != 0, counter.unit() == Counter.Unit.PACKETS);
            increases[counter.id()] = column;
        }
        return column;
    }

    AdaptiveColumn peaksOf(Counter counter) {
        AdaptiveColumn column = peaks[counter.id()];
        if (column == null) {
            column = new AdaptiveColumn(true, false);
            peaks[counter.id()] = column;
        }
        return column;
    }

    /** The expected increases; for the base row, the expected totals. */
    long[] hints(Counter counter, Row row, long[] supported, boolean base) {
        return switch (counter) {
            case RECEIVE_DATA_BYTES -> fromFarEnd(TRANSMIT_DATA_BYTES, row);
            case TRANSMIT_PACKETS -> base ? ZEROS : sentPackets(row);
            case RECEIVE_PACKETS -> base ? fromFarEnd(TRANSMIT_PACKETS, row) : receivedPackets(row);
            case MULTICAST_RECEIVE_PACKETS -> fromFarEnd(MULTICAST_TRANSMIT_PACKETS, row);
            case UNICAST_TRANSMIT_PACKETS ->
                unicast(counter, TRANSMIT_PACKETS, MULTICAST_TRANSMIT_PACKETS, row, supported);
            case UNICAST_RECEIVE_PACKETS ->
                unicast(counter, RECEIVE_PACKETS, MULTICAST_RECEIVE_PACKETS, row, supported);
            default -> ZEROS;
        };
    }

    private static long[] fromFarEnd(Counter sent, Row row) {
        long[] source = row.increases[sent.id()];
        if (source == ZEROS) {
            return ZEROS;
        }
        for (int slot = 0; slot < PORTS; slot++) {
            row.hints[slot] = source[slot ^ 1] & -(row.read >>> slot & 1);
        }
        return row.hints;
    }

    private long[] sentPackets(Row row) {
        long[] bytes = row.increases[TRANSMIT_DATA_BYTES.id()];
        for (int slot = 0; slot < PORTS; slot++) {
            row.hints[slot] = packetsIn(bytes[slot], sentPacketsPerByte[slot]);
        }
        return row.hints;
    }

    private long[] receivedPackets(Row row) {
        long[] bytes = row.increases[RECEIVE_DATA_BYTES.id()];
        long[] sentBytes = row.increases[TRANSMIT_DATA_BYTES.id()];
        long[] sentPackets = row.increases[TRANSMIT_PACKETS.id()];
        long cabled = increasesOf(RECEIVE_DATA_BYTES).followingHint();
        for (int slot = 0; slot < PORTS; slot++) {
            int far = slot ^ 1;
            row.hints[slot] = (cabled >>> slot & 1) != 0
                    ? sentPackets[far] + packetsIn(bytes[slot] - sentBytes[far], sentPacketsPerByte[far])
                    : packetsIn(bytes[slot], receivedPacketsPerByte[slot]);
        }
        return row.hints;
    }

    private static long packetsIn(long bytes, float packetsPerByte) {
        return (long) ((double) bytes * packetsPerByte + 0.5);
    }

    private static long[] unicast(Counter counter, Counter all, Counter multicast, Row row, long[] supported) {
        long[] packets = row.increases[all.id()];
        long[] others = row.increases[multicast.id()];
        if (packets == ZEROS && others == ZEROS) {
            return ZEROS;
        }
        int id = counter.id();
        for (int slot = 0; slot < PORTS; slot++) {
            row.hints[slot] = (packets[slot] - others[slot]) & -(supported[slot] >>> id & 1);
        }
        return row.hints;
    }

    /** Call after an adaptive column's section was written or read. */
    void learn(Counter counter, Row row) {
        if (counter == TRANSMIT_PACKETS) {
            learnSizes(sentPacketsPerByte, row.increases[counter.id()], row.increases[TRANSMIT_DATA_BYTES.id()]);
        } else if (counter == RECEIVE_PACKETS) {
            learnSizes(receivedPacketsPerByte, row.increases[counter.id()], row.increases[RECEIVE_DATA_BYTES.id()]);
        }
    }

    private static void learnSizes(float[] packetsPerByte, long[] packets, long[] bytes) {
        for (int slot = 0; slot < PORTS; slot++) {
            if (bytes[slot] != 0) {
                float now = (float) packets[slot] / (float) bytes[slot];
                float change = now - packetsPerByte[slot];
                packetsPerByte[slot] = Math.abs(change) * 8 > now ? now : packetsPerByte[slot] + change * 0.25f;
            }
        }
    }

    /** The bits of each expected peak: the mean rate, or for unicast the peak of all packets. */
    static long[] peakHints(Counter counter, Row row) {
        Counter all = peakPredictorOf(counter);
        if (all != null && row.increases[all.id()] != ZEROS) {
            return row.peakBits[all.id()];
        }
        long[] increases = row.increases[counter.id()];
        for (int slot = 0; slot < PORTS; slot++) {
            row.hints[slot] = Float.floatToRawIntBits((float) perSecond(increases[slot], row.elapsedMs[slot]));
        }
        return row.hints;
    }

    static @Nullable Counter peakPredictorOf(Counter counter) {
        return switch (counter) {
            case UNICAST_TRANSMIT_PACKETS -> TRANSMIT_PACKETS;
            case UNICAST_RECEIVE_PACKETS -> RECEIVE_PACKETS;
            default -> null;
        };
    }

    static double perSecond(long unsigned, long elapsedMs) {
        double count = unsigned >= 0 ? (double) unsigned : (double) unsigned + 0x1p64;
        return count * 1000 / (double) Math.max(1, elapsedMs);
    }
}
