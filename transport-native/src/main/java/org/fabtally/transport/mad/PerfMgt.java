package org.fabtally.transport.mad;

import static java.nio.ByteOrder.BIG_ENDIAN;

import java.util.function.ToIntFunction;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.fabtally.model.Counter;

/** Performance-management MADs. The positions of the counters are in {@link Counter}. */
public final class PerfMgt {
    public static final int CLASS = 0x04;
    public static final int ATTRIBUTE_OFFSET = 64;

    /** The attributes in use, each with the bytes of it that are read. */
    public enum Attribute {
        CLASS_PORT_INFO(0x01, 40),
        PORT_COUNTERS(0x12, bytesUpTo(Counter::narrowOffsetBits)),
        PORT_COUNTERS_EXTENDED(0x1D, bytesUpTo(Counter::extendedOffsetBits)),
        PORT_SAMPLES_CONTROL(0x10, 4),
        PORT_RCV_ERROR_DETAILS(0x15, 16),
        PORT_XMIT_DISCARD_DETAILS(0x16, 12),
        PORT_VL_XMIT_WAIT_COUNTERS(0x1C, 36),
        PORT_EXTENDED_SPEEDS_COUNTERS(0x1F, 152);

        private final int id;
        private final int bytes;

        Attribute(int id, int bytes) {
            this.id = id;
            this.bytes = bytes;
        }

        /** To the end of the 64 bits that hold the last counter. */
        private static int bytesUpTo(ToIntFunction<Counter> offsetBits) {
            return (Counter.ALL.stream().mapToInt(offsetBits).max().orElseThrow() / Long.SIZE + 1) * Long.BYTES;
        }

        public int id() {
            return id;
        }

        public int bytes() {
            return bytes;
        }

        /** One of the {@link OptionalCounters}, which a healthy node may leave unanswered. */
        public boolean isOptional() {
            return this != CLASS_PORT_INFO && this != PORT_COUNTERS && this != PORT_COUNTERS_EXTENDED;
        }

        /** Whether a reply must name the port that was asked about. PortSamplesControl may name the one last sampled. */
        public boolean echoesPort() {
            return this != CLASS_PORT_INFO && this != PORT_SAMPLES_CONTROL;
        }
    }

    private PerfMgt() {}

    public static void putGet(MutableDirectBuffer mad, Attribute attribute, int port) {
        Mad.begin(mad, CLASS, 1, Mad.GET, attribute.id, 0);
        if (attribute != Attribute.CLASS_PORT_INFO) {
            mad.putByte(ATTRIBUTE_OFFSET + 1, (byte) port);
        }
    }

    /** A Set of PortCounters that zeroes the given {@link Counter#bit()}s and no others. */
    public static void putClear(MutableDirectBuffer mad, int port, long counters) {
        int select = 0;
        for (Counter counter : Counter.in(counters)) {
            select |= 1 << counter.narrowSelectBit();
        }
        Mad.begin(mad, CLASS, 1, Mad.SET, Attribute.PORT_COUNTERS.id, 0);
        mad.putByte(ATTRIBUTE_OFFSET + 1, (byte) port);
        mad.putShort(ATTRIBUTE_OFFSET + 2, (short) select, BIG_ENDIAN);
        mad.putByte(ATTRIBUTE_OFFSET + 18, (byte) (select >> Short.SIZE));
    }

    public static int portSelect(DirectBuffer buffer, int attribute) {
        return Mad.u8(buffer, attribute + 1);
    }

    /** The raw value in PortCounters. No counter crosses a 32-bit boundary there. */
    public static long narrow(DirectBuffer buffer, int attribute, Counter counter) {
        int offsetBits = counter.narrowOffsetBits();
        int word = buffer.getInt(attribute + offsetBits / Integer.SIZE * Integer.BYTES, BIG_ENDIAN);
        int bitsToTheRight = Integer.SIZE - offsetBits % Integer.SIZE - counter.narrowWidthBits();
        return (word >>> bitsToTheRight) & narrowCeiling(counter);
    }

    /** Hardware stops here instead of wrapping. */
    public static long narrowCeiling(Counter counter) {
        return (1L << counter.narrowWidthBits()) - 1;
    }

    /** The raw, unsigned value in PortCountersExtended. */
    public static long extended(DirectBuffer buffer, int attribute, Counter counter) {
        return Mad.u64(buffer, attribute + counter.extendedOffsetBits() / Byte.SIZE);
    }
}
