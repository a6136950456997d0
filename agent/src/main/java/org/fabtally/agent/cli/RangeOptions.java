package org.fabtally.agent.cli;

import org.fabtally.agent.api.Parameters;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The range that a query covers. */
public final class RangeOptions {
    @Option(
            names = "--from",
            paramLabel = "TIME",
            order = 100,
            description =
                    "The range's start: ISO 8601, '2026-03-01 14:00', a date, 14:00, yesterday, Unix seconds, now or -2h.")
    @Nullable
    String from;

    @Option(
            names = "--to",
            paramLabel = "TIME",
            order = 101,
            description = "Its end; a date means that day's end, and 17:00 the first after the start. Default: now.")
    @Nullable
    String to;

    public void addTo(Parameters parameters) {
        parameters.add("from", from).add("to", to);
    }
}
