package org.fabtally.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.fabtally.model.FabtallyException;
import org.fabtally.peers.fuzz.FuzzTarget;

/** A reader of a stored record. It may refuse, in one line that names a remedy. What it has read is never refused. */
public abstract class StoredFuzz<T> implements FuzzTarget {
    protected abstract T read(byte[] input);

    protected abstract void check(T value, byte[] input);

    /** Whether a later release could have written this. If not, looking for one is no remedy. */
    protected boolean mayBeNewer(byte[] input) {
        return input.length > 0 && (input[0] & 0xFF) > 1;
    }

    @Override
    public final void accept(byte[] input) {
        T value;
        try {
            value = read(input);
        } catch (FabtallyException e) {
            assertThat(e.getMessage())
                    .doesNotContainPattern("\\p{Cc}")
                    .containsPattern(mayBeNewer(input) ? "fabtally verify|newer fabtally" : "fabtally verify");
            return;
        }
        check(value, input);
    }

    @Override
    public int shortRuns() {
        return 1000;
    }
}
