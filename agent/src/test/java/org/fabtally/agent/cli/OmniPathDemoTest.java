package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OmniPathDemoTest {
    @Test
    void thePlantedFaultsAreFoundAndTheBadCableShowsInLinkQualityAndErrorInfo(@TempDir Path folder) {
        String data = "--data=" + folder;
        // In a process of its own, because the demo takes over the signals.
        PeerProcess.Result demo = PeerProcess.run(
                new ProcessBuilder(Peers.java(Main.class, "demo", "--omni-path", "--sweeps=2", "--listen=off", data)));
        assertThat(demo.err()).doesNotContain(" WARN ", " ERROR ");
        assertThat(demo.successfulOut())
                .contains("It has no page", "link quality falls", "--counter local_link_integrity_errors");

        assertThat(Outcome.of("check", data).out()).contains(" flapping: ", " errors: ", " slow: ", " congested: ");
        assertThat(Outcome.of("events", "--from=-1d", "--kind=error_info,link_quality_changed", data)
                        .text())
                .contains("from 5 to 4", "from 4 to 3", "from 3 to 2", "bad packet length");
    }
}
