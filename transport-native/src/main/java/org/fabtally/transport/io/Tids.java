package org.fabtally.transport.io;

import java.nio.ByteOrder;
import org.agrona.DirectBuffer;

/** The one field that a channel must read from a MAD to say which request failed. */
public final class Tids {
    /** The kernel and ibsim overwrite the upper half. */
    public static final int UPPER_HALF = 8;

    public static final int LOWER_HALF = 12;

    private Tids() {}

    public static int of(DirectBuffer buffer, int madOffset) {
        return buffer.getInt(madOffset + LOWER_HALF, ByteOrder.BIG_ENDIAN);
    }
}
