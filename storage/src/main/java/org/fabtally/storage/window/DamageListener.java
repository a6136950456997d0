package org.fabtally.storage.window;

import org.fabtally.storage.codec.DamageException;

/** Hears of windows that cannot be read, on any thread and perhaps many times for each. */
@FunctionalInterface
public interface DamageListener {
    void found(Span span, DamageException cause);
}
