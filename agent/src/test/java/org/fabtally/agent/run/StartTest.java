package org.fabtally.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.model.FabtallyException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Starts that must be refused, and leave things as they were. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StartTest {
    private static final Map<Setting, String> EMULATED = Map.of(Setting.EMULATE, "fat-tree:2");
    private static final Map<Setting, String> ABSENT_ADAPTER = Map.of(Setting.CA, "absent0");

    @TempDir
    Path folder;

    @Test
    void lackOfHardwareCreatesNothing() {
        assertThatThrownBy(() -> run(folder.resolve("new/data"), ABSENT_ADAPTER))
                .isInstanceOf(FabtallyException.class);
        assertThatThrownBy(() -> run(folder, ABSENT_ADAPTER)).isInstanceOf(FabtallyException.class);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anAddressThatIsTakenCreatesNothing() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            var flags = Map.of(Setting.EMULATE, "fat-tree:2", Setting.LISTEN, "127.0.0.1:" + taken.getLocalPort());
            assertThatThrownBy(() -> run(folder.resolve("new"), flags)).hasMessageContaining("Cannot listen on");
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void hardwareIsKeptOutOfASimulatedHistory() {
        run(folder, EMULATED);
        assertThatThrownBy(() -> run(folder, ABSENT_ADAPTER)).hasMessageContaining("history of a simulated fabric");
        run(folder, EMULATED);
    }

    @Test
    void simulationsAreKeptOutOfARealHistory() throws IOException {
        run(folder, EMULATED);
        Files.delete(folder.resolve("simulated"));
        Files.writeString(folder.resolve("local-port"), "0x0002c90300000001 mlx5_0 1\n");
        assertThatThrownBy(() -> run(folder, EMULATED)).hasMessageContaining("history of a real fabric");
        assertThatThrownBy(() -> run(
                        folder,
                        Map.of(Setting.IBSIM, "true"),
                        Map.of("IBSIM_SOCKNAME", folder.toFile().getName())))
                .hasMessageContaining("history of a real fabric");
        assertThatThrownBy(() -> run(folder, ABSENT_ADAPTER, Map.of("LD_PRELOAD", "/lib/libumad2sim.so")))
                .hasMessageContaining("history of a real fabric");
        assertThat(folder.resolve("simulated")).doesNotExist();
    }

    private static void run(Path data, Map<Setting, String> flags) {
        run(data, flags, Map.of());
    }

    private static void run(Path data, Map<Setting, String> given, Map<String, String> environment) {
        Map<Setting, String> flags = new HashMap<>(given);
        flags.put(Setting.DATA, data.toString());
        flags.put(Setting.LOG_LEVEL, "error");
        flags.put(Setting.FREE_FLOOR, "1MiB");
        flags.putIfAbsent(Setting.LISTEN, "off");
        new Agent(Settings.withoutFile(Site.of(null, null, environment), flags), 1, new CompletableFuture<>()).run();
    }
}
