package org.fabtally.agent.cli;

import java.nio.file.Path;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "backup",
        description = {
            "Copy the history to a directory that opens as it is.",
            "It reads the copy back, and exits with 1 if it finds damage.",
            "A running agent makes the copy itself and keeps recording, so its user must be able to write there.",
            BackupCommand.TO_RESTORE
        },
        footer = {
            "  fabtally backup /backup/fabtally-2026-03-01",
            "  fabtally verify --data /backup/fabtally-2026-03-01"
        })
final class BackupCommand extends QueryCommand {
    static final String TO_RESTORE =
            "To restore a backup, stop the agent and put the copy in place of its data directory.";

    @CommandLine.Parameters(paramLabel = "DIR", description = "An empty or new directory on this host.")
    String directory = "";

    @CommandLine.Option(
            names = "--retime",
            description =
                    "After a clock was set ahead: move the readings since then back, to end now. Stop the agent first.")
    boolean retime;

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    protected Route route() {
        return Route.BACKUP;
    }

    @Override
    protected void addTo(Parameters parameters) {
        parameters.add(
                "directory",
                directory.isEmpty() ? "" : Path.of(directory).toAbsolutePath().toString());
        parameters.add("retime", retime ? "true" : null);
        format.addTo(parameters);
    }
}
