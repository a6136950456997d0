package org.fabtally.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.memory.MemoryHistory;
import org.fabtally.transport.LocalPort;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WayTest {
    @Test
    void aFlagsWayBeatsTheEnvironments() {
        assertThat(Way.chosenBy(settings(Map.of("FABTALLY_CA", "mlx5_0"), Map.of(Setting.IBSIM, "true"))))
                .isEqualTo(Way.IBSIM);
        assertThat(Way.chosenBy(settings(Map.of("FABTALLY_IBSIM", "yes"), Map.of(Setting.CA_PORT, "1"))))
                .isEqualTo(Way.LOCAL_PORT);
        assertThat(Way.chosenBy(settings(Map.of("FABTALLY_IBSIM", "no"), Map.of())))
                .isEqualTo(Way.LOCAL_PORT);
    }

    @Test
    void aDirectoryRemembersItsLatestPort(@TempDir Path directory) {
        assertThat(LastPort.guidIn(directory)).isZero();
        for (long guid : new long[] {7, -2}) {
            LastPort.remember(directory, new LocalPort("mlx5_0", 1, guid, 0, 1, 1, 0, List.of(), 0));
            assertThat(LastPort.guidIn(directory)).isEqualTo(guid);
        }
    }

    @Test
    void theEmulatorsSettingsShowInASweep() {
        SweepInfo plain = secondSweep(Map.of());
        assertThat(plain.portsFailed()).isZero();
        assertThat(secondSweep(Map.of(Setting.SILENT_NODES, "0.1")).portsFailed())
                .isBetween(4, 16);
        assertThat(secondSweep(Map.of(Setting.CAPABILITIES, "extended")).madsSent())
                .isGreaterThan(plain.madsSent() + 90);
        assertThat(secondSweep(Map.of(Setting.LOSS, "0.05")).madsSent()).isGreaterThan(plain.madsSent());

        Map<Setting, String> slow = new HashMap<>(Map.of(Setting.DELAY_MIN, "1ms", Setting.DELAY_MAX, "2ms"));
        SweepInfo.Latency latency = secondSweep(slow).latency();
        assertThat(latency.meanMicros()).isBetween(1000, 2000);
        slow.put(Setting.SERIAL_SWITCHES, "true");
        assertThat(secondSweep(slow).latency().slowestMicros()).isGreaterThan(3000);
    }

    private static SweepInfo secondSweep(Map<Setting, String> emulator) {
        Settings settings = settings(Map.of("FABTALLY_EMULATE", "fat-tree:4"), emulator);
        VirtualClock clock = new VirtualClock(Duration.ofDays(20_000).toMillis());
        EmulatedFabric fabric = Emulation.of(settings, clock::nanoTime);
        MemoryHistory history = new MemoryHistory();
        try (VirtualCollector collector =
                new VirtualCollector(Configuration.collector(settings), fabric.attach(), history, clock)) {
            collector.runSweeps(2);
        }
        List<SweepInfo> sweeps = new ArrayList<>();
        history.sweeps(history.extent().orElseThrow(), sweeps::add);
        return sweeps.get(1);
    }

    private static Settings settings(Map<String, String> environment, Map<Setting, String> flags) {
        return Settings.withoutFile(Site.of(null, null, environment), flags);
    }
}
