package org.fabtally.agent.cli;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "timeline",
        description = {
            "Add up some ports' traffic and errors over time, with their highest wait.",
            "The default range is the last hour."
        },
        footer = {
            "  fabtally timeline group:HFIs --from -1d",
            "  fabtally timeline 'cn[001-064]' --only traffic --step 1m --format csv"
        })
final class TimelineCommand extends PortsCommand {
    @Option(
            names = "--only",
            paramLabel = "PARTS",
            order = 1,
            description = "Only these, with commas: traffic, wait, errors, link_quality. Fewer are quicker.")
    List<String> only = new ArrayList<>();

    @Option(
            names = "--step",
            paramLabel = "DURATION",
            order = 2,
            description = "A row per step, such as 5m; 0s for every reading.")
    @Nullable
    String step;

    @Option(
            names = "--points",
            paramLabel = "N",
            order = 3,
            description = "Without --step, about how many rows at most. Default: 30; 400 in JSON and CSV.")
    @Nullable
    String points;

    @Option(
            names = "--ends",
            paramLabel = "WHICH",
            order = 4,
            description = "own (the default), or both to include the wait and errors of the far ends.")
    @Nullable
    String ends;

    @Mixin
    RangeOptions range = new RangeOptions();

    @Override
    protected Route route() {
        return Route.TIMELINE;
    }

    @Override
    protected void addTo(Parameters parameters) {
        range.addTo(parameters
                .addAll("only", only)
                .add("ends", ends)
                .add("step", step)
                .add("points", points));
        super.addTo(parameters);
    }
}
