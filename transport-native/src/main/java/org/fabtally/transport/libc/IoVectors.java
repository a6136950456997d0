package org.fabtally.transport.libc;

import org.agrona.concurrent.UnsafeBuffer;

/** An array of {@code struct iovec}. */
public final class IoVectors {
    public static final int VECTOR_BYTES = 16;

    private final UnsafeBuffer vectors;

    public IoVectors(int count) {
        vectors = NativeMemory.allocate(count * VECTOR_BYTES);
    }

    public void set(int index, long base, long bytes) {
        vectors.putLong(index * VECTOR_BYTES, base);
        vectors.putLong(index * VECTOR_BYTES + Long.BYTES, bytes);
    }

    public long base(int index) {
        return vectors.getLong(index * VECTOR_BYTES);
    }

    public long bytes(int index) {
        return vectors.getLong(index * VECTOR_BYTES + Long.BYTES);
    }

    /** Where the vector itself is. */
    public long address(int index) {
        return vectors.addressOffset() + (long) index * VECTOR_BYTES;
    }
}
