package org.fabtally.transport.umad;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PortWatchTest {
    private static final HostPort PORT =
            new HostPort("mlx5_0", 1, 0xa1, HostPort.ACTIVE, "InfiniBand", 0, 0, 5, 1, 0, List.of(0x8001, 0xffff));

    @TempDir
    Path folder;

    private int fullLooks;
    private long nanos;
    private PortWatch watch;

    @BeforeEach
    void lookOnce() throws IOException {
        write("state", "4: ACTIVE");
        write("lid", "0x5");
        write("sm_lid", "0x1");
        write("sm_sl", "0");
        write("gids/0", "fe80:0000:0000:0000:0000:0000:0000:00a1");
        write("pkeys/1", "0xffff");
        watch = new PortWatch(folder, this::fullLook, port -> 1, () -> nanos);
        watch.look();
    }

    @Test
    void aSteadyPortIsDescribedOnceAMinute() {
        nanos = PortWatch.FULL_LOOK_EVERY.toNanos() - 1;
        assertThat(watch.look()).contains(PORT);
        assertThat(fullLooks).isEqualTo(1);

        nanos++;
        watch.look();
        assertThat(fullLooks).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"state", "lid", "sm_lid", "sm_sl", "gids/0", "pkeys/1"})
    void aChangeIsSeenAtOnce(String file) throws IOException {
        write(file, "0x7");
        watch.look();
        assertThat(fullLooks).isEqualTo(2);
    }

    @Test
    void whereSysfsCannotBeReadEveryLookIsFull() throws IOException {
        Files.delete(folder.resolve("lid"));
        watch.look();
        watch.look();
        assertThat(fullLooks).isEqualTo(3);
    }

    private Optional<HostPort> fullLook() {
        fullLooks++;
        return Optional.of(PORT);
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        Files.writeString(folder.resolve(file), text + "\n");
    }
}
