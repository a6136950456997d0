package org.fabtally.agent.cli;

import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "verify",
        description = {
            "Read every stored checksum, and name the damaged ranges.",
            "It changes nothing, and exits with 1 if it finds damage."
        },
        footer = {"  fabtally verify", "  fabtally verify --data /backup/fabtally-2026-03-01 --format json"})
final class VerifyCommand extends QueryCommand {
    @Mixin
    FormatOption format = new FormatOption();

    @Override
    protected Route route() {
        return Route.VERIFY;
    }

    @Override
    protected void addTo(Parameters parameters) {
        format.addTo(parameters);
    }
}
