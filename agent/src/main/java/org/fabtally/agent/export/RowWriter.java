package org.fabtally.agent.export;

import java.io.IOException;
import org.fabtally.model.history.Readings;

/**
 * One file format.
 *
 * @param <L> a port's label, encoded once for all of its rows
 */
interface RowWriter<L> {
    L encode(PortLabel label);

    /** The time of the rows that follow. */
    void moveTo(long timeMs);

    void write(L label, Readings row) throws IOException;

    /** Completes the file, and leaves the stream open. Never called after a failure, so half a file looks like one. */
    void finish() throws IOException;
}
