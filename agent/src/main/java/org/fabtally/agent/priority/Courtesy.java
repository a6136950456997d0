package org.fabtally.agent.priority;

import org.fabtally.transport.libc.Libc;

/** Work that can wait gives way to sweeps when cores are short. */
public enum Courtesy {
    /** Closing windows and building tiers, which must keep up in the long run. */
    UPKEEP(5),
    QUERY(10);

    private final int niceness;

    Courtesy(int niceness) {
        this.niceness = niceness;
    }

    /** Lowers the calling thread's priority for good, and so that of the threads that it goes on to start. */
    @SuppressWarnings("UnsafeFinalization") // The number is no handle.
    public void adopt() {
        Libc.nice(niceness);
    }
}
