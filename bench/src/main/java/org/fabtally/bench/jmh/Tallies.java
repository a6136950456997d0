package org.fabtally.bench.jmh;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.agent.collect.clear.ClearOrder;
import org.fabtally.agent.collect.request.Counts;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.collect.tally.Tally;
import org.fabtally.agent.collect.tally.TallyRing;
import org.fabtally.model.Counter;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.history.Recording;
import org.fabtally.model.memory.MemoryHistory;
import org.fabtally.transport.mad.CounterSources;
import org.fabtally.transport.mad.Mad;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** From replies to a sweep of totals, with and without the ring before it. Every counter but the errors rises. */
@State(Scope.Thread)
public class Tallies extends Repeated implements Tally.Journal {
    private static final CounterSources WIDE = new CounterSources(Counter.FIRST_SET_BITS, 0);
    private static final long RISE_PER_SWEEP = 1_000_000;

    private final UnsafeBuffer attribute = new UnsafeBuffer(ByteBuffer.allocateDirect(Mad.BYTES));
    private final Tally tally;
    private final TallyRing ring;
    private long sweepId;

    public Tallies() {
        MemoryHistory discovered = new MemoryHistory();
        BusyFabric.record(1).forEach(recording -> discovered.append(recording, () -> 0));
        tally = new Tally(
                new Recorder.Resumption(discovered.topology(), null, Map.of()), false, 75, this, new Counts());
        ring = new TallyRing(tally, CollectorSettings.DEFAULTS.window());
    }

    @Benchmark
    @Per("port")
    @OperationsPerInvocation(BusyFabric.PORTS)
    public void tally() {
        long timeMs = begin();
        for (int port = 0; port < BusyFabric.PORTS; port++) {
            tally.onReading(port, timeMs, WIDE.extended(), 0, attribute, 0, 0);
        }
        commit(timeMs);
    }

    @Benchmark
    @Per("port")
    @OperationsPerInvocation(BusyFabric.PORTS)
    public void ringAndTally() {
        long timeMs = begin();
        for (int port = 0; port < BusyFabric.PORTS; port++) {
            ring.putReading(port, timeMs, WIDE, attribute, 0, attribute, 0);
            if (ring.wantsDraining()) {
                ring.drain();
            }
        }
        while (ring.drain()) {
            // Each turn takes a batch.
        }
        commit(timeMs);
    }

    @Override
    public boolean hasRoom() {
        return true;
    }

    @Override
    public void submit(Recording recording, long startNanos, List<ClearOrder> clearOrders) {
        if (!recording.events().isEmpty()) {
            throw new IllegalStateException(
                    "The readings are not routine ones: " + recording.events().get(0));
        }
    }

    private long begin() {
        sweepId++;
        for (Counter counter : Counter.FIRST_SET) {
            long value = counter.unit() == Counter.Unit.ERRORS ? 0 : sweepId * RISE_PER_SWEEP;
            attribute.putLong(counter.extendedOffsetBits() / Byte.SIZE, value, ByteOrder.BIG_ENDIAN);
        }
        tally.begin(false);
        return BusyFabric.START.toEpochMilli() + sweepId * BusyFabric.INTERVAL.toMillis();
    }

    private void commit(long timeMs) {
        long intervalMs = BusyFabric.INTERVAL.toMillis();
        SweepInfo info = new SweepInfo(sweepId, timeMs, intervalMs, 0, BusyFabric.PORTS, 0, 0, SweepInfo.Latency.NONE);
        tally.commit(info, new BitSet(), 0);
    }
}
