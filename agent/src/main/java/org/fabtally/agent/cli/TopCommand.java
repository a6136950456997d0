package org.fabtally.agent.cli;

import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "top",
        description = {
            "Rank the links on which a counter rose most.",
            "A cable counts once, by its higher end. The default range is the last hour."
        },
        footer = {
            "  fabtally top",
            "  fabtally top --by errors --from -1d",
            "  fabtally top --by transmit_wait --limit 20 group:SWs"
        })
final class TopCommand extends QueryCommand {
    @Option(
            names = "--by",
            paramLabel = "COUNTER",
            completionCandidates = Candidates.Counters.class,
            order = 1,
            description = "A counter, several to add up, or errors. Default: transmit_data_bytes.")
    @Nullable
    String by;

    @Option(names = "--limit", paramLabel = "N", order = 2, description = "How many links. Default: 10.")
    @Nullable
    String limit;

    @Mixin
    RangeOptions range = new RangeOptions();

    @Mixin
    SelectOptions select = new SelectOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    protected Route route() {
        return Route.TOP;
    }

    @Override
    protected void addTo(Parameters parameters) {
        parameters.add("by", by).add("limit", limit);
        range.addTo(parameters);
        select.addTo(parameters);
        format.addTo(parameters);
    }
}
