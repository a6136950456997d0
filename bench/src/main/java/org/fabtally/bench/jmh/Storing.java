package org.fabtally.bench.jmh;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.model.history.Recording;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * Filling a window of the journal, and closing it. Each shot has a store of its own. All are made ready beforehand,
 * since JMH would count what is allocated between shots.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 6)
@Measurement(iterations = 7)
public class Storing {
    private static final int WINDOW_SWEEPS = 120;

    /** The first sweep brings the topology, and the last closes the window. */
    private static final int PLAIN_SWEEPS = WINDOW_SWEEPS - 2;

    private final List<Recording> window = BusyFabric.record(WINDOW_SWEEPS);
    private final List<ScratchStore> stores = new ArrayList<>();
    private boolean closesWindows;
    private int shot;

    @Setup
    public void openStores(BenchmarkParams run) throws IOException {
        closesWindows = run.getBenchmark().endsWith("windowClose");
        while (stores.size() < run.getWarmup().getCount() + run.getMeasurement().getCount()) {
            ScratchStore scratch = ScratchStore.open();
            stores.add(scratch);
            scratch.append(window.subList(0, closesWindows ? 1 + PLAIN_SWEEPS : 1));
            scratch.store().sync();
        }
    }

    @Benchmark
    @Per("port and sweep")
    @OperationsPerInvocation(PLAIN_SWEEPS * BusyFabric.PORTS)
    public void journal() {
        stores.get(shot++).append(window.subList(1, 1 + PLAIN_SWEEPS));
    }

    @Benchmark
    @Per("port and sweep")
    @OperationsPerInvocation(WINDOW_SWEEPS * BusyFabric.PORTS)
    public void windowClose() {
        ScratchStore scratch = stores.get(shot++);
        scratch.append(window.subList(1 + PLAIN_SWEEPS, WINDOW_SWEEPS));
        scratch.store().settle();
    }

    @TearDown
    public void closeStores() throws IOException {
        int journalled = stores.get(0).store().status().journalSweeps();
        for (ScratchStore scratch : stores) {
            scratch.close();
        }
        if (journalled != (closesWindows ? 0 : 1 + PLAIN_SWEEPS)) {
            throw new IllegalStateException(
                    "A window is not " + WINDOW_SWEEPS + " sweeps: " + journalled + " are left");
        }
    }
}
