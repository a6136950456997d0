package org.fabtally.analysis.check;

import java.util.List;
import java.util.Map;
import org.fabtally.model.Counter;

/**
 * Errors that a port's hardware held when it was first read. Nothing tells how old they are.
 *
 * @param ends the port, then its far end if it has one
 * @param counts unsigned
 */
public record EarlierCount(List<End> ends, Map<Counter, Long> counts) {}
