package org.fabtally.bench.jmh;

import java.nio.ByteBuffer;
import java.util.Random;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.model.Counter;
import org.fabtally.transport.mad.Mad;
import org.fabtally.transport.mad.PerfMgt;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Writing a request for PortCountersExtended, and reading the header and every counter of its reply. */
@State(Scope.Thread)
public class Mads extends Repeated {
    private static final Counter[] COUNTERS = Counter.FIRST_SET.toArray(Counter[]::new);

    private final UnsafeBuffer mad = new UnsafeBuffer(ByteBuffer.allocateDirect(Mad.BYTES));
    private int tid;

    public Mads() {
        byte[] noise = new byte[Mad.BYTES];
        new Random(1).nextBytes(noise);
        mad.putBytes(0, noise);
    }

    @Benchmark
    @Per("MAD")
    public UnsafeBuffer encode() {
        PerfMgt.putGet(mad, PerfMgt.Attribute.PORT_COUNTERS_EXTENDED, tid & 63);
        Mad.putTid(mad, tid++);
        return mad;
    }

    @Benchmark
    @Per("MAD")
    public void decode(Blackhole sink) {
        sink.consume(Mad.tid(mad, 0));
        sink.consume(Mad.status(mad, 0));
        sink.consume(Mad.attribute(mad, 0));
        sink.consume(PerfMgt.portSelect(mad, PerfMgt.ATTRIBUTE_OFFSET));
        for (Counter counter : COUNTERS) {
            sink.consume(PerfMgt.extended(mad, PerfMgt.ATTRIBUTE_OFFSET, counter));
        }
    }
}
