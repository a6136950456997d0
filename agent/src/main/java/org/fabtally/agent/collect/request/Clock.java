package org.fabtally.agent.collect.request;

/** The two clocks that collecting needs. Tests move them by hand. */
public interface Clock {
    Clock SYSTEM = new Clock() {
        @Override
        public long nanoTime() {
            return System.nanoTime();
        }

        @Override
        public long wallMs() {
            return System.currentTimeMillis();
        }
    };

    long nanoTime();

    /** May step either way. */
    long wallMs();
}
