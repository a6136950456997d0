package org.fabtally.transport.umad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.transport.testing.TwoHosts.TOPOLOGY;

import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.fabtally.peers.SimulatedFabric;
import org.junit.jupiter.api.Test;

/** The real libibumad, on ibsim through its preload library. */
class PreloadChannelTest {
    @Test
    void everyClassOfRequestIsAnsweredAndNoFileIsLeft() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY).withOpenSm()) {
            fabric.console("PerformanceSet \"right\"[1] PortCounters.SymbolErrorCounter=77");
            try (PeerProcess child = start(fabric, "ask")) {
                assertThat(child.finish().successfulOut()).isEqualTo("""
                        ibsim0 port 1 0x0002c90300000011 lid 11 sm 11 pkey ffff
                        smp 0x0002c90300000020
                        symbol errors 77 from 12
                        tail %s
                        sa 0x0002c90300000020
                        Failed[tid=4, failure=REFUSED]
                        Failed[tid=5, failure=TIMED_OUT]
                        """.formatted("00".repeat(32)));
                assertThat(fabric.directory().resolve("sys-" + child.pid())).doesNotExist();
            }
        }
    }

    @Test
    void closingWithRepliesUnderWayAndAFullWindowAreBothSafe() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY).withOpenSm();
                PeerProcess child = start(fabric, "flood")) {
            assertThat(child.finish().successfulOut()).isEqualTo("20000\n");
        }
    }

    @Test
    void aDeadSimulatorEndsTheLoopBecauseTheLibraryCannotReconnect() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY);
                PeerProcess child = start(fabric, "outlive")) {
            child.out().await("open");
            fabric.stopIbsim();
            child.send("go on");

            assertThat(child.finish().successfulOut()).contains("ibsim went away", "--ibsim");
        }
    }

    @Test
    void anUnknownDeviceIsRefusedWithWhatTheLibraryFound() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY);
                PeerProcess child = start(fabric, "unknown-device")) {
            assertThat(child.finish().successfulOut())
                    .contains("no device 'mlx5_9'", "ibsim0 port 1 (InfiniBand, link up, not yet active");
        }
    }

    @Test
    void aMissingLibraryNamesItsPackage() {
        assertThat(PeerProcess.run(Peers.command(Peers.java(PreloadedProgram.class, "unknown-library")))
                        .successfulOut())
                .contains("Cannot load libibumad.so.999", "libibumad3");
    }

    private static PeerProcess start(SimulatedFabric fabric, String scenario) {
        return PeerProcess.start(fabric.preloaded(Peers.java(PreloadedProgram.class, scenario)));
    }
}
