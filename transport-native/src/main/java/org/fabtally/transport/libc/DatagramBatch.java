package org.fabtally.transport.libc;

import org.agrona.concurrent.UnsafeBuffer;

/** Room for datagrams of one size, side by side, which a connected socket moves with one call. */
public final class DatagramBatch {
    // struct mmsghdr
    private static final int MESSAGE_BYTES = 64;
    private static final int VECTORS = 16;
    private static final int VECTOR_COUNT = 24;
    private static final int BYTES_MOVED = 56;

    private final int capacity;
    private final UnsafeBuffer data;
    private final UnsafeBuffer messages;
    private final IoVectors vectors;

    public DatagramBatch(int capacity, int datagramBytes) {
        this.capacity = capacity;
        data = NativeMemory.allocate(capacity * datagramBytes);
        messages = NativeMemory.allocate(capacity * MESSAGE_BYTES);
        vectors = new IoVectors(capacity);
        for (int i = 0; i < capacity; i++) {
            vectors.set(i, data.addressOffset() + (long) i * datagramBytes, datagramBytes);
            messages.putLong(i * MESSAGE_BYTES + VECTORS, vectors.address(i));
            messages.putLong(i * MESSAGE_BYTES + VECTOR_COUNT, 1);
        }
    }

    public UnsafeBuffer data() {
        return data;
    }

    /** Never blocks. Returns how many were sent, or minus the errno. */
    public int send(int fd, int first, int count) {
        long from = messages.addressOffset() + (long) first * MESSAGE_BYTES;
        int sent = Libc.sendmmsg(fd, from, count, Libc.MSG_DONTWAIT | Libc.MSG_NOSIGNAL);
        return sent < 0 ? -Errno.last() : sent;
    }

    /** Never blocks. Returns how many were received, or minus the errno. */
    public int receive(int fd) {
        int received = Libc.recvmmsg(fd, messages.addressOffset(), capacity, Libc.MSG_DONTWAIT, 0);
        return received < 0 ? -Errno.last() : received;
    }

    public int receivedBytes(int index) {
        return messages.getInt(index * MESSAGE_BYTES + BYTES_MOVED);
    }
}
