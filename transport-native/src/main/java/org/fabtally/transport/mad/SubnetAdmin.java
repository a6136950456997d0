package org.fabtally.transport.mad;

import static java.nio.ByteOrder.BIG_ENDIAN;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/**
 * Queries to the subnet administrator, and the fields of its records.
 *
 * <pre>
 * 24 RMPP header   36 SM_Key   44 record stride / 8   48 component mask   56 records
 * </pre>
 */
public final class SubnetAdmin {
    public static final int CLASS = 0x03;
    public static final int RECORDS_OFFSET = 56;
    public static final int STATUS_NO_RECORDS = 0x0300;

    /** Where the SMP attribute starts within a Node, PortInfo or SwitchInfo record. */
    public static final int ATTRIBUTE_IN_RECORD = 4;

    public static final int DESCRIPTION_IN_NODE_RECORD = 44;
    public static final int BLOCK_IN_PKEY_RECORD = 8;

    private static final int GET_TABLE = 0x12;

    /** The records in use, each with the bytes of it that are read. All but a path start with a LID. */
    public enum Kind {
        NODE(0x11, 108),
        PORT_INFO(0x12, 68),
        SWITCH_INFO(0x14, 21),
        LINK(0x20, 6),
        PKEY_TABLE(0x33, 72),
        PATH(0x35, 54);

        private final int id;
        private final int bytes;

        Kind(int id, int bytes) {
            this.id = id;
            this.bytes = bytes;
        }

        public int id() {
            return id;
        }

        public int bytes() {
            return bytes;
        }
    }

    private SubnetAdmin() {}

    public static void putGetTable(MutableDirectBuffer mad, Kind kind) {
        begin(mad, GET_TABLE, kind, kind == Kind.PORT_INFO ? 1 << 2 : 0);
        if (kind == Kind.PORT_INFO) {
            // Says that we know extended speeds; otherwise OpenSM dresses them up as QDR.
            mad.putByte(RECORDS_OFFSET + 3, (byte) 0x80);
        }
    }

    public static void putGetNode(MutableDirectBuffer mad, int lid) {
        begin(mad, Mad.GET, Kind.NODE, 1);
        mad.putShort(RECORDS_OFFSET, (short) lid, BIG_ENDIAN);
    }

    /** Asks for one reversible path between two GIDs. */
    public static void putGetPath(MutableDirectBuffer mad, long fromPrefix, long fromGuid, long toPrefix, long toGuid) {
        begin(mad, Mad.GET, Kind.PATH, 0x180C);
        mad.putLong(RECORDS_OFFSET + 8, toPrefix, BIG_ENDIAN);
        mad.putLong(RECORDS_OFFSET + 16, toGuid, BIG_ENDIAN);
        mad.putLong(RECORDS_OFFSET + 24, fromPrefix, BIG_ENDIAN);
        mad.putLong(RECORDS_OFFSET + 32, fromGuid, BIG_ENDIAN);
        mad.putByte(RECORDS_OFFSET + 49, (byte) 0x81);
    }

    private static void begin(MutableDirectBuffer mad, int method, Kind kind, long componentMask) {
        Mad.begin(mad, CLASS, 2, method, kind.id, 0);
        mad.putLong(48, componentMask, BIG_ENDIAN);
    }

    /** Zero in an empty table. */
    public static int stride(DirectBuffer buffer, int mad) {
        return Mad.u16(buffer, mad + 44) * 8;
    }

    public static int lid(DirectBuffer buffer, int record) {
        return Mad.u16(buffer, record);
    }

    /** The port of a PortInfo record, or the near port of a Link record. */
    public static int port(DirectBuffer buffer, int record) {
        return Mad.u8(buffer, record + 2);
    }

    public static int linkFarPort(DirectBuffer buffer, int record) {
        return Mad.u8(buffer, record + 3);
    }

    public static int linkFarLid(DirectBuffer buffer, int record) {
        return Mad.u16(buffer, record + 4);
    }

    public static int pathLid(DirectBuffer buffer, int record) {
        return Mad.u16(buffer, record + 40);
    }
}
