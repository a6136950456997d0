package org.fabtally.storage.files;

/** Is told how far a long piece of work has come. It stops that work by throwing. */
@FunctionalInterface
public interface Meter {
    Meter NONE = (done, total) -> {};

    void show(long done, long total);

    /** For the first of two equal steps. */
    default Meter firstHalf() {
        return (done, total) -> show(done, 2 * total);
    }

    default Meter secondHalf() {
        return (done, total) -> show(total + done, 2 * total);
    }
}
