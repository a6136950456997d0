package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fabtally.agent.cli.Scenario.port;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.fabtally.agent.api.ClientGoneException;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.NodeType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchTest {
    /** A reader that leaves after three answers. */
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream() {
        private int frames;

        @Override
        public void flush() {
            if (++frames == 3) {
                throw new ClientGoneException();
            }
        }
    };

    private final ByteArrayOutputStream notes = new ByteArrayOutputStream();

    private final Terminal terminal = new Terminal(
            screen, new PrintStream(notes, true, StandardCharsets.UTF_8), Map.of(), ZoneOffset.UTC, 100, false);

    @Test
    void aPipeGetsTheSameRankingAgainAndAgain(@TempDir Path directory) {
        Scenario fabric = new Scenario(directory)
                .node(0x100, NodeType.ADAPTER, "cn1")
                .node(0x200, NodeType.SWITCH, "leaf")
                .cable(port(0x100, 1), port(0x200, 1), Scenario.HDR)
                .sweep()
                .add(port(0x100, 1), Counter.TRANSMIT_DATA_BYTES, 4000)
                .sweep()
                .stop();
        String once = fabric.ask("top", "--image=newest").text();

        int status = Main.run(terminal, "top", "--watch", "--every=100ms", "--image=newest", "--data=" + directory);

        assertThat(status).isZero();
        assertThat(screen.toString(StandardCharsets.UTF_8)).contains("cn1:1").isEqualTo(once.repeat(3));
        assertThat(notes.toString(StandardCharsets.UTF_8).lines())
                .hasSize(3)
                .allMatch(note -> note.endsWith("old: no agent is running."));
    }

    @Test
    void aTerminalIsRedrawnInPlaceAndOutlastsAFailure() {
        AtomicInteger asked = new AtomicInteger();
        Watch.Question flaky = into -> {
            into.out().write(("answer " + asked.incrementAndGet() + "\n").getBytes(StandardCharsets.UTF_8));
            if (asked.get() == 2) {
                throw new FabtallyException("The agent went away.");
            }
        };

        assertThatThrownBy(() -> new Watch(terminal, Duration.ofMillis(1), true).show(flaky))
                .isInstanceOf(ClientGoneException.class);

        assertThat(screen.toString(StandardCharsets.UTF_8).replaceAll("\033\\[HEvery.*\n", "|"))
                .isEqualTo(
                        "|answer 1\033[K\n\033[J|fabtally: The agent went away.\033[K\n\033[J|answer 3\033[K\n\033[J");
    }

    @Test
    void whatCannotWorkEndsAtOnce() {
        assertThat(Outcome.of("top", "--watch").status()).isEqualTo(1);
        assertThat(Outcome.of("top", "--watch", "--every=1ms").err()).contains("100ms or more");
        assertThat(Outcome.of("top", "--every=5s").err()).contains("goes with --watch");
    }
}
