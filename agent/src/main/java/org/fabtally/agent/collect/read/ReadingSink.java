package org.fabtally.agent.collect.read;

import org.agrona.DirectBuffer;
import org.fabtally.transport.mad.CounterSources;

/** Where a sweep's readings go. */
public interface ReadingSink {
    /** Whether it can take everything that is in flight, and one more. */
    boolean hasRoom();

    /** As the bytes that the port sent. An attribute is looked at only if {@code sources} has counters in it. */
    void onReading(
            int portId,
            CounterSources sources,
            long askedNanos,
            DirectBuffer extended,
            int extendedAt,
            DirectBuffer narrow,
            int narrowAt);

    /** The reading is valid only during the call. */
    void onDecoded(Decoded reading, long askedNanos);
}
