package org.fabtally.transport;

/** A state machine that a loop drives. Every call is made on the loop's thread, and none may block. */
public interface MadWorker extends MadReceiver {
    /** Called first, and again after each loss, once the channel is open. */
    void onOpened(MadChannel channel);

    /** The channel is gone or not yet there, with everything in flight. The loop keeps trying to open it. */
    void onUnavailable(String reason);

    /**
     * Does a bounded slice of work, with or without a channel. The loop polls the channel before and flushes it after.
     *
     * @return nanoseconds until it must be called again even if nothing arrives; zero for at once
     */
    long work();
}
