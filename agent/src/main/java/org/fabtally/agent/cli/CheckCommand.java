package org.fabtally.agent.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.check.CableList;
import org.fabtally.agent.check.ThresholdFile;
import org.fabtally.agent.service.Route;
import org.fabtally.model.FabtallyException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = {
            "Say which cables are bad, down, slow or congested, since when, and what to do.",
            "It judges the present, with the errors of the last hour. With --from or --to it also lists what ended.",
            "Exit status: 0 fine, 1 warning, 2 critical, 3 unknown."
        },
        exitCodeOnInvalidInput = FindingOptions.UNKNOWN,
        exitCodeOnExecutionException = FindingOptions.UNKNOWN,
        footer = {
            "  fabtally check",
            "  fabtally check --from -1d",
            "  fabtally check 'cn[001-016]' --fail-on critical",
            "  fabtally check --evidence leaf1:7 > ticket.txt"
        })
final class CheckCommand extends QueryCommand {
    /** Even when every byte is escaped, this fits in a request. */
    private static final int CABLES_BYTES_MAX = 64 * 1024;

    @Mixin
    RangeOptions range = new RangeOptions();

    @Mixin
    FindingOptions findings = new FindingOptions();

    @Option(
            names = "--evidence",
            order = 115,
            description = "Add what a vendor's ticket needs about the selected cables.")
    boolean evidence;

    @Override
    protected int run(Terminal terminal) throws IOException {
        return findings.asPlugin(terminal, () -> super.run(terminal));
    }

    @Override
    protected Route route() {
        return Route.CHECK;
    }

    @Override
    protected void addTo(Parameters parameters) {
        range.addTo(parameters);
        findings.addTo(parameters);
        parameters.add("evidence", evidence ? "true" : null);
        if (findings.thresholds != null) {
            parameters.add("thresholds", ThresholdFile.textOf(Path.of(findings.thresholds)));
        }
        if (findings.cables != null) {
            String text = CableList.textOf(Path.of(findings.cables));
            if (text.getBytes(StandardCharsets.UTF_8).length > CABLES_BYTES_MAX) {
                throw new FabtallyException(
                        "The cable list is over 64 KiB, too much to send with each check. Name it in"
                                + " the agent's setting check.cables.");
            }
            parameters.add("cables", text);
        }
    }
}
