package org.fabtally.peers.fuzz;

import java.util.List;

/**
 * A parser and what must be true of it on any input. A target is a public class whose name ends in {@code Fuzz}, and
 * which a test hands to {@link Fuzzer}. It must do the same each time that it gets the same input.
 */
public interface FuzzTarget {
    /** Throws only for a fault: the target itself catches the parser's own refusal. */
    void accept(byte[] input) throws Exception;

    /** Sound inputs, from which mutation starts. */
    List<byte[]> seeds() throws Exception;

    /** How many mutated inputs the tests try. */
    int shortRuns();

    /** The packages, with those below them, whose coverage guides the mutation. */
    List<String> guides();

    /** What one input may allocate on the heap, garbage included. Unlike time, it is the same on any machine. */
    default long allocationBytesMax() {
        return 16 << 20;
    }
}
