package org.fabtally.agent.cli;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "mark",
        description = "Tell check that cables are repaired, under maintenance or down on purpose.",
        subcommands = {
            MarkCommand.Repaired.class,
            MarkCommand.Maintenance.class,
            MarkCommand.Down.class,
            MarkCommand.Listing.class,
            MarkCommand.End.class,
            MarkCommand.Undo.class
        },
        commandListHeading = "%nCommands:%n",
        footer = {
            "  fabtally mark repaired leaf1:7 --reason 'new cable'",
            "  fabtally mark maintenance 'cn[001-016]' --until 4h",
            "  fabtally mark list"
        })
final class MarkCommand extends Subcommand {
    @Override
    protected int run(Terminal terminal) {
        terminal.say("fabtally: Say which: 'fabtally mark' takes repaired, maintenance, down, list, end or undo.");
        return 2;
    }

    /** A change to the marks. */
    abstract static class Change extends QueryCommand {
        @Mixin
        FormatOption format = new FormatOption();

        @Override
        protected Route route() {
            return Route.MARK;
        }

        @Override
        protected void addTo(Parameters parameters) {
            format.addTo(parameters);
        }
    }

    /** One that records who made it. */
    abstract static class SignedChange extends Change {
        @Option(
                names = "--author",
                paramLabel = "NAME",
                order = 112,
                description = "Who says so. Default: the user, also under sudo.")
        @Nullable
        String author;

        @Override
        protected int run(Terminal terminal) throws IOException {
            Map<String, String> environment = terminal.environment();
            author = author != null ? author : environment.getOrDefault("SUDO_USER", System.getProperty("user.name"));
            return super.run(terminal);
        }

        @Override
        protected void addTo(Parameters parameters) {
            super.addTo(parameters);
            parameters.add("author", author);
        }
    }

    /** A new mark, whose type is the command's name. */
    abstract static class Addition extends SignedChange {
        @Spec
        @Nullable
        CommandSpec spec;

        @Mixin
        SelectOptions select = new SelectOptions();

        @Option(names = "--reason", paramLabel = "TEXT", order = 111, description = "Why, or a ticket's number.")
        @Nullable
        String reason;

        @Option(names = "--at", paramLabel = "TIME", order = 100, description = "When it counts from. Default: now.")
        @Nullable
        String at;

        @Override
        protected void addTo(Parameters parameters) {
            super.addTo(parameters);
            select.addTo(parameters);
            parameters
                    .add("type", Objects.requireNonNull(spec).name())
                    .add("reason", reason)
                    .add("at", at);
        }
    }

    abstract static class Spell extends Addition {
        @Option(
                names = "--until",
                paramLabel = "TIME",
                order = 101,
                description = "Its end: a time, or a length such as 4h.")
        @Nullable
        String until;

        @Override
        protected void addTo(Parameters parameters) {
            super.addTo(parameters);
            parameters.add("until", until);
        }
    }

    @Command(
            name = "repaired",
            description = "Make checks of these cables count from now, and say whether the repair holds.",
            footer = {
                "  fabtally mark repaired leaf1:7 --reason 'new cable'",
                "  fabtally mark repaired cn012 --at -20m"
            })
    static final class Repaired extends Addition {}

    @Command(
            name = "maintenance",
            description = "Silence all findings on these cables for a while. Recording goes on.",
            footer = {
                "  fabtally mark maintenance leaf1 --until 4h --reason firmware",
                "  fabtally mark maintenance group:All --at '2026-03-01 08:00' --until 2026-03-01"
            })
    static final class Maintenance extends Spell {}

    @Command(
            name = "down",
            description = "Declare these cables down on purpose, until a time or until that is ended.",
            footer = {"  fabtally mark down 'cn[090-096]' --reason retired", "  fabtally mark down leaf1:7 --until 30d"
            })
    static final class Down extends Spell {}

    @Command(
            name = "end",
            description = "End maintenance, or a link's time down, now. The mark still counts for the time before.",
            footer = "  fabtally mark end 3")
    static final class End extends Change {
        @CommandLine.Parameters(paramLabel = "MARK", description = "Its number, from 'fabtally mark list'.")
        String id = "";

        @Override
        protected void addTo(Parameters parameters) {
            super.addTo(parameters);
            parameters.add("end", id);
        }
    }

    @Command(
            name = "undo",
            description = "Take a mark back, as if it had never been made. It stays in the list.",
            footer = "  fabtally mark undo 3")
    static final class Undo extends SignedChange {
        @CommandLine.Parameters(paramLabel = "MARK", description = "Its number, from 'fabtally mark list'.")
        String id = "";

        @Override
        protected void addTo(Parameters parameters) {
            super.addTo(parameters);
            parameters.add("undo", id);
        }
    }

    @Command(
            name = "list",
            description = "List the marks, with who made them and why.",
            footer = {"  fabtally mark list", "  fabtally mark list leaf1 --format json"})
    static final class Listing extends QueryCommand {
        @Mixin
        SelectOptions select = new SelectOptions();

        @Mixin
        FormatOption format = new FormatOption();

        @Override
        protected Route route() {
            return Route.MARKS;
        }

        @Override
        protected void addTo(Parameters parameters) {
            select.addTo(parameters);
            format.addTo(parameters);
        }
    }
}
