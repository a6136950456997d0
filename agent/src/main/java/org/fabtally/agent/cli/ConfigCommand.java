package org.fabtally.agent.cli;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.run.Agent;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.UnitLimits;
import org.fabtally.agent.text.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "config",
        description = "Check the settings, or show those in force.",
        subcommands = {ConfigCommand.Check.class, ConfigCommand.Show.class},
        commandListHeading = "%nCommands:%n",
        footer = {"  fabtally config check --config fabtally.toml", "  fabtally config show --fabric storage"})
final class ConfigCommand extends Subcommand {
    @Override
    protected int run(Terminal terminal) {
        terminal.say("fabtally: Say which: 'fabtally config check' or 'fabtally config show'.");
        return 2;
    }

    private static Map<Setting, String> flagsOf(SetOptions set, ForeignOptions foreign) {
        Map<Setting, String> flags = set.flags();
        flags.putAll(foreign.flags());
        return flags;
    }

    private static String originOf(Settings settings, Setting setting) {
        return settings.origin(setting).name().toLowerCase(Locale.ROOT);
    }

    private static String fileOf(Settings settings) {
        return settings.site()
                .file()
                .map(Object::toString)
                .orElse("no file (there is no " + settings.site().systemFile() + ")");
    }

    @Command(
            name = "check",
            description =
                    "Check the settings and the files that they name, and estimate the memory and disk needed. Nothing is started or changed.",
            footer = {"  fabtally config check", "  fabtally config check --config fabtally.toml --ports 20000"})
    static final class Check extends Subcommand {
        private static final long MOST_PORTS = 10_000_000;
        private static final Set<Setting> SIZING = Set.of(
                Setting.DATA,
                Setting.INTERVAL,
                Setting.RAW_RETENTION,
                Setting.MINUTE_RETENTION,
                Setting.HOUR_RETENTION,
                Setting.DISK_CAP);

        @Mixin
        ForeignOptions foreign = new ForeignOptions();

        @Mixin
        DirectoryOptions directory = new DirectoryOptions();

        @Mixin
        SetOptions set = new SetOptions();

        @Option(
                names = "--ports",
                paramLabel = "N",
                description = "The fabric's ports, both ends of each cable. Default: those of the last sweep.")
        @Nullable
        Long ports;

        @Override
        protected int run(Terminal terminal) throws IOException {
            if (ports != null && (ports < 1 || ports > MOST_PORTS)) {
                throw new UsageException("--ports takes a number from 1 to %,d.".formatted(MOST_PORTS));
            }
            Settings settings = directory.settingsWithWarnings(terminal, flagsOf(set, foreign));
            Agent.check(settings);
            Configuration.tellAdoptions(settings, new Text(terminal.out())::line, terminal::say);
            UnitLimits.warnings(settings).forEach(warning -> terminal.say("fabtally: " + warning));
            Text text = new Text(terminal.out());
            text.line("The settings are valid. Read from: " + fileOf(settings));
            text.line("");
            Rows rows = text.table("SETTING", "VALUE", "FROM");
            for (Setting setting : Setting.values()) {
                if (settings.isSet(setting) || SIZING.contains(setting)) {
                    String value =
                            setting == Setting.DATA ? settings.dataDirectory().toString() : settings.shown(setting);
                    rows.add(setting.key(), value, originOf(settings, setting));
                }
            }
            rows.finish();
            text.line("The rest have their defaults, which 'fabtally config show' lists.");
            text.line("");
            NeedsReport.print(settings, ports, terminal);
            return 0;
        }
    }

    @Command(
            name = "show",
            description = "Show every setting, its value and where that came from. An M_Key stays hidden.",
            footer = {"  fabtally config show", "  FABTALLY_INTERVAL=1s fabtally config show --format json"})
    static final class Show extends Subcommand {
        @Mixin
        ForeignOptions foreign = new ForeignOptions();

        @Mixin
        DirectoryOptions directory = new DirectoryOptions();

        @Mixin
        SetOptions set = new SetOptions();

        @Mixin
        FormatOption format = new FormatOption();

        @Override
        protected int run(Terminal terminal) throws IOException {
            Format form = Request.choice("--format", format.format, Format.class);
            Settings settings = directory.settingsWithWarnings(terminal, flagsOf(set, foreign));
            Rows rows;
            if (form == Format.TABLE) {
                Text text = new Text(terminal.out());
                text.line("Settings of fabric '%s', read from: %s"
                        .formatted(settings.site().fabric(), fileOf(settings)));
                rows = text.table("SETTING", "VALUE", "FROM", "VARIABLE");
            } else {
                rows = Output.rows(form, new TerminalAnswer(terminal), List.of("key", "value", "origin", "variable"));
            }
            for (Setting setting : Setting.values()) {
                String value = settings.shown(setting);
                rows.add(
                        setting.key(), value.isEmpty() ? null : value, originOf(settings, setting), setting.variable());
            }
            rows.finish();
            return 0;
        }
    }
}
