package org.fabtally.transport.umad;

import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.io.FailedSends;
import org.fabtally.transport.io.Tids;
import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.libc.IoVectors;
import org.fabtally.transport.libc.NativeMemory;

/** Gathers requests for one descriptor and writes them together, a vector to a record as the device demands. */
final class RecordWriter {
    private static final int BATCH_RECORDS = 512;

    private final VectorIo io;
    private final Endpoint endpoint;
    private final FailedSends failures;
    private final UnsafeBuffer records = NativeMemory.allocate(BATCH_RECORDS * UmadRecord.USUAL_BYTES);
    private final IoVectors vectors = new IoVectors(BATCH_RECORDS);
    private int usedBytes;
    private int count;
    private int firstUnsent;
    private boolean foundInvalid;
    private long addedByLid;
    private long invalidByLid;
    private int localLid;
    private long gidPrefix;

    RecordWriter(VectorIo io, Endpoint endpoint, FailedSends failures) {
        this.io = io;
        this.endpoint = endpoint;
        this.failures = failures;
    }

    void sendFrom(LocalPort port) {
        localLid = port.lid();
        gidPrefix = port.gidPrefix();
    }

    /** A full batch is written first. If it cannot be, this request is given up. */
    void add(int agentId, MadAddress to, DirectBuffer mad, int offset, int length, int timeoutMs) {
        int bytes = UmadRecord.HEADER_BYTES + length;
        if (!hasRoom(bytes)) {
            flush();
            if (!hasRoom(bytes)) {
                failures.add(Tids.of(mad, offset), Failure.TIMED_OUT);
                return;
            }
        }
        UmadRecord.putHeader(records, usedBytes, agentId, to, length, timeoutMs);
        if (UmadRecord.needsGid(to, localLid)) {
            UmadRecord.putGid(records, usedBytes, gidPrefix, to.lid());
        } else if (to.qp() != 0) {
            addedByLid++;
        }
        records.putBytes(usedBytes + UmadRecord.HEADER_BYTES, mad, offset, length);
        vectors.set(count++, records.addressOffset() + usedBytes, bytes);
        usedBytes += bytes;
    }

    /** The device stops at a record that it refuses, and reports the error only when that record comes first. */
    void flush() {
        while (hasUnsent()) {
            long bytes = io.writev(endpoint.fd(), vectors.address(firstUnsent), count - firstUnsent);
            if (bytes > 0) {
                skip(bytes);
            } else if (bytes == 0 || Errno.isTransient((int) -bytes)) {
                return;
            } else {
                failFirst((int) -bytes);
            }
        }
        usedBytes = 0;
        count = 0;
        firstUnsent = 0;
    }

    /** After a flush, only a full stream leaves any. The device never does. */
    boolean hasUnsent() {
        return firstUnsent < count;
    }

    /** After a flush: has the opener look into any request that the kernel found invalid since the last call. */
    void explainInvalid(Attachment opener) {
        if (foundInvalid) {
            foundInvalid = false;
            opener.explainInvalid(endpoint, invalidByLid > 0 && invalidByLid == addedByLid);
        }
    }

    private boolean hasRoom(int bytes) {
        return count < BATCH_RECORDS && bytes <= records.capacity() - usedBytes;
    }

    private void skip(long writtenBytes) {
        long left = writtenBytes;
        while (hasUnsent() && left >= vectors.bytes(firstUnsent)) {
            left -= vectors.bytes(firstUnsent++);
        }
        if (left > 0) {
            vectors.set(firstUnsent, vectors.base(firstUnsent) + left, vectors.bytes(firstUnsent) - left);
        }
    }

    private void failFirst(int errno) {
        if (meansDeviceIsGone(errno)) {
            throw endpoint.lost(Errno.describe(errno));
        }
        int record = (int) (vectors.base(firstUnsent++) - records.addressOffset());
        if (errno == Errno.EINVAL) {
            foundInvalid = true;
            invalidByLid += UmadRecord.isByLidAlone(records, record) ? 1 : 0;
        }
        failures.add(
                Tids.of(records, record + UmadRecord.HEADER_BYTES),
                errno == Errno.ENOMEM ? Failure.TIMED_OUT : Failure.REFUSED);
    }

    private static boolean meansDeviceIsGone(int errno) {
        return switch (errno) {
            case Errno.EIO, Errno.ENXIO, Errno.ENODEV, Errno.EBADF, Errno.EPIPE, Errno.ECONNRESET -> true;
            default -> false;
        };
    }
}
