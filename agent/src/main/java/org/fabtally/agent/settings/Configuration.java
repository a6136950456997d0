package org.fabtally.agent.settings;

import java.util.Map;
import java.util.function.Consumer;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.collect.settings.ManagementKeys;
import org.fabtally.agent.collect.settings.NodeNames;
import org.fabtally.agent.collect.settings.ReadPolicy;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.VirtualLanes;
import org.fabtally.storage.StoreSettings;

/** Turns settings into what each part of the agent takes, reading the files that they name. */
public final class Configuration {
    private Configuration() {}

    public static StoreSettings store(Settings settings) {
        requireNoLonger(settings, Setting.RAW_RETENTION, Setting.MINUTE_RETENTION);
        requireNoLonger(settings, Setting.MINUTE_RETENTION, Setting.HOUR_RETENTION);
        return StoreSettings.DEFAULTS
                .withRetention(
                        settings.duration(Setting.RAW_RETENTION),
                        settings.duration(Setting.MINUTE_RETENTION),
                        settings.duration(Setting.HOUR_RETENTION))
                .withDiskCapBytes(settings.bytes(Setting.DISK_CAP).orElse(0L))
                .withFreeFloorBytes(settings.bytes(Setting.FREE_FLOOR).orElseThrow())
                .withWindowSweeps(settings.integer(Setting.WINDOW_SWEEPS))
                .withSyncInterval(settings.duration(Setting.SYNC_INTERVAL));
    }

    private static void requireNoLonger(Settings settings, Setting shorter, Setting longer) {
        if (settings.duration(shorter).compareTo(settings.duration(longer)) > 0) {
            throw new FabtallyException("%s is longer than %s. Lower the first, or raise the second."
                    .formatted(settings.describe(shorter), settings.describe(longer)));
        }
    }

    public static CollectorSettings collector(Settings settings) {
        return new CollectorSettings(
                settings.duration(Setting.INTERVAL),
                settings.duration(Setting.TIMEOUT),
                settings.integer(Setting.RETRIES),
                settings.integer(Setting.WINDOW),
                settings.integer(Setting.NODE_WINDOW),
                settings.integer(Setting.SMP_WINDOW),
                settings.integer(Setting.MADS_PER_SECOND),
                settings.integer(Setting.RECHECK_SMPS),
                settings.isOn(Setting.CLEAR_COUNTERS),
                settings.choice(Setting.DISCOVERY, CollectorSettings.Discovery.class),
                new ManagementKeys(
                        settings.isSet(Setting.M_KEY) ? settings.number(Setting.M_KEY) : 0,
                        settings.path(Setting.GUID2MKEY)
                                .map(GuidFile::managementKeys)
                                .orElse(Map.of())),
                settings.path(Setting.NODE_NAME_MAP)
                        .map(file -> new NodeNames(GuidFile.nodeNames(file)))
                        .orElse(NodeNames.NONE),
                new ReadPolicy(
                        settings.isOn(Setting.FOLLOW_REDIRECTIONS),
                        settings.isOn(Setting.READ_ADAPTERS),
                        true,
                        VirtualLanes.parse(settings.text(Setting.VIRTUAL_LANES)),
                        settings.integer(Setting.CLEAR_THRESHOLD)));
    }

    /** Says what came of other programs' files. */
    public static void tellAdoptions(Settings settings, Consumer<String> inform, Consumer<String> warn) {
        for (Adoption adoption : settings.adoptions()) {
            adoption.account(settings).forEach(inform);
            adoption.warnings().forEach(warn);
        }
    }
}
