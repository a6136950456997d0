package org.fabtally.transport;

import java.util.List;

/** A channel as the loop sees it: something to wait on, to check and to close. */
public interface OpenChannel extends MadChannel, AutoCloseable {
    /** When one of these is readable, {@link #poll} has work. */
    List<Integer> descriptors();

    /**
     * Called after each flush, for what the descriptors cannot signal. It may wait a moment, up to the time given.
     *
     * @return whether to poll next, without waiting on the descriptors
     */
    boolean linger(long nanosMax);

    /** Called about twice a second, so that a loss is noticed even when nothing is being sent. */
    default void check() {}

    @Override
    void close();
}
