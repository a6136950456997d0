package org.fabtally.transport.testing;

import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadChannel;

/** A request spelled out by hand, so that the channels' tests lean on no encoder. */
public record Request(MadAddress to, ByteBuffer mad, int timeoutMs) {
    public static final int PATIENT_MS = 600_000;

    public static Request nodeInfo(int tid, int... path) {
        ByteBuffer mad =
                header(0x81, 1, 0x01, tid, 0x11).put(7, (byte) path.length).putInt(32, -1);
        for (int hop = 0; hop < path.length; hop++) {
            mad.put(129 + hop, (byte) path[hop]);
        }
        return new Request(new MadAddress().set(MadAddress.PERMISSIVE_LID, 0, 0, 0), mad, PATIENT_MS);
    }

    public static Request portCounters(int tid, int lid, int port) {
        ByteBuffer mad = header(0x04, 1, 0x01, tid, 0x12).put(65, (byte) port);
        return new Request(new MadAddress().set(lid, 1, 0, 0), mad, PATIENT_MS);
    }

    public static Request nodeRecord(int tid, int smLid, int lid) {
        ByteBuffer mad = header(0x03, 2, 0x01, tid, 0x11).putLong(48, 1).putShort(56, (short) lid);
        return new Request(new MadAddress().set(smLid, 1, 0, 0), mad, PATIENT_MS);
    }

    public static Request ofUnknownClass(int tid) {
        return new Request(new MadAddress().set(1, 1, 0, 0), header(0x21, 2, 0x01, tid, 0x01), PATIENT_MS);
    }

    public Request withTimeoutMs(int newTimeoutMs) {
        return new Request(to, mad, newTimeoutMs);
    }

    public void sendOn(MadChannel channel) {
        channel.send(to, new UnsafeBuffer(mad), 0, mad.capacity(), timeoutMs);
    }

    private static ByteBuffer header(int managementClass, int version, int method, int tid, int attribute) {
        return ByteBuffer.allocate(256)
                .put(new byte[] {1, (byte) managementClass, (byte) version, (byte) method})
                .putInt(12, tid)
                .putShort(16, (short) attribute);
    }
}
