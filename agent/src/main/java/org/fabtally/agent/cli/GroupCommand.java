package org.fabtally.agent.cli;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "group",
        description = {
            "Show the traffic and health of a group of ports, or list the groups.",
            "The default range is the last hour."
        },
        footer = {
            "  fabtally group",
            "  fabtally group HFIs --from -1d",
            "  fabtally group --list load --kind uplinks --from -30d",
            "  fabtally group partition/0x0002 --list nodes",
            "  fabtally group --select 'cn[001-016]'"
        })
final class GroupCommand extends QueryCommand {
    @CommandLine.Parameters(
            paramLabel = "NAME",
            arity = "0..1",
            description =
                    "All, HFIs, SWs, Uplinks, uplinks/LEAF, partition/PKEY, vf/NAME, or a group from the settings.")
    @Nullable
    String name;

    @Option(
            names = "--list",
            paramLabel = "WHAT",
            order = 1,
            description = {
                "Of one group: info (the default), ports, nodes or links.",
                "Of all: groups (the default), or load for the mean, 95th percentile, peak and time above 80%%.",
                "terms: the weights and thresholds in force."
            })
    @Nullable
    String list;

    @Option(
            names = "--kind",
            paramLabel = "KINDS",
            order = 2,
            description = "Only these, with commas: built_in, user, partition, virtual_fabric, uplinks.")
    List<String> kinds = new ArrayList<>();

    @Option(
            names = "--step",
            paramLabel = "DURATION",
            order = 3,
            description = "The resolution of the load; 0s for every reading. Default: the finest that is quick.")
    @Nullable
    String step;

    @Option(
            names = "--select",
            paramLabel = "SELECTOR",
            order = 110,
            description = "Only these of the group's ports; with no name, these as a group. Repeatable.")
    List<String> select = new ArrayList<>();

    @Mixin
    ImageOptions image = new ImageOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Mixin
    LaneOptions lanes = new LaneOptions();

    @Override
    protected Route route() {
        return Route.GROUP;
    }

    @Override
    protected void addTo(Parameters parameters) {
        lanes.addTo(parameters);
        parameters.add("name", name).add("list", list).addAll("kind", kinds).add("step", step);
        image.addTo(parameters.addAll("select", select));
        format.addTo(parameters);
    }
}
