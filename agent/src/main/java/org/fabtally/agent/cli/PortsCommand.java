package org.fabtally.agent.cli;

import org.fabtally.agent.api.Parameters;
import picocli.CommandLine.Mixin;

/** A query about selected ports, in the three usual formats. */
abstract class PortsCommand extends QueryCommand {
    @Mixin
    SelectOptions select = new SelectOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    protected void addTo(Parameters parameters) {
        select.addTo(parameters);
        format.addTo(parameters);
    }
}
