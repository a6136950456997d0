package org.fabtally.transport;

/** A channel with no descriptor, whose replies fall due on a clock that it was given. An emulated fabric is one. */
public interface TimedChannel extends MadChannel {
    /** How long until {@link #poll} has something: zero if now, {@code Long.MAX_VALUE} if nothing is under way. */
    long nanosUntilReply();
}
