package org.fabtally.transport.umad;

import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.libc.IoVectors;
import org.fabtally.transport.libc.NativeMemory;

/**
 * Reads batches of records from the umad device, or from a stream that stands in for it.
 *
 * <p>The device fills one vector with one record, and stops after a short one. The vectors lie end to end, so a batch
 * is a plain run of records either way. Only a stream can end it in the middle of one.
 */
final class RecordReader {
    interface Handler {
        void onRecord(UnsafeBuffer buffer, int offset, int bytes);
    }

    private static final int BATCH_RECORDS = 128;
    private static final int BATCH_BYTES = BATCH_RECORDS * UmadRecord.USUAL_BYTES;
    /** Ten times the PortInfo table of the largest subnet. */
    private static final int RECORD_BYTES_MAX = 256 << 20;

    private final VectorIo io;
    private final Endpoint endpoint;
    private final int recordsAtOnce;
    private final UnsafeBuffer batch = NativeMemory.allocate(BATCH_BYTES);
    private final IoVectors batchVectors = new IoVectors(BATCH_RECORDS);
    private final IoVectors wholeVector = new IoVectors(1);
    /** The batch, or for a while a larger buffer that holds one table. */
    private UnsafeBuffer buffer = batch;

    private int heldBytes;

    RecordReader(VectorIo io, Endpoint endpoint) {
        this(io, endpoint, BATCH_RECORDS);
    }

    /** @param recordsAtOnce no more than the usual batch */
    RecordReader(VectorIo io, Endpoint endpoint, int recordsAtOnce) {
        this.recordsAtOnce = recordsAtOnce;
        this.io = io;
        this.endpoint = endpoint;
        for (int i = 0; i < BATCH_RECORDS; i++) {
            batchVectors.set(i, batch.addressOffset() + (long) i * UmadRecord.USUAL_BYTES, UmadRecord.USUAL_BYTES);
        }
    }

    /** Returns the number of whole records. */
    int read(Handler handler) {
        long bytes = fill();
        if (bytes > 0) {
            return handOver(heldBytes + (int) bytes, handler);
        }
        if (bytes < 0 && Errno.isTransient((int) -bytes)) {
            return 0;
        }
        throw endpoint.lost(bytes == 0 ? "it was closed" : Errno.describe((int) -bytes));
    }

    private long fill() {
        if (heldBytes > 0) {
            return readWithOneVector();
        }
        buffer = batch;
        long bytes = io.readv(endpoint.fd(), batchVectors.address(0), recordsAtOnce);
        // A record that does not fit stays queued: ENOSPC for a table, whose header is copied; EINVAL for one long MAD.
        if (bytes == -Errno.EINVAL) {
            bytes = readWithOneVector();
        }
        if (bytes == -Errno.ENOSPC) {
            makeRoom(bytesOfRecord(0));
            bytes = readWithOneVector();
        }
        return bytes;
    }

    private long readWithOneVector() {
        wholeVector.set(0, buffer.addressOffset() + heldBytes, buffer.capacity() - heldBytes);
        return io.readv(endpoint.fd(), wholeVector.address(0), 1);
    }

    private int handOver(int end, Handler handler) {
        int count = 0;
        int at = 0;
        while (end - at >= UmadRecord.HEADER_BYTES) {
            int bytes = bytesOfRecord(at);
            if (bytes > end - at) {
                break;
            }
            handler.onRecord(buffer, at, bytes);
            at += bytes;
            count++;
        }
        heldBytes = end - at;
        if (heldBytes > 0 && at > 0) {
            buffer.putBytes(0, buffer, at, heldBytes);
        }
        if (heldBytes >= UmadRecord.HEADER_BYTES) {
            makeRoom(bytesOfRecord(0));
        }
        return count;
    }

    private int bytesOfRecord(int at) {
        int bytes = UmadRecord.bytes(buffer, at);
        if (bytes < UmadRecord.HEADER_BYTES || bytes > RECORD_BYTES_MAX) {
            throw endpoint.lost("it gave a record of " + Integer.toUnsignedString(bytes) + " bytes");
        }
        return bytes;
    }

    private void makeRoom(int recordBytes) {
        if (recordBytes > buffer.capacity()) {
            UnsafeBuffer larger = NativeMemory.allocate(recordBytes);
            larger.putBytes(0, buffer, 0, heldBytes);
            buffer = larger;
        }
    }
}
