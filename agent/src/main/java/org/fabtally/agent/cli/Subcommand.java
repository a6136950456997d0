package org.fabtally.agent.cli;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What every command has. A command that fails throws, and {@link Main} turns that into a message and a status. */
@Command(
        sortOptions = false,
        abbreviateSynopsis = true,
        separator = " ",
        usageHelpWidth = 100,
        optionListHeading = "%nOptions:%n",
        parameterListHeading = "%n",
        footerHeading = "%nExamples:%n")
public abstract class Subcommand {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 1000,
            description = "Show this help.")
    boolean help;

    /** Returns the exit status. */
    protected abstract int run(Terminal terminal) throws IOException;
}
