package org.fabtally.agent.cli;

import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "image",
        description = {
            "Show what one sweep found, and which ports it could not read.",
            "The default is the newest sweep."
        },
        footer = {
            "  fabtally image",
            "  fabtally image --at '2026-03-01 14:00' --offset -1",
            "  fabtally image --image f1 --format json"
        })
final class ImageCommand extends QueryCommand {
    @Mixin
    ImageOptions image = new ImageOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    protected Route route() {
        return Route.IMAGE;
    }

    @Override
    protected void addTo(Parameters parameters) {
        image.addTo(parameters);
        format.addTo(parameters);
    }
}
