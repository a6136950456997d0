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
        name = "events",
        description = {"List what happened to the fabric and the agent.", "The default range is the last hour."},
        footer = {"  fabtally events --from -1d", "  fabtally events leaf1 --kind link_down,link_up --from -7d"})
final class EventsCommand extends PortsCommand {
    @Option(
            names = "--kind",
            paramLabel = "KINDS",
            order = 1,
            description = "Only these, with commas, such as link_down,counter_reset.")
    List<String> kinds = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", order = 2, description = "Only the newest N. Default: all.")
    @Nullable
    String limit;

    @Option(
            names = "--step",
            paramLabel = "DURATION",
            order = 3,
            description = "Only the first of each kind in each step, such as 1h, with how many there were.")
    @Nullable
    String step;

    @Mixin
    RangeOptions range = new RangeOptions();

    @Override
    protected Route route() {
        return Route.EVENTS;
    }

    @Override
    protected void addTo(Parameters parameters) {
        parameters.addAll("kind", kinds).add("limit", limit).add("step", step);
        range.addTo(parameters);
        super.addTo(parameters);
    }
}
