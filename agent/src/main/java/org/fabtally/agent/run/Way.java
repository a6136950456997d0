package org.fabtally.agent.run;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.text.UsageException;
import org.fabtally.transport.ChannelSource;
import org.fabtally.transport.PortChoice;
import org.fabtally.transport.source.ChannelSources;
import org.jspecify.annotations.Nullable;

/** The three ways to a fabric. */
enum Way {
    LOCAL_PORT,
    IBSIM,
    EMULATOR;

    /** The most strongly set one wins, so {@code --emulate} works beside a file that names an adapter. */
    static Way chosenBy(Settings settings) {
        List<Setting> asked = Stream.of(Setting.EMULATE, Setting.IBSIM, Setting.CA, Setting.CA_PORT)
                .filter(setting -> settings.isSet(setting) && (setting != Setting.IBSIM || settings.isOn(setting)))
                .sorted(Comparator.comparing(settings::origin).reversed())
                .toList();
        if (asked.isEmpty()) {
            return LOCAL_PORT;
        }
        Setting first = asked.get(0);
        for (Setting other : asked) {
            if (settings.origin(other) == settings.origin(first) && of(other) != of(first)) {
                throw new UsageException(
                        "%s and %s are different ways to a fabric. Leave one out.".formatted(first.key(), other.key()));
            }
        }
        return of(first);
    }

    Provenance provenance(Settings settings) {
        String preloaded = settings.site().environment().getOrDefault("LD_PRELOAD", "");
        return this == LOCAL_PORT && !preloaded.contains("umad2sim") ? Provenance.HARDWARE : Provenance.SIMULATION;
    }

    ChannelSource open(Settings settings) {
        Map<String, String> environment = settings.site().environment();
        return switch (this) {
            case LOCAL_PORT ->
                ChannelSources.umad(new PortChoice(
                        text(settings, Setting.CA),
                        number(settings, Setting.CA_PORT),
                        number(settings, Setting.PKEY_INDEX),
                        text(settings, Setting.SMI_DEVICE),
                        LastPort.guidIn(settings.dataDirectory())));
            case IBSIM ->
                ChannelSources.ibsim(
                        environment.getOrDefault("IBSIM_SOCKNAME", ""), environment.getOrDefault("SIM_HOST", ""));
            case EMULATOR ->
                ChannelSources.relayed(Emulation.of(settings, System::nanoTime).attach());
        };
    }

    private static Way of(Setting setting) {
        return switch (setting) {
            case EMULATE -> EMULATOR;
            case IBSIM -> IBSIM;
            default -> LOCAL_PORT;
        };
    }

    private static @Nullable String text(Settings settings, Setting setting) {
        return settings.isSet(setting) ? settings.text(setting) : null;
    }

    private static @Nullable Integer number(Settings settings, Setting setting) {
        return settings.isSet(setting) ? settings.integer(setting) : null;
    }
}
