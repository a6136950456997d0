package org.fabtally.transport;

import org.agrona.DirectBuffer;

/** Takes what a channel has received. It may send from within a call. */
public interface MadReceiver {
    /** Why a request will get no reply. */
    enum Failure {
        /** The device or the simulator gave up on it. */
        TIMED_OUT,
        /** The local port would not send it, as a virtual function will not send SMPs. */
        REFUSED
    }

    /**
     * The buffer and the address are valid only during the call. An SA table comes whole, so it can be megabytes
     * long; other replies can be shorter than 256 bytes, and can be late, doubled or malformed.
     */
    void onReply(MadAddress from, DirectBuffer buffer, int offset, int length);

    /** Not every loss is reported, so the sender keeps a deadline of its own. The TID is its lower 32 bits. */
    void onFailure(int tid, Failure failure);
}
