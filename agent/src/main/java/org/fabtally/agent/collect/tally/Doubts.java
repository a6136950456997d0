package org.fabtally.agent.collect.tally;

import java.util.BitSet;

/**
 * What the tally has noticed in an open sweep, as sets of port ids. What to do about it is the loop's business.
 *
 * @param doubted their readings must be confirmed before they are stored
 * @param restarted a counter fell, so their node may have been restarted, perhaps with other firmware
 * @param discontinuous their readings do not follow on from the last: a counter fell, leapt or changed source, a gauge
 *     moved, or the link retrained
 */
public record Doubts(BitSet doubted, BitSet restarted, BitSet discontinuous) {}
