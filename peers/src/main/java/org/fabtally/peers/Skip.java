package org.fabtally.peers;

import org.opentest4j.TestAbortedException;

/** Maven only counts skipped tests, so each one is named here with its reason. */
final class Skip {
    private Skip() {}

    static TestAbortedException because(String reason) {
        StackWalker.getInstance()
                .walk(frames -> frames.filter(
                                frame -> frame.getClassName().matches("org\\.fabtally\\..*(Test|IT)(\\$.*)?"))
                        .reduce((inner, outer) -> outer))
                .ifPresent(test ->
                        System.err.printf("SKIPPED %s.%s: %s%n", test.getClassName(), test.getMethodName(), reason));
        return new TestAbortedException(reason);
    }
}
