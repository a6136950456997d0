package org.fabtally.transport;

import org.agrona.DirectBuffer;

/**
 * Carries requests to a fabric and their replies back. One thread only. No call blocks, and none allocates per MAD.
 * When the device goes away, calls throw {@link ChannelLostException}.
 */
public interface MadChannel {
    int MAD_BYTES_MAX = 2048;

    /** Read afresh on each call, because the SM can move: ask at most once a sweep. */
    LocalPort localPort();

    /** The most requests that may be in flight without harm to the channel. */
    int windowMax();

    /**
     * Copies a request into the next batch. It is sent once and never retried; its class picks the descriptor.
     *
     * @param timeoutMs how long the device is to wait for the reply
     */
    void send(MadAddress to, DirectBuffer buffer, int offset, int length, int timeoutMs);

    /** Sends the batch. */
    void flush();

    /** Hands over a bounded batch of what has arrived, and returns how many there were. */
    int poll(MadReceiver receiver);
}
