package org.fabtally.agent.cli;

import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "topology",
        description = {
            "Show the nodes and cables, now or as they were.",
            "With --from and --to, show what was recabled, added, lost or slowed between those times."
        },
        footer = {
            "  fabtally topology leaf1",
            "  fabtally topology --list nodes --at 2026-03-01",
            "  fabtally topology --from '2026-03-01 08:00' --to '2026-03-01 18:00'",
            "  fabtally topology --format ibnetdiscover >fabric.topo"
        })
final class TopologyCommand extends QueryCommand {
    @Option(
            names = "--at",
            paramLabel = "TIME",
            order = 1,
            description = "ISO 8601, '2026-03-01 14:00', a date, 14:00, yesterday, Unix seconds or -2h. Default: now.")
    @Nullable
    String at;

    @Option(
            names = "--list",
            paramLabel = "WHAT",
            order = 2,
            description = "What a table or CSV lists: links (the default), nodes or ports.")
    @Nullable
    String list;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 120,
            description = "table (the default), json, csv, or ibnetdiscover, which ibsim loads.")
    String format = "table";

    @Mixin
    RangeOptions range = new RangeOptions();

    @Mixin
    SelectOptions select = new SelectOptions();

    @Override
    protected Route route() {
        return Route.TOPOLOGY;
    }

    @Override
    protected void addTo(Parameters parameters) {
        parameters.add("at", at).add("list", list).add("format", format);
        range.addTo(parameters);
        select.addTo(parameters);
    }
}
