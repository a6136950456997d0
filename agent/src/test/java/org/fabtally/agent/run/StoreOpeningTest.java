package org.fabtally.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.fabtally.storage.DirectoryInUseException;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class StoreOpeningTest {
    private static final StoreSettings LIMITS = StoreSettings.DEFAULTS.withFreeFloorBytes(0);
    private static final Duration LONG = Duration.ofHours(1);

    @TempDir
    Path folder;

    @Test
    void aCommandThatHoldsTheDirectoryIsWaitedFor() {
        Store command = Store.open(folder, LIMITS);
        try (Store agent = StoreOpening.whenFree(folder, LIMITS, LONG, command::close)) {
            assertThat(agent).isNotSameAs(command);
            assertThatThrownBy(() -> Store.open(folder, LIMITS)).isInstanceOf(DirectoryInUseException.class);
        }
    }

    @Test
    void oneThatStaysIsNamed() {
        Store stays = Store.open(folder, LIMITS);
        try (stays) {
            assertThatThrownBy(() -> StoreOpening.whenFree(folder, LIMITS, Duration.ZERO, () -> {}))
                    .hasMessageContaining("pid " + ProcessHandle.current().pid());
        }
    }

    @Test
    void aRunningAgentIsNotWaitedFor() throws IOException {
        ServedAgent running = new ServedAgent(folder, "", fabric -> {});
        try (running) {
            assertThatThrownBy(() -> StoreOpening.whenFree(folder.resolve("data"), LIMITS, LONG, () -> fail("waits")))
                    .isInstanceOf(DirectoryInUseException.class);
        }
    }
}
