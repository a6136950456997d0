package org.fabtally.agent.collect.detail;

import java.util.BitSet;
import java.util.List;

/**
 * The ports that deserve a closer look after one sweep, by id.
 *
 * @param erring their errors or discards rose
 * @param waiting they waited for a noticeable share of the time, or may have
 * @param lackingTicks some of the waiting ones, whose node's tick is not known, longest wait first
 */
public record Suspects(long sweepTimeMs, BitSet erring, BitSet waiting, List<Integer> lackingTicks) {}
