package org.fabtally.transport.mad;

import static java.nio.ByteOrder.BIG_ENDIAN;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;
import org.fabtally.transport.mad.PerfMgt.Attribute;

/**
 * The performance attributes that no capability bit announces.
 *
 * <pre>
 * PortSamplesControl          2 Tick   3 CounterWidth
 * PortRcvErrorDetails         4 six counters of 2 bytes
 * PortXmitDiscardDetails      4 four counters of 2 bytes
 * PortVLXmitWaitCounters      4 sixteen counters of 2 bytes
 * PortExtendedSpeedsCounters  16 sync header errors   18 unknown blocks, and then in 4 bytes each
 *   with Reed-Solomon FEC     140 corrected blocks   144 uncorrectable blocks   148 corrected symbols
 *   otherwise                 44 corrected blocks of 12 lanes   92 uncorrectable blocks of 12 lanes
 * </pre>
 */
public final class OptionalCounters {
    private static final int FIRST_COUNTER = 4;
    private static final int LANES = 12;

    /** A counter, or a sum over lanes of which one at its ceiling makes the sum saturated. */
    public record Value(long count, boolean saturated) {}

    private OptionalCounters() {}

    /**
     * Empty if the reply is really PortCounters, as some host drivers send for every attribute that they do not know.
     * Its CounterSelect, zero in our Get, lies where a tick and a counter width should be.
     */
    public static OptionalInt tick(DirectBuffer buffer, int at) {
        return Mad.u16(buffer, at + 2) == 0 ? OptionalInt.empty() : OptionalInt.of(Mad.u8(buffer, at + 2));
    }

    /** In the order above. Corrected symbols are left out where they are not counted. */
    public static List<Value> read(Attribute attribute, DirectBuffer buffer, int at) {
        if (attribute == Attribute.PORT_EXTENDED_SPEEDS_COUNTERS) {
            return readFec(buffer, at);
        }
        return IntStream.range(0, (attribute.bytes() - FIRST_COUNTER) / 2)
                .mapToObj(index -> narrow(buffer, at + FIRST_COUNTER + 2 * index))
                .toList();
    }

    /**
     * The other layout ends where the Reed-Solomon totals begin, and while those are zero so are the lanes that they
     * sum. So the reply itself tells which it is, with no SMP to ask for the FEC mode.
     */
    private static List<Value> readFec(DirectBuffer buffer, int at) {
        Value syncHeaders = narrow(buffer, at + 16);
        Value unknownBlocks = narrow(buffer, at + 18);
        if (sum(buffer, at + 140, 3).count == 0) {
            return List.of(syncHeaders, unknownBlocks, sum(buffer, at + 44, LANES), sum(buffer, at + 92, LANES));
        }
        return List.of(
                syncHeaders,
                unknownBlocks,
                sum(buffer, at + 140, 1),
                sum(buffer, at + 144, 1),
                sum(buffer, at + 148, 1));
    }

    private static Value narrow(DirectBuffer buffer, int index) {
        int count = Mad.u16(buffer, index);
        return new Value(count, count == 0xFFFF);
    }

    private static Value sum(DirectBuffer buffer, int index, int counters) {
        long count = 0;
        boolean saturated = false;
        for (int i = 0; i < counters; i++) {
            int value = buffer.getInt(index + Integer.BYTES * i, BIG_ENDIAN);
            count += Integer.toUnsignedLong(value);
            saturated |= value == -1;
        }
        return new Value(count, saturated);
    }
}
