package org.fabtally.bench.jmh;

import java.io.IOException;
import org.fabtally.agent.collect.VirtualCollector;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The whole pipeline on one thread, from request to journal. The emulator's answering is part of the figure. */
@State(Scope.Thread)
public class Sweeps extends Repeated {
    private final ScratchStore scratch = ScratchStore.open();
    private final VirtualCollector collector = BusyFabric.collector(scratch.store());

    public Sweeps() {
        collector.runSweeps(1);
    }

    @Benchmark
    @Per("port")
    @OperationsPerInvocation(BusyFabric.PORTS)
    public void wholePipeline() {
        collector.runSweeps(1);
    }

    @TearDown
    public void requireWholeSweeps() throws IOException {
        try (scratch;
                collector) {
            var store = scratch.store();
            store.sweeps(store.extent().orElseThrow(), sweep -> {
                if (sweep.portsRead() != BusyFabric.PORTS) {
                    throw new IllegalStateException("Not every port was read: " + sweep);
                }
            });
        }
    }
}
