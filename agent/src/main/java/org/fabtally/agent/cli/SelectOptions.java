package org.fabtally.agent.cli;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.api.Parameters;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The ports that a query covers. */
public final class SelectOptions {
    @CommandLine.Parameters(
            paramLabel = "SELECTOR",
            description = "A name, host, glob, Slurm host list, node or port GUID, lid:N, group:NAME or pkey:0xN,"
                    + " each with an optional :PORT.")
    List<String> arguments = new ArrayList<>();

    @Option(names = "--select", paramLabel = "SELECTOR", order = 110, description = "The same as an argument.")
    List<String> options = new ArrayList<>();

    public void addTo(Parameters parameters) {
        parameters.addAll("select", options).addAll("select", arguments);
    }
}
