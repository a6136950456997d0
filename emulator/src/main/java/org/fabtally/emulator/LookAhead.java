package org.fabtally.emulator;

import java.util.Queue;
import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.Subnet;
import org.jspecify.annotations.Nullable;

/**
 * Brings into the cache what a batch of requests is about to need. It changes no answer. A large fabric's ports lie all
 * over memory, and short loops let the processor wait for many of them at once rather than for each in turn.
 */
final class LookAhead {
    private static final int MOST = 128;

    private final Subnet subnet;
    private final @Nullable Endpoint[] endpoints = new Endpoint[MOST];
    private final @Nullable HardwarePort[] ports = new HardwarePort[MOST];
    private final int[] numbers = new int[MOST];

    /** Kept only so that the compiler does not drop the loads. */
    @SuppressWarnings("UnusedVariable")
    private long seen;

    LookAhead(Subnet subnet) {
        this.subnet = subnet;
    }

    /** The batch is turned once round and ends as it was, because an iterator would be allocated. */
    void over(Queue<Exchange> batch, long nowNanos) {
        int count = 0;
        for (int left = batch.size(); left > 0; left--) {
            Exchange exchange = batch.remove();
            batch.add(exchange);
            if (count < MOST && exchange.mad.managementClass() == Request.PERFMGT) {
                numbers[count] = subnet.dialect.portOf(exchange.mad);
                endpoints[count++] = subnet.lids.holder(exchange.address.lid());
            }
        }
        long sum = 0;
        for (int i = 0; i < count; i++) {
            Endpoint endpoint = endpoints[i];
            sum += endpoint == null ? 0 : endpoint.island + endpoint.port.node.index;
        }
        for (int i = 0; i < count; i++) {
            Endpoint endpoint = endpoints[i];
            ports[i] = endpoint == null ? null : endpoint.node.portOrNull(numbers[i]);
        }
        for (int i = 0; i < count; i++) {
            HardwarePort port = ports[i];
            sum += port == null ? 0 : port.sent.touch() + port.received.touch();
        }
        for (int i = 0; i < count; i++) {
            HardwarePort port = ports[i];
            sum += port == null ? 0 : port.sent.touchPattern(nowNanos) + port.received.touchPattern(nowNanos);
        }
        seen = sum;
    }
}
