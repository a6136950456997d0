package org.fabtally.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.fabtally.model.FabtallyException;
import org.fabtally.peers.fuzz.FuzzTarget;

/** A reader of users' files. It may refuse, in a message that is short and safe for a terminal. */
public abstract class ReaderFuzz implements FuzzTarget {
    /** Reads the file, and checks what comes of it. */
    protected abstract void read(byte[] input) throws IOException;

    @Override
    public final void accept(byte[] input) throws IOException {
        try {
            read(input);
        } catch (FabtallyException e) {
            assertThat(e.getMessage()).hasSizeBetween(10, 3000).doesNotContainPattern("[\\p{Cc}&&[^\n]]");
        }
    }

    @Override
    public int shortRuns() {
        return 700;
    }
}
