package org.fabtally.transport.libc;

import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Memory that native calls can be given. */
public final class NativeMemory {
    private NativeMemory() {}

    /** Zeroed. Its address is {@code addressOffset()}, and holds while the buffer is reachable. */
    public static UnsafeBuffer allocate(int bytes) {
        return new UnsafeBuffer(ByteBuffer.allocateDirect(bytes));
    }
}
