package org.fabtally.agent.cli;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.api.Parameters;
import picocli.CommandLine.Option;

/** The counters that a command is about, when that is all of them by default. */
final class CounterOptions {
    @Option(
            names = "--counter",
            paramLabel = "NAMES",
            completionCandidates = Candidates.Counters.class,
            order = 2,
            description = "Only these counters, with commas; errors stands for all error counters.")
    List<String> counters = new ArrayList<>();

    void addTo(Parameters parameters) {
        parameters.addAll("counter", counters);
    }
}
