package org.fabtally.emulator.mad;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.fabtally.emulator.Request;

/**
 * The bytes of a MAD, with big-endian fields given as offset and size.
 *
 * <pre>
 * 0 base version   1 class   2 class version   3 method   4 status   6 class-specific
 * 8 TID            16 attribute id             20 attribute modifier
 * </pre>
 */
public final class Packet {
    public static final int MAD_BYTES = 256;

    public static final int BUSY = 0x0001;
    public static final int REDIRECT = 0x0002;
    public static final int BAD_VERSION = 0x0004;
    public static final int METHOD_UNSUPPORTED = 0x0008;
    public static final int ATTRIBUTE_UNSUPPORTED = 0x000C;
    public static final int BAD_FIELD = 0x001C;

    /** In place of a status: the request is ignored. */
    public static final int NO_REPLY = -1;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    public byte[] bytes;
    public int length;

    public Packet(int length) {
        this.bytes = new byte[length];
        this.length = length;
    }

    public int u8(int offset) {
        return bytes[offset] & 0xFF;
    }

    public int u16(int offset) {
        return u8(offset) << 8 | u8(offset + 1);
    }

    public long get(int offset, int size) {
        long value = 0;
        for (int i = 0; i < size; i++) {
            value = value << 8 | u8(offset + i);
        }
        return value;
    }

    public void put(int offset, int size, long value) {
        for (int i = 0; i < size; i++) {
            bytes[offset + i] = (byte) (value >>> (8 * (size - 1 - i)));
        }
    }

    public long get64(int offset) {
        return (long) LONGS.get(bytes, offset);
    }

    public void put64(int offset, long value) {
        LONGS.set(bytes, offset, value);
    }

    public void zero(int offset, int size) {
        Arrays.fill(bytes, offset, offset + size, (byte) 0);
    }

    /** Makes the MAD end with so many zeros from this offset on. */
    public void endWithZeros(int offset, int size) {
        zero(offset, size);
        length = offset + size;
    }

    public int baseVersion() {
        return u8(0);
    }

    public int classVersion() {
        return u8(2);
    }

    public int managementClass() {
        return u8(1);
    }

    public boolean isSmp() {
        return managementClass() == Request.DIRECTED_SMP || managementClass() == Request.LID_SMP;
    }

    public int method() {
        return u8(3);
    }

    public int tid() {
        return u16(12) << 16 | u16(14);
    }

    public int attribute() {
        return u16(16);
    }

    public int modifier() {
        return u16(20) << 16 | u16(22);
    }

    /** Get and Set are both answered by GetResp. A directed reply has the direction bit in its status. */
    public void turnIntoReply(int status) {
        put(3, 1, 0x80 | (method() == Request.SET ? Request.GET : method()));
        put(4, 2, managementClass() == Request.DIRECTED_SMP ? 0x8000 | status : status);
    }
}
