package org.fabtally.agent.collect.read;

import org.fabtally.agent.collect.plan.Target;

/** Reads one piece of a target's work, and ends in one call to its {@link Sweeper}. Pooled. */
public interface Read {
    void start(Target target, int work);

    Target target();

    /** The first, if it reads several. */
    int portId();

    int tries();

    /** When its latest request was sent. */
    long askedNanos();
}
