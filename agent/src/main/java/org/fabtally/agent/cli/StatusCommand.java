package org.fabtally.agent.cli;

import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "status",
        description = {"Say whether the agent keeps up, and show the fabric's size and what is stored."},
        footer = {
            "  fabtally status",
            "  fabtally status --fabric storage --format json",
            "  fabtally status --server http://127.0.0.1:9315"
        })
final class StatusCommand extends QueryCommand {
    @Mixin
    FormatOption format = new FormatOption();

    @Override
    protected Route route() {
        return Route.STATUS;
    }

    @Override
    protected void addTo(Parameters parameters) {
        format.addTo(parameters);
    }
}
