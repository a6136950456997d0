package org.fabtally.transport.umad;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntFunction;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.transport.io.Agent;
import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.libc.Libc;
import org.fabtally.transport.libc.NativeMemory;
import org.fabtally.transport.testing.Client;

/**
 * One open umad file. A SOCK_SEQPACKET pair keeps records apart and gives epoll a real descriptor; the kernel's rules
 * for each read and write are applied on top. Offsets are spelled out here, apart from the code under test.
 */
final class FakeDevice {
    private static final int SOCK_SEQPACKET = 5;
    private static final int MSG_PEEK_WHOLE_SIZE = 0x02 | 0x20;

    final HostPort port;
    final int fd;
    /** An agent's id is its position. */
    final List<Agent> agents = new CopyOnWriteArrayList<>();
    /** The errno with which to refuse a record, or zero. */
    volatile ToIntFunction<UnsafeBuffer> refusal = record -> 0;

    volatile boolean isRemoved;
    /** Such a kernel gives no EIO and no POLLERR once the device is removed. */
    volatile boolean hasOldKernel;

    volatile boolean requiresGrh;

    /** The class and lower TID of each request that waits for its reply. */
    private final Set<Long> pending = ConcurrentHashMap.newKeySet();

    private final int farFd;
    private final UnsafeBuffer head = NativeMemory.allocate(64 + 2048);
    private final UnsafeBuffer farBuffer = NativeMemory.allocate(200_000);

    /** A record as the device took it. */
    record Written(ByteBuffer record) {
        int agentId() {
            return record.duplicate().order(ByteOrder.nativeOrder()).getInt(0);
        }

        int tid() {
            return record.getInt(64 + 12);
        }
    }

    FakeDevice(HostPort port) {
        int[] pair = new int[2];
        assertThat(Libc.socketpair(Libc.AF_UNIX, SOCK_SEQPACKET | Libc.NONBLOCK, 0, pair))
                .isZero();
        this.port = port;
        fd = pair[0];
        farFd = pair[1];
    }

    Written nextWritten() {
        farBuffer.putInt(0, farFd);
        farBuffer.putShort(4, (short) Libc.POLLIN);
        assertThat(Libc.poll(farBuffer.addressOffset(), 1, (int) Client.PATIENCE_SECONDS * 1000))
                .isOne();
        byte[] record = new byte[(int) Libc.read(farFd, farBuffer.addressOffset(), farBuffer.capacity())];
        farBuffer.getBytes(0, record);
        return new Written(ByteBuffer.wrap(record));
    }

    /** The request comes back as its own reply, cut or padded, with its TID in the last four bytes too. */
    void answer(Written request, int madBytes) {
        retire(request);
        farBuffer.putInt(16, 64 + madBytes);
        farBuffer.putByte(64 + 3, (byte) (farBuffer.getByte(64 + 3) | 0x80));
        farBuffer.putInt(64 + madBytes - 4, request.tid(), ByteOrder.BIG_ENDIAN);
        queue(64 + madBytes);
    }

    /** The request's own header, length field and all, and 24 bytes of its MAD. */
    void timeOut(Written request) {
        retire(request);
        farBuffer.putInt(4, 110);
        queue(88);
    }

    /** Makes the descriptor ready, as the kernel's POLLERR does. */
    void remove() {
        isRemoved = true;
        if (!hasOldKernel) {
            Libc.write(farFd, farBuffer.addressOffset(), 1);
        }
    }

    void close() {
        Libc.close(fd);
        Libc.close(farFd);
    }

    long read(long base, long bytes) {
        if (bytes < 64) {
            return -Errno.EINVAL;
        }
        if (isRemoved && !hasOldKernel) {
            return -Errno.EIO;
        }
        long needed = Libc.recvfrom(fd, head.addressOffset(), head.capacity(), MSG_PEEK_WHOLE_SIZE, 0, 0);
        if (needed < 0) {
            return -Errno.last();
        }
        if (needed <= bytes) {
            return Libc.read(fd, base, bytes);
        }
        // The record stays queued. Only if its first segment fits does the reader learn how long it is.
        int firstSegment = 64 + segmentBytes(head);
        if (bytes < firstSegment) {
            return -Errno.EINVAL;
        }
        new UnsafeBuffer(base, firstSegment).putBytes(0, head, 0, firstSegment);
        return -Errno.ENOSPC;
    }

    long write(long base, long bytes) {
        int errno = faultOf(new UnsafeBuffer(base, (int) bytes));
        return errno != 0 ? -errno : Libc.write(fd, base, bytes);
    }

    /** In the order in which the kernel looks. */
    private int faultOf(UnsafeBuffer record) {
        if (record.capacity() < 64 + 36) {
            return Errno.EINVAL;
        }
        int id = record.getInt(0);
        if (isRemoved || id >= agents.size()) {
            return hasOldKernel ? Errno.EINVAL : Errno.EIO;
        }
        boolean lacksGrh = requiresGrh && record.getByte(32) == 0;
        boolean isTooLong = record.capacity() > 64 + segmentBytes(record);
        if (lacksGrh || isTooLong || pending.contains(keyOf(record)) || leavesByAnotherPort(record)) {
            return Errno.EINVAL;
        }
        int errno = refusal.applyAsInt(record);
        if (errno == 0) {
            pending.add(keyOf(record));
        }
        return errno;
    }

    private boolean leavesByAnotherPort(UnsafeBuffer record) {
        int firstHop = 64 + (isOmniPath(record) ? 41 : 129);
        return record.getByte(64 + 1) == (byte) 0x81
                && record.getByte(64 + 7) != 0
                && record.getByte(firstHop) != port.number();
    }

    private int segmentBytes(UnsafeBuffer record) {
        return isOmniPath(record) ? 2048 : 256;
    }

    private boolean isOmniPath(UnsafeBuffer record) {
        return port.device().startsWith("hfi") && record.getByte(64) == (byte) 0x80;
    }

    private static long keyOf(UnsafeBuffer record) {
        return (long) record.getByte(64 + 1) << 32 | Integer.toUnsignedLong(record.getInt(64 + 12));
    }

    /** Leaves the request in the far buffer as the kernel sent it, with its agent's number in the upper TID. */
    private void retire(Written request) {
        farBuffer.putBytes(0, request.record().array());
        farBuffer.putInt(64 + 8, 0x1000 + request.agentId(), ByteOrder.BIG_ENDIAN);
        pending.remove(keyOf(farBuffer));
    }

    private void queue(int bytes) {
        assertThat(Libc.write(farFd, farBuffer.addressOffset(), bytes)).isEqualTo(bytes);
    }
}
