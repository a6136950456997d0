package org.fabtally.model.history;

import org.fabtally.model.Counter;
import org.fabtally.model.Quality;

/** Running totals at one time, for the ports and counters that were asked for. */
public interface Totals {
    /** The time answered for: the one asked for, moved back to a point that storage still has. */
    long timeMs();

    /** The tier that answered: zero for every reading. */
    long resolutionMs();

    /** True for live values that are not on disk, because recording is paused. */
    boolean unstored();

    /** When the port was last read; zero when it has no reading, or the reading is lost to damage. */
    long readAtMs(int portId);

    /** False when the port has no reading or does not support the counter. */
    boolean has(int portId, Counter counter);

    /** Unsigned. */
    long total(int portId, Counter counter);

    /** The flags of that last reading; in a coarser tier, of its minute or hour. */
    Quality quality(int portId);
}
