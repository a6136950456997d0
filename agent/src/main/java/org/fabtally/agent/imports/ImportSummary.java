package org.fabtally.agent.imports;

import org.fabtally.model.history.TimeRange;

/** What a file held. */
public record ImportSummary(long readings, long sweeps, int ports, TimeRange range) {}
