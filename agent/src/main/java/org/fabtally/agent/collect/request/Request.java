package org.fabtally.agent.collect.request;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.mad.Mad;

/**
 * One question to the fabric. Each submission ends in exactly one call of {@link #onReply} or {@link #onFailure},
 * after which the request may be submitted again.
 */
public abstract class Request {
    /** The queues that requests wait in, most urgent first. */
    public enum Lane {
        URGENT_SMP,
        SMP,
        SA,
        PERFORMANCE
    }

    Lane lane = Lane.PERFORMANCE;
    int tid;
    int managementClass;
    int lid;
    int timeouts;
    boolean sent;
    long sentNanos;
    long deadlineNanos;
    int length = Mad.BYTES;

    /** Writes the MAD, less its TID, and its address. Called at the moment of sending. */
    protected abstract void encode(MutableDirectBuffer mad, MadAddress to);

    /** The reply has the right TID, class and sender, and a whole header. Nothing more has been checked. */
    protected abstract void onReply(DirectBuffer buffer, int mad, int length);

    protected abstract void onFailure(Failure failure);

    /** For {@link #encode}, where a MAD is not of the usual length. */
    protected final void setLength(int bytes) {
        length = bytes;
    }

    protected final long sentNanos() {
        return sentNanos;
    }
}
