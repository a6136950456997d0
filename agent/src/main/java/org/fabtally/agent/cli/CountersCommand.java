package org.fabtally.agent.cli;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "counters",
        description = {
            "Show each port's running totals, now or as they were.",
            "A table of up to four ports has every counter in full."
        },
        footer = {
            "  fabtally counters leaf1:7",
            "  fabtally counters 'cn[001-016]' --counter symbol_error,link_downed",
            "  fabtally counters --at '2026-03-01 14:00' --format csv"
        })
final class CountersCommand extends PortsCommand {
    @Option(
            names = "--at",
            paramLabel = "TIME",
            order = 1,
            description = "ISO 8601, '2026-03-01 14:00', a date, Unix seconds or -2h. Default: now.")
    @Nullable
    String at;

    @Option(
            names = "--counter",
            paramLabel = "NAME",
            completionCandidates = Candidates.Counters.class,
            order = 2,
            description = "Only these counters; errors stands for all error counters. Repeatable.")
    List<String> counters = new ArrayList<>();

    @Override
    protected Route route() {
        return Route.COUNTERS;
    }

    @Override
    protected void addTo(Parameters parameters) {
        parameters.add("at", at).addAll("counter", counters);
        super.addTo(parameters);
    }
}
