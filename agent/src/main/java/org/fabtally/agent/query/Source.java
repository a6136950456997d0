package org.fabtally.agent.query;

import java.nio.file.Path;
import java.time.Clock;
import java.util.function.Supplier;
import org.fabtally.agent.collect.CollectorStatus;
import org.fabtally.model.history.History;
import org.jspecify.annotations.Nullable;

/**
 * What queries are answered from.
 *
 * @param agent absent when no agent holds the directory
 */
public record Source(
        Path directory,
        History history,
        Clock clock,
        @Nullable LiveAgent agent) {
    /**
     * The agent that the query runs in.
     *
     * @param listen its HTTP address, or empty
     */
    public record LiveAgent(long startedMs, Supplier<String> listen, Supplier<CollectorStatus> collector) {}
}
