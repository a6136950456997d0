package org.fabtally.agent.cli;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import org.fabtally.agent.settings.Mistakes;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which fabric's settings and data a command works on. */
public final class DirectoryOptions {
    @Option(
            names = "--fabric",
            paramLabel = "NAME",
            order = 900,
            description = "Which of this host's agents. Default: default.")
    @Nullable
    String fabric;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            order = 901,
            description = "The data directory, instead of the fabric's own.")
    @Nullable
    String data;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            order = 902,
            description = "The settings file, instead of /etc/fabtally/NAME.toml.")
    @Nullable
    String config;

    /** Reads the settings file only if it has a say in the matter. */
    public Path directory(Terminal terminal) {
        Site site = site(terminal);
        Settings withoutFile = Settings.withoutFile(site, flags(Map.of()));
        return config == null && withoutFile.isSet(Setting.DATA)
                ? withoutFile.dataDirectory()
                : Settings.withoutForeignFiles(site, flags(Map.of())).dataDirectory();
    }

    public Settings settings(Terminal terminal) {
        return settings(terminal, Map.of());
    }

    Settings settings(Terminal terminal, Map<Setting, String> moreFlags) {
        return Settings.load(site(terminal), flags(moreFlags));
    }

    /** For the commands that act on every setting, and so should say which variables they pass over. */
    Settings settingsWithWarnings(Terminal terminal, Map<Setting, String> moreFlags) {
        Settings settings = settings(terminal, moreFlags);
        Mistakes.misspeltVariables(settings.site()).forEach(slip -> terminal.say("fabtally: " + slip));
        return settings;
    }

    boolean isGiven() {
        return fabric != null || data != null || config != null;
    }

    private Site site(Terminal terminal) {
        return Site.of(fabric, config, terminal.environment());
    }

    private Map<Setting, String> flags(Map<Setting, String> more) {
        Map<Setting, String> flags = new EnumMap<>(Setting.class);
        flags.putAll(more);
        if (data != null) {
            flags.put(Setting.DATA, data);
        }
        return flags;
    }
}
