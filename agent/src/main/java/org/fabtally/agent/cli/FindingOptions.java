package org.fabtally.agent.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.check.Verdict;
import org.fabtally.agent.output.Text;
import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code check} and {@code scan} share. */
final class FindingOptions {
    /** The status of a monitoring plugin that could not tell. */
    static final int UNKNOWN = 3;

    interface Work {
        int run() throws IOException;
    }

    @Mixin
    SelectOptions select = new SelectOptions();

    @Option(
            names = "--kind",
            paramLabel = "KINDS",
            order = 111,
            description = "Only these, with commas: errors, down, flapping, slow, congested, saturated, unreachable.")
    List<String> kinds = new ArrayList<>();

    @Option(
            names = "--fail-on",
            paramLabel = "SEVERITY",
            order = 112,
            description = "warning (the default) or critical. Milder findings are listed, and the status is 0.")
    @Nullable
    String failOn;

    @Option(
            names = "--thresholds",
            paramLabel = "FILE",
            order = 113,
            description = "A threshold file of ibqueryerrors, in place of the built-in rates.")
    @Nullable
    String thresholds;

    @Option(
            names = "--cables",
            paramLabel = "FILE",
            order = 114,
            description = "A CSV file of cable labels, racks and serial numbers, to show with findings.")
    @Nullable
    String cables;

    @Mixin
    FormatOption format = new FormatOption();

    void addTo(Parameters parameters) {
        select.addTo(parameters);
        format.addTo(parameters);
        parameters.addAll("kind", kinds).add("fail-on", failOn);
    }

    /** A monitoring system shows the first line of standard output, so a failure puts its cause there too. */
    int asPlugin(Terminal terminal, Work work) throws IOException {
        try {
            return work.run();
        } catch (FabtallyException e) {
            if (format.format.equalsIgnoreCase("table")) {
                String cause = String.valueOf(e.getMessage()).split("\\.\\s|\n", -1)[0];
                new Text(terminal.out()).line(Verdict.unknown(cause).headline());
                terminal.out().flush();
            }
            throw e;
        }
    }
}
