package org.fabtally.agent.cli;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "history",
        description = {"Chart some ports' counters over a range.", "The default range is the last hour."},
        footer = {
            "  fabtally history leaf1:7",
            "  fabtally history cn001 --counter symbol_error --values delta --from -7d",
            "  fabtally history leaf1 --from -1d --step 5m --format csv"
        })
final class HistoryCommand extends PortsCommand {
    @Option(
            names = "--counter",
            paramLabel = "NAMES",
            completionCandidates = Candidates.Counters.class,
            order = 1,
            description =
                    "Which counters, with commas; errors and all stand for several. Default: data sent and received.")
    List<String> counters = new ArrayList<>();

    @Option(
            names = "--values",
            paramLabel = "KIND",
            order = 2,
            description = "rate (per second; the default), delta (increases) or total.")
    @Nullable
    String values;

    @Option(
            names = "--step",
            paramLabel = "DURATION",
            order = 3,
            description =
                    "One value per step, such as 5m. Default: what fits the terminal; every reading in JSON and CSV.")
    @Nullable
    String step;

    @Option(
            names = "--vl",
            paramLabel = "LANES",
            order = 4,
            description = "On Omni-Path, the counters of this virtual lane alone.")
    @Nullable
    String vl;

    @Mixin
    RangeOptions range = new RangeOptions();

    @Override
    protected Route route() {
        return Route.HISTORY;
    }

    @Override
    protected void addTo(Parameters parameters) {
        parameters
                .addAll("counter", counters)
                .add("values", values)
                .add("step", step)
                .add("vl", vl);
        range.addTo(parameters);
        super.addTo(parameters);
    }
}
