package org.fabtally.transport.umad;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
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
    private static final int MSG_PEEK_WHOLE_SIZE = 0x02 | 0x20;

    final HostPort port;
    final int fd;
    /** An agent's id is its position. */
    final List<Agent> agents = new CopyOnWriteArrayList<>();
    /** The errno with which to refuse a record, or zero. */
    volatile ToIntFunction<UnsafeBuffer> refusal = record -> 0;

    volatile boolean isRemoved;
    private final int farFd;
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
        assertThat(Libc.socketpair(Libc.AF_UNIX, Libc.SOCK_SEQPACKET | Libc.NONBLOCK, 0, pair))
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
        farBuffer.putBytes(0, request.record().array());
        farBuffer.putInt(16, 64 + madBytes);
        farBuffer.putInt(64 + madBytes - 4, request.tid(), ByteOrder.BIG_ENDIAN);
        queue(64 + madBytes);
    }

    /** The request's own header, length field and all, and 24 bytes of its MAD. */
    void timeOut(Written request) {
        farBuffer.putBytes(0, request.record().array());
        farBuffer.putInt(4, 110);
        queue(88);
    }

    /** Makes the descriptor ready, as the kernel's POLLERR does. */
    void remove() {
        isRemoved = true;
        Libc.write(farFd, farBuffer.addressOffset(), 1);
    }

    void close() {
        Libc.close(fd);
        Libc.close(farFd);
    }

    long read(long base, long bytes) {
        if (isRemoved) {
            return -Errno.EIO;
        }
        if (bytes < 320) {
            return -Errno.EINVAL;
        }
        long needed = Libc.recvfrom(fd, base, 320, MSG_PEEK_WHOLE_SIZE, 0, 0);
        if (needed < 0) {
            return -Errno.last();
        }
        if (needed > bytes) {
            boolean isTable = new UnsafeBuffer(base, 320).getByte(64 + 1) == 0x03;
            return isTable ? -Errno.ENOSPC : -Errno.EINVAL;
        }
        return Libc.read(fd, base, bytes);
    }

    long write(long base, long bytes) {
        int errno = isRemoved ? Errno.EIO : refusal.applyAsInt(new UnsafeBuffer(base, (int) bytes));
        return errno != 0 ? -errno : Libc.write(fd, base, bytes);
    }

    private void queue(int bytes) {
        assertThat(Libc.write(farFd, farBuffer.addressOffset(), bytes)).isEqualTo(bytes);
    }
}
