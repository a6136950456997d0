package org.fabtally.agent.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import org.fabtally.agent.text.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "top",
        description = {
            "Rank links by a counter, a category of trouble, or their traffic.",
            "A cable counts once, by its higher end. The default range is the last hour."
        },
        footer = {
            "  fabtally top",
            "  fabtally top --by errors --from -1d",
            "  fabtally top --watch --by utilization --image newest",
            "  fabtally top --by congestion --limit 20 group:Uplinks",
            "  fabtally top --where 'utilization > 0.5 and integrity > 0' --image newest"
        })
final class TopCommand extends PortsCommand {
    @Option(
            names = "--by",
            paramLabel = "MEASURE",
            completionCandidates = Candidates.Rankings.class,
            order = 1,
            description = {
                "A counter, several to add up, or errors. Default: transmit_data_bytes.",
                "Traffic: utilization, utilization_low, throughput, packet_rate, wait_share, discard_share.",
                "A category: integrity, congestion, sma_congestion, bubble, security, routing.",
                "On Omni-Path: link_quality, lanes_down.",
                "A status: no_response, unexpected_clear, skipped."
            })
    @Nullable
    String by;

    @Option(
            names = "--where",
            paramLabel = "CONDITION",
            order = 2,
            description =
                    "Only links with an end that passes, such as 'utilization > 80%% or symbol_error > 0'. Without --by they are ranked by its first measure.")
    List<String> where = new ArrayList<>();

    @Option(names = "--order", paramLabel = "ORDER", order = 3, description = "highest (the default) or lowest first.")
    @Nullable
    String order;

    @Option(names = "--limit", paramLabel = "N", order = 4, description = "How many links. Default: 10.")
    @Nullable
    String limit;

    @Option(
            names = "--start",
            paramLabel = "N",
            order = 5,
            description = "How many links to pass over first. Default: 0.")
    @Nullable
    String start;

    @Option(names = "--watch", order = 6, description = "Keep the ranking on the screen, up to date, until Ctrl-C.")
    boolean watch;

    @Option(names = "--every", paramLabel = "DURATION", order = 7, description = "How often --watch asks. Default: 2s.")
    @Nullable
    String every;

    @Mixin
    ImageOptions image = new ImageOptions();

    @Mixin
    LaneOptions lanes = new LaneOptions();

    @Override
    protected int run(Terminal terminal) throws IOException {
        if (!watch && every != null) {
            throw new UsageException("--every goes with --watch. Add that, or leave it out.");
        }
        if (!watch) {
            return super.run(terminal);
        }
        Watch.on(terminal, every == null ? "2s" : every).show(super::run);
        return 0;
    }

    @Override
    protected Route route() {
        return Route.TOP;
    }

    @Override
    protected void addTo(Parameters parameters) {
        lanes.addTo(parameters);
        parameters
                .add("by", by)
                .addAll("where", where)
                .add("order", order)
                .add("limit", limit)
                .add("start", start);
        image.addTo(parameters);
        super.addTo(parameters);
    }
}
