package org.fabtally.agent.cli;

import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import org.jspecify.annotations.Nullable;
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
            "  fabtally freeze --note 'before the firmware update'",
            "  fabtally freeze --from '2026-03-01 14:00' --to '2026-03-01 15:00' --lease forever",
            "  fabtally freeze --list",
            "  fabtally freeze --release f1"
        })
final class FreezeCommand extends QueryCommand {
    @Option(names = "--list", order = 1, description = "Show the frozen images.")
    boolean list;

    @Option(names = "--renew", paramLabel = "ID", order = 2, description = "Start its lease again.")
    @Nullable
    String renew;

    @Option(names = "--release", paramLabel = "ID", order = 3, description = "Give it up.")
    @Nullable
    String release;

    @Option(
            names = "--move",
            paramLabel = "ID",
            order = 4,
            description = "Freeze an image and release this one, or do neither.")
    @Nullable
    String move;

    @Option(
            names = "--lease",
            paramLabel = "TIME",
            order = 5,
            description = "How long it is kept after its last use, or forever. Default: the setting freeze.lease.")
    @Nullable
    String lease;

    @Option(names = "--note", paramLabel = "TEXT", order = 6, description = "Why it is kept.")
    @Nullable
    String note;

    @Mixin
    ImageOptions image = new ImageOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    protected Route route() {
        return list ? Route.FROZEN : Route.FREEZE;
    }

    @Override
    protected void addTo(Parameters parameters) {
        parameters.add("renew", renew).add("release", release).add("move", move);
        image.addTo(parameters.add("lease", lease).add("note", note));
        format.addTo(parameters);
    }
}
