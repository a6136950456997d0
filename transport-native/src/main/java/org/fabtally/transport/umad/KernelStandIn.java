package org.fabtally.transport.umad;

import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;
import org.agrona.DirectBuffer;
import org.agrona.ExpandableDirectByteBuffer;
import org.agrona.collections.Long2LongHashMap;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.TimedChannel;
import org.fabtally.transport.io.Tids;
import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.libc.Libc;

/**
 * Does for an emulated fabric what the kernel's umad driver does for a real one: it times requests out, refuses a TID
 * that is in use, takes the TID's upper half for itself, and drops replies that nothing waits for.
 */
final class KernelStandIn implements MadReceiver, RecordReader.Handler {
    private static final long ABSENT = Long.MIN_VALUE;
    private static final int UPPER_TID = 0x0FAB_7A11;

    /** Half the usual window, so that the loop works on one half while the fabric answers the other, as real ones do. */
    private static final int REQUESTS_PER_TURN = 64;

    private static final int REPLIES_PER_TURN_MAX = 1024;
    private static final long FULL_STREAM_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(100);

    private final Endpoint endpoint;
    private final TimedChannel fabric;
    private final RecordReader requests;
    private final MadAddress address = new MadAddress();
    private final Long2LongHashMap deadlineByTid = new Long2LongHashMap(ABSENT);
    /** It grows only to hold what was asked for, which the sender's window bounds. */
    private final ExpandableDirectByteBuffer replies = new ExpandableDirectByteBuffer(1 << 16);

    private int repliesStart;
    private int repliesEnd;
    private long nowNanos;
    /** No later than the first deadline, while there is any. */
    private long expiryDueNanos;

    KernelStandIn(Endpoint endpoint, TimedChannel fabric) {
        this.endpoint = endpoint;
        this.fabric = fabric;
        requests = new RecordReader(VectorIo.SYSTEM, endpoint, REQUESTS_PER_TURN);
    }

    /** Returns the nanoseconds until the next turn is due. */
    long turn(boolean isReadable, long turnNanos) {
        nowNanos = turnNanos;
        if (isReadable && requests.read(this) > 0) {
            fabric.flush();
        }
        if (takeReplies() && !deadlineByTid.isEmpty() && nowNanos - expiryDueNanos >= 0) {
            expire();
        }
        writeReplies();
        long waitNanos = Math.min(fabric.nanosUntilReply(), repliesEnd > 0 ? FULL_STREAM_PAUSE_NANOS : Long.MAX_VALUE);
        return deadlineByTid.isEmpty() ? waitNanos : Math.min(waitNanos, expiryDueNanos - nowNanos);
    }

    void close() {
        Libc.close(endpoint.fd());
    }

    @Override
    public void onRecord(UnsafeBuffer buffer, int offset, int bytes) {
        int mad = offset + UmadRecord.HEADER_BYTES;
        int tid = Tids.of(buffer, mad);
        int timeoutMs = UmadRecord.timeoutMs(buffer, offset);
        if (deadlineByTid.containsKey(tid)) {
            appendFailure(tid, Failure.REFUSED);
            return;
        }
        if (timeoutMs > 0) {
            long deadlineNanos = nowNanos + TimeUnit.MILLISECONDS.toNanos(timeoutMs);
            if (deadlineByTid.isEmpty() || deadlineNanos - expiryDueNanos < 0) {
                expiryDueNanos = deadlineNanos;
            }
            deadlineByTid.put(tid, deadlineNanos);
        }
        buffer.putInt(mad + Tids.UPPER_HALF, UPPER_TID, ByteOrder.BIG_ENDIAN);
        fabric.send(
                UmadRecord.address(buffer, offset, address), buffer, mad, bytes - UmadRecord.HEADER_BYTES, timeoutMs);
    }

    @Override
    public void onReply(MadAddress from, DirectBuffer buffer, int offset, int length) {
        boolean isAwaited =
                length >= Tids.LOWER_HALF + Integer.BYTES && deadlineByTid.remove(Tids.of(buffer, offset)) != ABSENT;
        if (isAwaited) {
            UmadRecord.putHeader(replies, repliesEnd, 0, from, length, 0);
            if (UmadRecord.needsGid(from, 0)) {
                UmadRecord.putGid(replies, repliesEnd, 0, from.lid());
            }
            replies.putBytes(repliesEnd + UmadRecord.HEADER_BYTES, buffer, offset, length);
            repliesEnd += UmadRecord.HEADER_BYTES + length;
        }
    }

    @Override
    public void onFailure(int tid, Failure failure) {
        if (deadlineByTid.remove(tid) != ABSENT) {
            appendFailure(tid, failure);
        }
    }

    /** Returns whether that was all. Until then nothing expires: a reply that waited only for this thread is in time. */
    private boolean takeReplies() {
        for (int taken = 0; taken < REPLIES_PER_TURN_MAX; ) {
            int count = fabric.poll(this);
            if (count == 0) {
                return true;
            }
            taken += count;
        }
        return false;
    }

    private void expire() {
        long soonestNanos = Long.MAX_VALUE;
        Long2LongHashMap.EntryIterator pending = deadlineByTid.entrySet().iterator();
        while (pending.hasNext()) {
            pending.next();
            long leftNanos = pending.getLongValue() - nowNanos;
            if (leftNanos <= 0) {
                appendFailure((int) pending.getLongKey(), Failure.TIMED_OUT);
                pending.remove();
            } else {
                soonestNanos = Math.min(soonestNanos, leftNanos);
            }
        }
        expiryDueNanos = nowNanos + soonestNanos;
    }

    private void appendFailure(int tid, Failure failure) {
        UmadRecord.putFailure(replies, repliesEnd, tid, failure);
        repliesEnd += UmadRecord.FAILURE_BYTES;
    }

    private void writeReplies() {
        if (repliesEnd == 0) {
            return;
        }
        long bytes = Libc.write(endpoint.fd(), replies.addressOffset() + repliesStart, repliesEnd - repliesStart);
        if (bytes >= 0) {
            repliesStart += (int) bytes;
        } else if (!Errno.isTransient(Errno.last())) {
            throw endpoint.lost("it was closed");
        }
        if (repliesStart == repliesEnd) {
            repliesStart = 0;
            repliesEnd = 0;
        }
    }
}
