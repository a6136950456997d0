package org.fabtally.agent.cli;

import java.util.Set;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.service.Route;
import org.fabtally.agent.text.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "freeze",
        description = {
            "Keep a copy of a sweep or a range, whatever retention drops.",
            "The default is the newest sweep. top, group, counters and image take the id with --image."
        },
        footer = {
            "  fabtally freeze --reason 'before the firmware update'",
            "  fabtally freeze --from '2026-03-01 14:00' --to '2026-03-01 15:00' --lease forever",
            "  fabtally freeze list",
            "  fabtally freeze release f1"
        })
final class FreezeCommand extends QueryCommand {
    private enum Action {
        LIST,
        RENEW,
        RELEASE
    }

    @CommandLine.Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "ACTION",
            description = {
                "list: show the frozen images.",
                "renew ID: start its lease again.",
                "release ID: give it up."
            })
    @Nullable
    String action;

    @CommandLine.Parameters(index = "1", arity = "0..1", paramLabel = "ID", description = "A frozen id, such as f1.")
    @Nullable
    String id;

    @Option(
            names = "--move",
            paramLabel = "ID",
            order = 4,
            description = "Freeze an image and release this one, or do neither.")
    @Nullable
    String move;

    @Option(
            names = "--lease",
            paramLabel = "DURATION",
            order = 5,
            description = "How long it is kept after its last use, or forever. Default: the setting freeze.lease.")
    @Nullable
    String lease;

    @Option(names = "--reason", paramLabel = "TEXT", order = 6, description = "Why it is kept, or a ticket's number.")
    @Nullable
    String reason;

    @Mixin
    ImageOptions image = new ImageOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    protected Route route() {
        return chosen() == Action.LIST ? Route.FROZEN : Route.FREEZE;
    }

    @Override
    protected void addTo(Parameters parameters) {
        Action chosen = chosen();
        if ((chosen == Action.RENEW || chosen == Action.RELEASE) != (id != null)) {
            throw new UsageException(
                    "Write 'fabtally freeze list', 'fabtally freeze renew f1' or 'fabtally freeze release f1'.");
        }
        parameters.add(chosen == Action.RENEW ? "renew" : "release", id).add("move", move);
        image.addTo(parameters.add("lease", lease).add("reason", reason));
        format.addTo(parameters);
        if (chosen == Action.LIST && !Set.of("format", "zone", "width").containsAll(parameters.names())) {
            throw new UsageException(
                    "'fabtally freeze list' shows every frozen image. Give it no option but --format.");
        }
    }

    private @Nullable Action chosen() {
        return action == null ? null : Request.choice("The action", action, Action.class);
    }
}
