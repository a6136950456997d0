package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.cli.Scenario.HDR;
import static org.fabtally.agent.cli.Scenario.port;
import static org.fabtally.agent.cli.Scenario.timeOf;

import java.nio.file.Path;
import org.fabtally.model.Counter;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Quality;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Six hosts on a leaf, up for longer than a reboot's grace, and then at the awkward moments of one. */
class FalseAlarmsTest {
    private static final long LEAF = 0x100;
    private static final int HOSTS = 6;
    private static final int STEADY_SWEEPS = 100;

    private Scenario scenario;

    @BeforeEach
    void cable(@TempDir Path directory) {
        scenario = new Scenario(directory).node(LEAF, NodeType.SWITCH, "leaf");
        for (int i = 1; i <= HOSTS; i++) {
            scenario.node(cn(i).guid(), NodeType.ADAPTER, "cn" + i).cable(port(LEAF, i), cn(i), HDR);
        }
        sweeps(STEADY_SWEEPS);
    }

    @Test
    void aRackThatBootsWithItsLinksUpButNotActiveGetsTheSameGraceAsOneHost() {
        for (int i = 1; i <= HOSTS; i++) {
            set(i, PortState.INITIALIZING, PortState.INITIALIZING);
        }
        sweeps(100).stop();

        assertThat(checkUntil(STEADY_SWEEPS + 12)).startsWith("OK: No findings on 6 cables (6 pending)");
        assertThat(checkUntil(STEADY_SWEEPS + 99)).startsWith("CRITICAL: 6 links are up but not active");
    }

    @Test
    void theDropsOfABootAreNoFlappingBeforeTheHostAnswersAgain() {
        for (int drop = 0; drop < 3; drop++) {
            set(1, PortState.DOWN, PortState.NOT_SEEN).sweep();
            set(1, PortState.INITIALIZING, PortState.INITIALIZING)
                    .silence(cn(1))
                    .sweep();
        }
        for (int drop = 0; drop < 3; drop++) {
            set(2, PortState.DOWN, PortState.NOT_SEEN).silence(cn(1)).sweep();
            set(2, PortState.ACTIVE, PortState.ACTIVE).silence(cn(1)).sweep();
        }
        scenario.stop();

        assertThat(checkUntil(STEADY_SWEEPS + 5)).startsWith("OK");
        assertThat(checkUntil(STEADY_SWEEPS + 11))
                .contains("3 link drops on leaf port 2")
                .doesNotContain("drops on leaf port 1");
    }

    @Test
    void norOnceTheRestartHasSlidOutOfTheRange() {
        scenario.flag(cn(1), new Quality(0, Counter.TRANSMIT_DATA_BYTES.bit(), 0, 0, true))
                .sweep()
                .sweep();
        for (int drop = 0; drop < 3; drop++) {
            scenario.add(port(LEAF, 1), Counter.LINK_DOWNED, 1)
                    .add(port(LEAF, 2), Counter.LINK_DOWNED, 1)
                    .sweep();
        }
        scenario.stop();

        assertThat(scenario.ask("check", "--from", timeOf(STEADY_SWEEPS + 1), "--to", timeOf(STEADY_SWEEPS + 4))
                        .out())
                .contains("3 link drops on leaf port 2")
                .doesNotContain("drops on leaf port 1");
    }

    @Test
    void aFlappingCableIsSilentOnceItIsDisabledOnPurposeAndNotBefore() {
        scenario.add(port(LEAF, 1), Counter.LINK_DOWNED, 9)
                .add(port(LEAF, 2), Counter.LINK_DOWNED, 9)
                .sweep();
        set(1, PortState.DISABLED, PortState.NOT_SEEN).sweep().stop();

        assertThat(scenario.ask("mark", "down", "leaf:1", "leaf:2").status()).isZero();

        assertThat(scenario.ask("check", "leaf:1", "--from", timeOf(0)).out())
                .startsWith("OK")
                .contains("silenced");
        assertThat(scenario.ask("check", "leaf:2", "--from", timeOf(0)).out()).startsWith("CRITICAL: 9 link drops");
    }

    private static PortKey cn(int number) {
        return port(0x200 + 16L * number, 1);
    }

    private Scenario set(int host, PortState atSwitch, PortState atHost) {
        return scenario.set(port(LEAF, host), atSwitch, cn(host), HDR).set(cn(host), atHost, port(LEAF, host), HDR);
    }

    private Scenario sweeps(int count) {
        for (int i = 0; i < count; i++) {
            scenario.sweep();
        }
        return scenario;
    }

    private String checkUntil(int sweep) {
        return scenario.ask("check", "--from", timeOf(0), "--to", timeOf(sweep)).out();
    }
}
