package org.fabtally.peers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimulatedFabricTest {
    private static final String TOPOLOGY = """
            Hca 1 "left"
            [1] "leaf"[1]

            Hca 1 "right"
            [1] "leaf"[2]

            Switch 4 "leaf"
            [1] "left"[1]
            [2] "right"[1]
            """;

    @Test
    void consoleLinesHaveTakenEffectWhenTheCallReturns() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY).withOpenSm()) {
            for (int count = 1; count <= 50; count++) {
                fabric.console("PerformanceSet \"left\"[1] PortCounters.SymbolErrorCounter=" + count);
            }
            assertThat(fabric.run("perfquery")).containsPattern("SymbolErrorCounter:\\.+50\n");
        }
    }

    @Test
    void openSmRestartsWithOtherSettingsAndFreesItsSlot() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY).withOpenSm()) {
            assertThat(fabric.openSm().console("perfmgr")).contains("Disabled");

            OpenSm second = fabric.startOpenSm("perfmgr TRUE");
            second.resweep();

            assertThat(second.console("perfmgr")).contains("Enabled");
            assertThat(fabric.console("Attached")).containsOnlyOnce("Client ").contains("pid " + second.pid());
        }
    }

    @Test
    void ibsimRestartsOnTheSameSocketWithItsFirstTopology() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY)) {
            fabric.console("Unlink \"right\"");
            assertThat(fabric.run("ibnetdiscover")).contains("left").doesNotContain("right");

            fabric.startIbsim();

            assertThat(Preload.run(fabric.socketName(), "ibnetdiscover").out()).contains("right");
        }
    }

    @Test
    void closingLeavesNothingBehind() {
        List<Long> pids;
        Path directory;
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY).withOpenSm()) {
            pids = List.of(fabric.ibsimPid(), fabric.openSm().pid());
            directory = fabric.directory();
            assertThat(pids).allMatch(pid -> ProcessHandle.of(pid).isPresent());
        }
        assertThat(pids).allMatch(pid -> ProcessHandle.of(pid).isEmpty());
        assertThat(directory).doesNotExist();
    }

    @Test
    void aTopologyThatIbsimRefusesFailsWithItsWords() {
        Peers.require("ibsim");
        assertThatThrownBy(() -> SimulatedFabric.start("Hca 1 \"alone\"\n[1] \"nobody\"[1]\n"))
                .hasMessageContaining("nobody");
    }
}
