package org.fabtally.transport.io;

import org.agrona.collections.LongArrayQueue;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.MadReceiver.Failure;

/** Requests that never left, kept for the next poll. It holds no more than were sent since the last one. */
public final class FailedSends {
    private static final Failure[] FAILURES = Failure.values();

    private final LongArrayQueue queue = new LongArrayQueue();

    public void add(int tid, Failure failure) {
        queue.addLong(((long) failure.ordinal() << Integer.SIZE) | Integer.toUnsignedLong(tid));
    }

    public boolean isEmpty() {
        return queue.isEmpty();
    }

    /** What the receiver sends meanwhile, and fails in turn, waits for the next call. */
    public int deliver(MadReceiver receiver) {
        int count = queue.size();
        for (int i = 0; i < count; i++) {
            long entry = queue.pollLong();
            receiver.onFailure((int) entry, FAILURES[(int) (entry >>> Integer.SIZE)]);
        }
        return count;
    }
}
