package org.fabtally.bench.jmh;

import java.io.IOException;
import java.util.BitSet;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.model.Counter;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.history.Totals;
import org.fabtally.storage.Store;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Questions about a history of two closed windows and one that is still in the journal. */
@State(Scope.Thread)
public class Queries extends Repeated {
    private static final int SWEEPS = 300;
    private static final Counter SENT = Counter.TRANSMIT_DATA_BYTES;

    private final ScratchStore scratch = ScratchStore.open();
    private final Store store = scratch.store();
    private final BitSet allPorts = new BitSet();
    private final BitSet onePort = new BitSet();
    private final TimeRange range;

    public Queries() {
        try (VirtualCollector collector = BusyFabric.collector(store)) {
            collector.runSweeps(SWEEPS);
        }
        store.settle();
        range = store.extent().orElseThrow();
        allPorts.set(0, store.topology().portCount());
        Totals last = store.totalsAt(range.toMs(), allPorts, SENT.bit());
        onePort.set(allPorts.stream()
                .filter(port -> last.has(port, SENT))
                .findFirst()
                .orElseThrow());
    }

    @Benchmark
    @Per("query")
    public Totals allTotalsAtOneTime() {
        return store.totalsAt(range.fromMs() + range.lengthMs() / 2, allPorts, Counter.FIRST_SET_BITS);
    }

    @Benchmark
    @Per("query")
    public Increases increasesOfAllPorts() {
        return store.increases(range, allPorts, SENT.bit());
    }

    @Benchmark
    @Per("query")
    public long historyOfOnePort() {
        return scan(onePort, SWEEPS);
    }

    @Benchmark
    @Per("port and sweep")
    @OperationsPerInvocation(SWEEPS * BusyFabric.PORTS)
    public long allReadings() {
        return scan(allPorts, SWEEPS * BusyFabric.PORTS);
    }

    @TearDown
    public void close() throws IOException {
        scratch.close();
    }

    private long scan(BitSet ports, int rowsExpected) {
        long sum = 0;
        int rows = 0;
        try (Readings readings = store.readings(range, 0, ports, Counter.FIRST_SET_BITS, false)) {
            for (; readings.next(); rows++) {
                sum += readings.total(SENT);
            }
        }
        if (rows != rowsExpected) {
            throw new IllegalStateException(rows + " readings, not " + rowsExpected);
        }
        return sum;
    }
}
