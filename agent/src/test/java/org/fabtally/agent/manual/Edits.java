package org.fabtally.agent.manual;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gathers all that a test finds wrong with the manual, and fails it at its end with the list of what to edit. */
final class Edits implements AfterEachCallback {
    private final Set<String> needed = new LinkedHashSet<>();
    private int checked;

    void require(boolean holds, Object place, String edit) {
        checked++;
        if (!holds) {
            needed.add(place + ": " + edit);
        }
    }

    void requireSuccess(Object place, String what, Runnable attempt) {
        try {
            attempt.run();
            checked++;
        } catch (RuntimeException refusal) {
            require(false, place, "correct `%s`: %s".formatted(what, refusal.getMessage()));
        }
    }

    /** In both directions. */
    void requireSame(Object place, String noun, Collection<String> documented, Collection<String> inCode) {
        require(!inCode.isEmpty(), place, "edit this test, which finds no %s in the code".formatted(noun));
        inCode.forEach(name -> require(documented.contains(name), place, "add the %s `%s`".formatted(noun, name)));
        documented.forEach(name -> require(
                inCode.contains(name),
                place,
                "remove or correct the %s `%s`, which the code lacks".formatted(noun, name)));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (!needed.isEmpty()) {
            throw new AssertionError("The manual needs these edits:\n" + String.join("\n", needed));
        }
        if (checked == 0 && context.getExecutionException().isEmpty()) {
            throw new AssertionError("This test found nothing to check. Edit it to follow the manual's layout.");
        }
    }
}
