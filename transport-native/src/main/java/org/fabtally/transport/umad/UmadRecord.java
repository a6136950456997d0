package org.fabtally.transport.umad;

import java.nio.ByteOrder;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.io.Tids;
import org.fabtally.transport.libc.Errno;

/**
 * What the umad device reads and writes: a 64-byte header, then the MAD. The header is the form with a P_Key index,
 * which libibumad turns on as it opens the device. Fields are in host order unless marked.
 *
 * <pre>
 *  0 agent id    4 status   8 timeout ms   12 retries   16 length, header included
 * 20 QP (BE)    24 Q_Key (BE)   28 LID (BE)   30 SL   31 path bits
 * 32 GRH present   33 GID index   34 hop limit   36 GID (BE)   56 P_Key index
 * </pre>
 */
final class UmadRecord {
    static final int HEADER_BYTES = 64;
    static final int USUAL_BYTES = HEADER_BYTES + 256;
    /** A request comes back with only the common header of its MAD, whatever its length field says. */
    static final int FAILURE_BYTES = HEADER_BYTES + 24;

    private static final int AGENT_ID = 0;
    private static final int STATUS = 4;
    private static final int TIMEOUT_MS = 8;
    private static final int LENGTH = 16;
    private static final int QP = 20;
    private static final int Q_KEY = 24;
    private static final int LID = 28;
    private static final int SL = 30;
    private static final int GRH_PRESENT = 32;
    private static final int HOP_LIMIT = 34;
    private static final int GID_PREFIX = 36;
    private static final int GID_GUID = 44;
    private static final int PKEY_INDEX = 56;
    private static final int SHORT_LID_MAX = 0xBFFF;

    /** The upper half of a GID's GUID when its lower half is a LID. */
    private static final int LID_IN_GID = 0x0006_6A00;

    private static final int GENERAL_SERVICES_Q_KEY = 0x80010000;

    private UmadRecord() {}

    /** The kernel ignores the length of what is written to it. The relay needs it to find the next record. */
    static void putHeader(
            MutableDirectBuffer record, int at, int agentId, MadAddress address, int madBytes, int timeoutMs) {
        for (int word = 0; word < HEADER_BYTES; word += Long.BYTES) {
            record.putLong(at + word, 0);
        }
        record.putInt(at + AGENT_ID, agentId);
        record.putInt(at + TIMEOUT_MS, timeoutMs);
        record.putInt(at + LENGTH, HEADER_BYTES + madBytes);
        record.putInt(at + QP, address.qp(), ByteOrder.BIG_ENDIAN);
        record.putInt(at + Q_KEY, address.qp() == 0 ? 0 : GENERAL_SERVICES_Q_KEY, ByteOrder.BIG_ENDIAN);
        record.putShort(at + LID, (short) address.lid(), ByteOrder.BIG_ENDIAN);
        record.putByte(at + SL, (byte) address.sl());
        record.putShort(at + PKEY_INDEX, (short) address.pkeyIndex());
    }

    /** The header has 16 bits for a LID. If either end's is above the unicast ones, it travels in a GID. */
    static boolean needsGid(MadAddress to, int localLid) {
        return to.qp() != 0 && Math.max(to.lid(), localLid) > SHORT_LID_MAX;
    }

    /** Whether it is no SMP, and has no global route header. */
    static boolean isByLidAlone(DirectBuffer record, int at) {
        return record.getInt(at + QP) != 0 && record.getByte(at + GRH_PRESENT) == 0;
    }

    static void putGid(MutableDirectBuffer record, int at, long gidPrefix, int lid) {
        record.putByte(at + GRH_PRESENT, (byte) 1);
        record.putByte(at + HOP_LIMIT, (byte) 1);
        record.putLong(at + GID_PREFIX, gidPrefix, ByteOrder.BIG_ENDIAN);
        record.putInt(at + GID_GUID, LID_IN_GID, ByteOrder.BIG_ENDIAN);
        record.putInt(at + GID_GUID + Integer.BYTES, lid, ByteOrder.BIG_ENDIAN);
    }

    /** Fills in only what {@link #deliver} reads. */
    static void putFailure(MutableDirectBuffer record, int at, int tid, Failure failure) {
        record.setMemory(at, FAILURE_BYTES, (byte) 0);
        record.putInt(at + STATUS, failure == Failure.TIMED_OUT ? Errno.ETIMEDOUT : Errno.EPERM);
        record.putInt(at + HEADER_BYTES + Tids.LOWER_HALF, tid, ByteOrder.BIG_ENDIAN);
    }

    static int bytes(DirectBuffer record, int at) {
        return record.getInt(at + STATUS) == 0 ? record.getInt(at + LENGTH) : FAILURE_BYTES;
    }

    static int timeoutMs(DirectBuffer record, int at) {
        return record.getInt(at + TIMEOUT_MS);
    }

    static MadAddress address(DirectBuffer record, int at, MadAddress into) {
        boolean inGid = record.getByte(at + GRH_PRESENT) != 0
                && record.getInt(at + GID_GUID, ByteOrder.BIG_ENDIAN) == LID_IN_GID;
        return into.set(
                inGid
                        ? record.getInt(at + GID_GUID + Integer.BYTES, ByteOrder.BIG_ENDIAN)
                        : Short.toUnsignedInt(record.getShort(at + LID, ByteOrder.BIG_ENDIAN)),
                record.getInt(at + QP, ByteOrder.BIG_ENDIAN),
                record.getByte(at + SL),
                Short.toUnsignedInt(record.getShort(at + PKEY_INDEX)));
    }

    static void deliver(DirectBuffer record, int at, int bytes, MadAddress scratch, MadReceiver receiver) {
        int status = record.getInt(at + STATUS);
        if (status == 0) {
            receiver.onReply(address(record, at, scratch), record, at + HEADER_BYTES, bytes - HEADER_BYTES);
        } else {
            receiver.onFailure(
                    Tids.of(record, at + HEADER_BYTES),
                    status == Errno.ETIMEDOUT ? Failure.TIMED_OUT : Failure.REFUSED);
        }
    }
}
