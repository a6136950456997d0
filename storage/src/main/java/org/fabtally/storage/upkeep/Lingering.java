package org.fabtally.storage.upkeep;

import java.io.IOException;
import org.fabtally.storage.journal.Logged;
import org.jspecify.annotations.Nullable;

/**
 * The segment that was archived last. While anyone follows, its deleted file stays open, or a follower would miss the
 * end of every window and have to fetch the whole of it again.
 */
public final class Lingering {
    private boolean wanted;
    private @Nullable Logged last;

    /** From now on a segment lingers. */
    public synchronized @Nullable Logged ask() {
        wanted = true;
        return last;
    }

    /** Call before the segment leaves the contents. Returns whether it is taken, and so must not be closed. */
    synchronized boolean offer(Logged archived) throws IOException {
        release();
        last = wanted ? archived : null;
        return wanted;
    }

    public synchronized void release() throws IOException {
        Logged closing = last;
        last = null;
        if (closing != null) {
            closing.segment().close();
        }
    }
}
