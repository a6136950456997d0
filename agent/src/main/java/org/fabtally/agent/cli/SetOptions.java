package org.fabtally.agent.cli;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.fabtally.agent.settings.Mistakes;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.text.UsageException;
import picocli.CommandLine.Option;

/** Settings given one by one on the command line. */
final class SetOptions {
    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            order = 32,
            description = "Any setting that 'fabtally config show' lists. Repeatable.")
    List<String> assignments = new ArrayList<>();

    Map<Setting, String> flags() {
        Map<Setting, String> flags = new EnumMap<>(Setting.class);
        for (String assignment : assignments) {
            String[] parts = assignment.split("=", 2);
            if (parts.length < 2) {
                throw new UsageException("--set takes KEY=VALUE, as in --set storage.disk_cap=500GB.");
            }
            String key = parts[0].strip();
            Setting setting =
                    Setting.withKey(key).orElseThrow(() -> new UsageException("--set: " + Mistakes.unknownKey(key)));
            if (setting.isSecret()) {
                throw new UsageException(
                        "Every user of this host can read a command line. Give %s in the settings file or as %s."
                                .formatted(key, setting.variable()));
            }
            flags.put(setting, parts[1]);
        }
        return flags;
    }
}
