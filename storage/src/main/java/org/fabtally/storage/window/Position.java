package org.fabtally.storage.window;

/**
 * A place in the journal.
 *
 * @param segment the number of the last segment before it
 * @param term rises when an agent becomes master
 * @param sequence that of the next record
 */
public record Position(long segment, int term, long sequence) {
    public static final Position START = new Position(0, 1, 1);
}
