package org.fabtally.transport.ibsim;

import java.nio.ByteOrder;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.fabtally.transport.MadAddress;

/**
 * A MAD as it travels to and from ibsim. All fields are big-endian.
 *
 * <pre>
 * 0 destination LID   4 source LID   8 destination QP   12 source QP   16 status   24 length   32 the MAD
 * </pre>
 */
final class SimDatagram {
    static final int MAD = 32;
    static final int MAD_BYTES = 256;
    static final int BYTES = MAD + MAD_BYTES;

    private static final int DESTINATION_LID = 0;
    private static final int SOURCE_LID = 4;
    private static final int DESTINATION_QP = 8;
    private static final int SOURCE_QP = 12;
    private static final int STATUS = 16;
    private static final int LENGTH = 24;

    private SimDatagram() {}

    /** The place must have been zero, or have held an earlier request. */
    static void putRequest(MutableDirectBuffer into, int at, MadAddress to, DirectBuffer mad, int offset, int length) {
        boolean isDirected = to.lid() == MadAddress.PERMISSIVE_LID;
        into.putShort(at + DESTINATION_LID, (short) to.lid(), ByteOrder.BIG_ENDIAN);
        into.putShort(at + SOURCE_LID, (short) (isDirected ? MadAddress.PERMISSIVE_LID : 0), ByteOrder.BIG_ENDIAN);
        into.putInt(at + DESTINATION_QP, to.qp(), ByteOrder.BIG_ENDIAN);
        into.putInt(at + SOURCE_QP, to.qp() == 0 ? 0 : 1, ByteOrder.BIG_ENDIAN);
        into.putLong(at + LENGTH, MAD_BYTES, ByteOrder.BIG_ENDIAN);
        into.putBytes(at + MAD, mad, offset, length);
        if (length < MAD_BYTES) {
            into.setMemory(at + MAD + length, MAD_BYTES - length, (byte) 0);
        }
    }

    /** ibsim hands back at once a request that it cannot route or does not support. */
    static boolean isReturnedRequest(DirectBuffer datagram, int at) {
        return datagram.getInt(at + STATUS) != 0;
    }

    static MadAddress source(DirectBuffer datagram, int at, MadAddress into) {
        int lid = Short.toUnsignedInt(datagram.getShort(at + SOURCE_LID, ByteOrder.BIG_ENDIAN));
        return into.set(lid, datagram.getInt(at + SOURCE_QP, ByteOrder.BIG_ENDIAN), 0, 0);
    }

    static int madBytes(DirectBuffer datagram, int at) {
        long length = datagram.getLong(at + LENGTH, ByteOrder.BIG_ENDIAN);
        return length < 0 || length > MAD_BYTES ? MAD_BYTES : (int) length;
    }
}
