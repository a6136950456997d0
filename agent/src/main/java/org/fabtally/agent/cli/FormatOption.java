package org.fabtally.agent.cli;

import org.fabtally.agent.api.Parameters;
import picocli.CommandLine.Option;

/** The three formats that every query has. */
public final class FormatOption {
    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            completionCandidates = Candidates.Formats.class,
            order = 120,
            description = "table (the default), json or csv.")
    String format = "table";

    public void addTo(Parameters parameters) {
        parameters.add("format", format);
    }
}
