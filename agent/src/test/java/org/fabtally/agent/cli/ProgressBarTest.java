package org.fabtally.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private long nanos;

    @Test
    void lastingWorkIsDrawnAndThenWipedAway() {
        try (ProgressBar bar = barOn(true)) {
            bar.show(1, 100, 0);
            assertThat(err.size()).isZero();
            nanos = 10_000_000_000L;
            bar.show(25, 100, 1_500_000);
        }
        assertThat(err.toString(UTF_8))
                .isEqualTo("\rExporting [######..................]  25%  1.5 MB, 30s left\033[K\r\033[K");
    }

    @Test
    void aLogFileGetsNoBar() {
        try (ProgressBar bar = barOn(false)) {
            nanos = 10_000_000_000L;
            bar.show(25, 100, 0);
        }
        assertThat(err.size()).isZero();
    }

    private ProgressBar barOn(boolean interactive) {
        Terminal terminal = new Terminal(
                OutputStream.nullOutputStream(),
                new PrintStream(err, true, UTF_8),
                Map.of(),
                ZoneOffset.UTC,
                80,
                interactive);
        return new ProgressBar(terminal, "Exporting", () -> nanos);
    }
}
