package org.fabtally.peers.fuzz;

import java.util.List;
import java.util.stream.Stream;

/**
 * Runs fuzz targets for a test. As a rule each gets its seeds, the inputs under {@code src/test/fuzz/NAME} that once
 * failed, and a fixed number of mutations from a fixed seed. {@code scripts/fuzz} sets the properties that ask for a
 * long run instead.
 */
public final class Fuzzer {
    private static final String TARGET = System.getProperty("fabtally.fuzz.target", "");
    private static final int SECONDS = Integer.getInteger("fabtally.fuzz.seconds", 0);

    private Fuzzer() {}

    /** Throws an {@link AssertionError} that says what failed, and where the input has been saved. */
    @SafeVarargs
    public static void run(Class<? extends FuzzTarget>... targets) throws Exception {
        List<String> chosen = Stream.of(targets)
                .filter(target -> TARGET.isEmpty() || TARGET.equals(Lot.nameOf(target)))
                .map(Class::getName)
                .toList();
        if (SECONDS > 0) {
            for (String target : chosen) {
                new JazzerRun(Lot.of(List.of(target))).runFor(SECONDS);
            }
        } else if (!chosen.isEmpty()) {
            new JazzerRun(Lot.of(chosen)).runShort();
        }
    }
}
