package org.fabtally.agent.collect.tally;

import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.agrona.BitUtil;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;
import org.fabtally.agent.collect.read.Decoded;
import org.fabtally.transport.mad.CounterSources;
import org.fabtally.transport.mad.PerfMgt.Attribute;

/**
 * Carries readings, and calls in order with them, from the loop's thread to the tally's. The loop stops asking for
 * readings before it is full, so nothing is ever dropped.
 *
 * <pre>
 * reading: 0 port id   8 time   16 extended counters   24 narrow counters   32 the attributes that were read
 * decoded: 0 port id   4 virtual lanes   8 time   16 errors unproven   17 records   24 the values
 * </pre>
 */
public final class TallyRing {
    private static final int READING = 1;
    private static final int CALL = 2;
    private static final int DECODED = 3;
    private static final int DECODED_HEADER_BYTES = 24;
    private static final int HEADER_BYTES = 32;
    private static final int EXTENDED_BYTES = Attribute.PORT_COUNTERS_EXTENDED.bytes();
    private static final int NARROW_BYTES = Attribute.PORT_COUNTERS.bytes();
    private static final int RECORD_BYTES_MAX = 8 + HEADER_BYTES + EXTENDED_BYTES + NARROW_BYTES;
    private static final int CAPACITY_BYTES_MIN = 2 << 20;

    /** Kept free for calls, of which a sweep makes a handful. */
    private static final int CALL_ROOM_BYTES = 64 << 10;

    /** Waking a thread costs about as much as tallying a hundred readings. */
    private static final int WAKE_FROM_BYTES = 256 << 10;

    private final OneToOneRingBuffer ring;
    private final Queue<Consumer<Tally>> calls = new ConcurrentLinkedQueue<>();
    private final Tally tally;
    private final MessageHandler handler = this::onMessage;
    private final int reservedForDecodedBytes;
    private int reservedBytes;

    /** The tally thread's. */
    private Decoded decoded = new Decoded(0);

    public TallyRing(Tally tally, int window) {
        this.tally = tally;
        reservedBytes = (window + 2) * RECORD_BYTES_MAX + CALL_ROOM_BYTES;
        reservedForDecodedBytes =
                (Math.min(window, Decoded.WINDOW_MAX) + 2) * Decoded.BYTES_PER_READ_MAX + CALL_ROOM_BYTES;
        int capacity = BitUtil.findNextPositivePowerOfTwo(
                Math.max(CAPACITY_BYTES_MIN, Math.max(4 * reservedBytes, reservedForDecodedBytes + WAKE_FROM_BYTES)));
        ring = new OneToOneRingBuffer(
                new UnsafeBuffer(ByteBuffer.allocateDirect(capacity + RingBufferDescriptor.TRAILER_LENGTH)));
    }

    /** Whether a whole window of readings would still fit. */
    public boolean hasRoom() {
        return ring.capacity() - ring.size() >= reservedBytes;
    }

    /** Whether enough has gathered to be worth waking the tally for. */
    public boolean wantsDraining() {
        return !calls.isEmpty() || ring.size() >= WAKE_FROM_BYTES;
    }

    public void putReading(
            int portId,
            long atMs,
            CounterSources sources,
            DirectBuffer extended,
            int extendedAt,
            DirectBuffer narrow,
            int narrowAt) {
        int extendedBytes = sources.extended() == 0 ? 0 : EXTENDED_BYTES;
        int narrowBytes = sources.narrow() == 0 ? 0 : NARROW_BYTES;
        int at = claim(READING, HEADER_BYTES + extendedBytes + narrowBytes);
        MutableDirectBuffer buffer = ring.buffer();
        buffer.putInt(at, portId);
        buffer.putLong(at + 8, atMs);
        buffer.putLong(at + 16, sources.extended());
        buffer.putLong(at + 24, sources.narrow());
        if (extendedBytes > 0) {
            buffer.putBytes(at + HEADER_BYTES, extended, extendedAt, extendedBytes);
        }
        if (narrowBytes > 0) {
            buffer.putBytes(at + HEADER_BYTES + extendedBytes, narrow, narrowAt, narrowBytes);
        }
        ring.commit(at);
    }

    public void putDecoded(Decoded reading, long atMs) {
        reservedBytes = Math.max(reservedBytes, reservedForDecodedBytes);
        int at = claim(DECODED, DECODED_HEADER_BYTES + reading.values.length * Long.BYTES);
        MutableDirectBuffer buffer = ring.buffer();
        buffer.putInt(at, reading.portId);
        buffer.putInt(at + 4, reading.vls);
        buffer.putLong(at + 8, atMs);
        buffer.putByte(at + 16, (byte) (reading.errorsUnproven ? 1 : 0));
        buffer.putByte(at + 17, (byte) reading.records);
        for (int i = 0; i < reading.values.length; i++) {
            buffer.putLong(at + DECODED_HEADER_BYTES + i * Long.BYTES, reading.values[i]);
        }
        ring.commit(at);
    }

    public void putCall(Consumer<Tally> call) {
        calls.add(call);
        ring.commit(claim(CALL, 0));
    }

    /** On the tally's thread. Returns whether there was anything. */
    public boolean drain() {
        long before = ring.consumerPosition();
        ring.read(handler, 1024);
        return ring.consumerPosition() != before;
    }

    private int claim(int type, int bytes) {
        int at = ring.tryClaim(type, bytes);
        if (at < 0) {
            throw new IllegalStateException("the tally's ring overflowed");
        }
        return at;
    }

    private void onMessage(int type, DirectBuffer buffer, int at, int length) {
        if (type == CALL) {
            calls.remove().accept(tally);
            return;
        }
        if (type == DECODED) {
            onDecoded(buffer, at);
            return;
        }
        long extended = buffer.getLong(at + 16);
        int extendedAt = at + HEADER_BYTES;
        int narrowAt = extendedAt + (extended == 0 ? 0 : EXTENDED_BYTES);
        tally.onReading(
                buffer.getInt(at),
                buffer.getLong(at + 8),
                extended,
                buffer.getLong(at + 24),
                buffer,
                extendedAt,
                narrowAt);
    }

    private void onDecoded(DirectBuffer buffer, int at) {
        int vls = buffer.getInt(at + 4);
        decoded = decoded.vls == vls ? decoded : new Decoded(vls);
        decoded.portId = buffer.getInt(at);
        decoded.errorsUnproven = buffer.getByte(at + 16) != 0;
        decoded.records = buffer.getByte(at + 17);
        for (int i = 0; i < decoded.values.length; i++) {
            decoded.values[i] = buffer.getLong(at + DECODED_HEADER_BYTES + i * Long.BYTES);
        }
        tally.onDecoded(decoded, buffer.getLong(at + 8));
    }
}
