package org.fabtally.bench.opensm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.fabtally.model.FabtallyException;
import org.fabtally.peers.SimulatedFabric;
import org.junit.jupiter.api.Test;

class SimulatorsTest {
    @Test
    void ibsimServesAWholeFatTreeAndItsRequestsAreCounted() throws IOException {
        try (SimulatedFabric fabric = Simulators.start("fat-tree:4")) {
            Meter meter = new Meter(fabric.ibsimPid());
            long before = meter.requests();

            String found = fabric.run("ibnetdiscover");

            assertThat(found.lines().filter(line -> line.startsWith("Switch"))).hasSize(20);
            assertThat(found.lines().filter(line -> line.startsWith("["))).hasSize(96);
            assertThat(meter.requests() - before).isGreaterThan(96);
        }
    }

    @Test
    void aMissingTopologyIsNamed() {
        assertThatThrownBy(() -> Simulators.start("absent.topo"))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContaining("'absent.topo'");
    }
}
