package org.fabtally.transport.mad;

import static java.nio.ByteOrder.BIG_ENDIAN;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/**
 * The header that every MAD starts with. Requests are written at the start of their buffer.
 *
 * <pre>
 *  0 base version   1 class   2 class version   3 method   4 status   6 class-specific
 *  8 TID, of which the kernel takes the upper half
 * 16 attribute     20 attribute modifier
 * </pre>
 */
public final class Mad {
    public static final int BYTES = 256;
    public static final int HEADER_BYTES = 24;
    public static final int GET = 0x01;
    public static final int SET = 0x02;
    public static final int STATUS_BUSY = 0x0001;
    public static final int STATUS_REDIRECT = 0x0002;

    private static final int RESPONSE_BIT = 0x80;
    private static final int STATUS_CODE_MASK = 0x001C;
    private static final int STATUS_BAD_METHOD = 0x0008;
    private static final int STATUS_BAD_ATTRIBUTE = 0x000C;
    private static final int UNICAST_LID_MAX = 0xBFFF;

    private Mad() {}

    static void begin(MutableDirectBuffer mad, int mgmtClass, int version, int method, int attribute, int modifier) {
        mad.setMemory(0, BYTES, (byte) 0);
        mad.putInt(0, 1 << 24 | mgmtClass << 16 | version << 8 | method, BIG_ENDIAN);
        mad.putShort(16, (short) attribute, BIG_ENDIAN);
        mad.putInt(20, modifier, BIG_ENDIAN);
    }

    public static void putTid(MutableDirectBuffer mad, int tid) {
        mad.putInt(12, tid, BIG_ENDIAN);
    }

    public static int tid(DirectBuffer buffer, int mad) {
        return buffer.getInt(mad + 12, BIG_ENDIAN);
    }

    public static int managementClass(DirectBuffer buffer, int mad) {
        return u8(buffer, mad + 1);
    }

    public static boolean isResponse(DirectBuffer buffer, int mad) {
        return (u8(buffer, mad + 3) & RESPONSE_BIT) != 0;
    }

    /** Without the top bit, which in a directed-route SMP is the direction. */
    public static int status(DirectBuffer buffer, int mad) {
        return u16(buffer, mad + 4) & 0x7FFF;
    }

    public static int attribute(DirectBuffer buffer, int mad) {
        return u16(buffer, mad + 16);
    }

    public static boolean meansUnsupported(int status) {
        int code = status & STATUS_CODE_MASK;
        return code == STATUS_BAD_METHOD || code == STATUS_BAD_ATTRIBUTE;
    }

    public static boolean isUnicastLid(int lid) {
        return lid > 0 && lid <= UNICAST_LID_MAX;
    }

    static int u8(DirectBuffer buffer, int index) {
        return buffer.getByte(index) & 0xFF;
    }

    static int u16(DirectBuffer buffer, int index) {
        return buffer.getShort(index, BIG_ENDIAN) & 0xFFFF;
    }

    static int u24(DirectBuffer buffer, int index) {
        return u8(buffer, index) << 16 | u16(buffer, index + 1);
    }

    static long u64(DirectBuffer buffer, int index) {
        return buffer.getLong(index, BIG_ENDIAN);
    }
}
