package org.fabtally.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.fabtally.agent.http.Fetched;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ClockTroubleTest {
    @Test
    @Timeout(120)
    void anAgentWhoseHistoryLiesAheadOfItsClockRecordsButIsNotHealthy(@TempDir Path folder) throws IOException {
        try (ServedAgent agent = new ServedAgent(folder, "", fabric -> {})) {
            agent.sweepUntil(() -> true);
        }
        try (Store store = Store.open(folder.resolve("data"), StoreSettings.DEFAULTS.withFreeFloorBytes(0))) {
            Sweep last = store.resumption().lastSweep();
            long aheadMs = last.info().timeMs() + Duration.ofDays(400).toMillis();
            SweepInfo info = new SweepInfo(last.info().id() + 1, aheadMs, 100, 0, 0, 0, 0, SweepInfo.Latency.NONE);
            Sweep ahead = new Sweep(
                    info,
                    last.blocks().stream().map(block -> block.next().build()).toList());
            assertThat(store.append(new Recording(List.of(), ahead, List.of(), Map.of()), () -> 0))
                    .isTrue();
        }

        try (ServedAgent agent = new ServedAgent(folder, "", fabric -> {})) {
            agent.sweepUntil(() -> healthOf(agent).text().contains("backup --retime"));

            assertThat(healthOf(agent).status()).isEqualTo(503);
            assertThat(agent.get("status").text()).contains("backup --retime");
        }
    }

    private static Fetched healthOf(ServedAgent agent) {
        return Fetched.get(agent.port, "/healthz", ServedAgent.TOKEN);
    }
}
