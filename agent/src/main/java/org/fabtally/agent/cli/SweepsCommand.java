package org.fabtally.agent.cli;

import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "sweeps",
        description = {"List the sweeps, with their duration and MAD latency.", "The default range is the last hour."},
        footer = {"  fabtally sweeps --from -5m", "  fabtally sweeps --from 2026-03-01 --to 2026-03-01 --format csv"})
final class SweepsCommand extends QueryCommand {
    @Mixin
    RangeOptions range = new RangeOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    protected Route route() {
        return Route.SWEEPS;
    }

    @Override
    protected void addTo(Parameters parameters) {
        range.addTo(parameters);
        format.addTo(parameters);
    }
}
