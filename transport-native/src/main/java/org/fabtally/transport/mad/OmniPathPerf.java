package org.fabtally.transport.mad;

import static java.nio.ByteOrder.BIG_ENDIAN;

import java.util.Arrays;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.fabtally.model.Counter;

/**
 * One of Omni-Path's performance requests, and the way through its reply. Reused from one request to the next.
 *
 * <p>Values are decoded into an array by counter id. Those of the <i>n</i>th virtual lane asked for follow at
 * <i>n</i> × {@link Counter#COUNT}, counting from 1.
 */
public final class OmniPathPerf {
    private static final int ATTRIBUTE_OFFSET = Mad.HEADER_BYTES;
    private static final int PORT_MASK_BYTES = 32;
    private static final int ECHO_BYTES = 40;
    private static final int ROOM_BYTES = 2048 - ATTRIBUTE_OFFSET - ECHO_BYTES;
    private static final int EVERY_RECORD = -1;
    private static final int QUALITY_MASK = 7;
    private static final int SUMMARY_IN_DATA = 128;

    private static final OmniPathCounter[] ALL = OmniPathCounter.where(row -> true);
    private static final OmniPathCounter[] DATA = OmniPathCounter.where(row -> row.inData >= 0);
    private static final OmniPathCounter[] ERRORS = OmniPathCounter.where(row -> row.inErrors >= 0);
    private static final OmniPathCounter[] VL_ALL = OmniPathCounter.where(row -> row.inVl >= 0);
    private static final OmniPathCounter[] VL_DATA = OmniPathCounter.where(row -> row.inVl >= 0 && row.inData >= 0);

    /** What can be asked. Sizes are of one port's block in the reply, and of each lane's after it. */
    public enum Kind {
        PORT_STATUS(Mad.GET, 0x40, 216, 112),
        DATA_PORT_COUNTERS(Mad.GET, 0x42, 136, 104),
        ERROR_PORT_COUNTERS(Mad.GET, 0x43, 96, 8),
        ERROR_INFO(Mad.GET, 0x44, OmniPathErrorInfo.BYTES, 0),
        CLEAR_PORT_STATUS(Mad.SET, 0x41, 0, 0),
        CLEAR_ERROR_INFO(Mad.SET, 0x44, 0, 0);

        private final int method;
        private final int attribute;
        private final int portBytes;
        private final int vlBytes;

        Kind(int method, int attribute, int portBytes, int vlBytes) {
            this.method = method;
            this.attribute = attribute;
            this.portBytes = portBytes;
            this.vlBytes = vlBytes;
        }

        public boolean isSet() {
            return method == Mad.SET;
        }
    }

    /** Bit p selects port p. */
    private final long[] ports = new long[PORT_MASK_BYTES / Long.BYTES];

    private Kind kind = Kind.PORT_STATUS;
    private int portCount;
    private int lastPort;
    private int select;

    /** How many ports' data counters one reply holds. Their errors and their ErrorInfo always fit in one too. */
    public static int portsPerRequest(int vls) {
        return ROOM_BYTES
                / (Kind.DATA_PORT_COUNTERS.portBytes + Integer.bitCount(vls) * Kind.DATA_PORT_COUNTERS.vlBytes);
    }

    /** What {@link Kind#CLEAR_PORT_STATUS} selects, to zero the given {@link Counter#bit()}s and no others. */
    public static int counterMask(long counters) {
        int mask = 0;
        for (OmniPathCounter row : ALL) {
            mask |= (counters & row.counter.bit()) != 0 ? 1 << row.selectBit : 0;
        }
        return mask;
    }

    /**
     * Starts a request, with no port yet.
     *
     * @param newSelect the virtual lanes to read; or what to clear, as a {@link #counterMask} or as a set of
     *     {@link OmniPathErrorInfo#bitOf} records
     */
    public OmniPathPerf begin(Kind newKind, int newSelect) {
        kind = newKind;
        select = newSelect;
        portCount = 0;
        Arrays.fill(ports, 0);
        return this;
    }

    /** Each port once, and one alone for {@link Kind#PORT_STATUS} or on an adapter. */
    public OmniPathPerf addPort(int number) {
        ports[number / Long.SIZE] |= 1L << number;
        lastPort = number;
        portCount++;
        return this;
    }

    public Kind kind() {
        return kind;
    }

    public boolean hasPorts() {
        return portCount > 0;
    }

    public boolean hasPort(int number) {
        return (ports[number / Long.SIZE] & 1L << number) != 0;
    }

    /** Returns the length. The resolution is left at zero, so that a single error moves a port's summary. */
    public int writeTo(MutableDirectBuffer mad) {
        boolean masked = kind != Kind.PORT_STATUS;
        int modifier = (kind == Kind.CLEAR_PORT_STATUS ? 1 : portCount) << 24;
        int length = OmniPathWire.begin(
                mad,
                ATTRIBUTE_OFFSET + (masked ? ECHO_BYTES : 8),
                PerfMgt.CLASS,
                kind.method,
                kind.attribute,
                modifier);
        if (masked) {
            for (int word = 0; word < ports.length; word++) {
                mad.putLong(wordOffset(word), ports[word], BIG_ENDIAN);
            }
        } else {
            mad.putByte(ATTRIBUTE_OFFSET, (byte) lastPort);
        }
        mad.putInt(
                ATTRIBUTE_OFFSET + (masked ? PORT_MASK_BYTES : 4),
                kind == Kind.ERROR_INFO ? EVERY_RECORD : select,
                BIG_ENDIAN);
        return length;
    }

    /** Whether a reply with no status is whole, and about the very ports and lanes that were asked for. */
    public boolean isAnsweredBy(DirectBuffer buffer, int mad, int length) {
        if (Mad.attribute(buffer, mad) != kind.attribute) {
            return false;
        }
        if (kind.isSet()) {
            return true;
        }
        int at = firstBlock(mad);
        int selectAt = mad + ATTRIBUTE_OFFSET + (kind == Kind.PORT_STATUS ? 4 : PORT_MASK_BYTES);
        if (mad + length < at + portCount * blockBytes()
                || (kind.vlBytes > 0 && buffer.getInt(selectAt, BIG_ENDIAN) != select)) {
            return false;
        }
        for (int word = 0; word < ports.length; word++) {
            for (long rest = ports[word]; rest != 0; rest &= rest - 1, at += blockBytes()) {
                if (Mad.u8(buffer, at) != word * Long.SIZE + Long.numberOfTrailingZeros(rest)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Where the block of one of the ports asked for begins. */
    public int blockOf(int number, int mad) {
        int before = Long.bitCount(ports[number / Long.SIZE] & ((1L << number) - 1));
        for (int word = 0; word < number / Long.SIZE; word++) {
            before += Long.bitCount(ports[word]);
        }
        return firstBlock(mad) + before * blockBytes();
    }

    /** Decodes the counters that this kind of block holds, and leaves the other values as they are. */
    public void decode(DirectBuffer buffer, int block, long[] values) {
        switch (kind) {
            case PORT_STATUS -> {
                for (OmniPathCounter row : ALL) {
                    values[row.id] = row.read(buffer, block + row.inStatus);
                }
                values[Counter.LINK_QUALITY.id()] = Mad.u8(buffer, block + 209) & QUALITY_MASK;
                decodeVls(VL_ALL, buffer, block, values);
            }
            case DATA_PORT_COUNTERS -> {
                for (OmniPathCounter row : DATA) {
                    values[row.id] = row.read(buffer, block + row.inData);
                }
                values[Counter.LINK_QUALITY.id()] = Mad.u8(buffer, block + 7) & QUALITY_MASK;
                decodeVls(VL_DATA, buffer, block, values);
            }
            case ERROR_PORT_COUNTERS -> {
                for (OmniPathCounter row : ERRORS) {
                    values[row.id] = row.read(buffer, block + row.inErrors);
                }
                for (int nth = 0; nth < Integer.bitCount(select); nth++) {
                    values[(nth + 1) * Counter.COUNT + Counter.TRANSMIT_DISCARDS.id()] =
                            Mad.u64(buffer, vlBlock(block, nth));
                }
            }
            default -> throw new IllegalStateException(kind + " holds no counters");
        }
    }

    /** The sum of a port's error counters, from its block of data counters. */
    public static long errorSummary(DirectBuffer buffer, int block) {
        return Mad.u64(buffer, block + SUMMARY_IN_DATA);
    }

    private void decodeVls(OmniPathCounter[] rows, DirectBuffer buffer, int block, long[] values) {
        for (int nth = 0; nth < Integer.bitCount(select); nth++) {
            for (OmniPathCounter row : rows) {
                values[(nth + 1) * Counter.COUNT + row.id] = row.read(buffer, vlBlock(block, nth) + row.inVl);
            }
        }
    }

    private int vlBlock(int block, int nth) {
        return block + kind.portBytes + nth * kind.vlBytes;
    }

    private int firstBlock(int mad) {
        return mad + ATTRIBUTE_OFFSET + (kind == Kind.PORT_STATUS ? 0 : ECHO_BYTES);
    }

    private int blockBytes() {
        return kind.portBytes + Integer.bitCount(select) * kind.vlBytes;
    }

    /** The mask is one big-endian number. */
    private static int wordOffset(int word) {
        return ATTRIBUTE_OFFSET + PORT_MASK_BYTES - (word + 1) * Long.BYTES;
    }
}
