package org.fabtally.emulator.hardware;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.mad.Packet;

/**
 * The subnet administrator's service records, as OpenSM keeps them: whoever asks may overwrite or delete any, a lease
 * ends unannounced, and a manager that starts knows none.
 */
public final class ServiceRegistry {
    public static final int ATTRIBUTE = 0x31;
    public static final int STRIDE = 176;

    private static final int DELETE = 0x15;
    private static final int COMPONENT_MASK = 48;
    private static final int DATA = 56;
    private static final int LEASE = 28;
    private static final long FOR_EVER = 0xFFFF_FFFFL;
    private static final int INVALID_REQUEST = 0x0200;
    private static final int NO_RECORDS = 0x0300;
    /** Id, GID and P_Key. */
    private static final int IDENTITY_BYTES = 26;
    /** By mask bit, where each field starts, and then where the last ends. */
    private static final int[] FIELDS = Stream.of(
                    IntStream.of(0, 8, 24, 26, LEASE, 32, 48),
                    IntStream.range(112, 128),
                    IntStream.iterate(128, at -> at < 144, at -> at + 2),
                    IntStream.of(144, 148, 152, 156, 160, 168, STRIDE))
            .flatMapToInt(starts -> starts)
            .toArray();

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Registered(byte[] bytes, long untilNanos) {}

    private final Map<ByteBuffer, Registered> byIdentity = new LinkedHashMap<>();

    public void forget() {
        byIdentity.clear();
    }

    /** Carries out a Set or a Delete, whose reply is the request itself, and returns the status. */
    public int change(Packet mad, long nowNanos) {
        expire(nowNanos);
        long mask = mad.get(COMPONENT_MASK, 8);
        byte[] record = Arrays.copyOfRange(mad.bytes, DATA, DATA + STRIDE);
        ByteBuffer identity = ByteBuffer.wrap(record, 0, IDENTITY_BYTES);
        if (mad.method() == DELETE) {
            return byIdentity.remove(identity) == null ? NO_RECORDS : 0;
        }
        if (mad.method() != Request.SET) {
            return Packet.METHOD_UNSUPPORTED;
        }
        if ((mask & 3) != 3) {
            return INVALID_REQUEST;
        }
        long seconds = (mask >>> 4 & 1) == 0 ? FOR_EVER : mad.get(DATA + LEASE, 4);
        long untilNanos =
                seconds == FOR_EVER ? Long.MAX_VALUE : nowNanos + TimeUnit.SECONDS.toNanos(Math.max(1, seconds));
        byIdentity.put(identity, new Registered(record, untilNanos));
        return 0;
    }

    /** Those that agree with the request in every field of its mask. */
    public List<byte[]> matching(Packet request, long nowNanos) {
        expire(nowNanos);
        long mask = request.get(COMPONENT_MASK, 8);
        return byIdentity.values().stream()
                .map(Registered::bytes)
                .filter(record -> IntStream.range(0, FIELDS.length - 1)
                        .filter(bit -> (mask >>> bit & 1) != 0)
                        .allMatch(bit -> Arrays.equals(
                                record,
                                FIELDS[bit],
                                FIELDS[bit + 1],
                                request.bytes,
                                DATA + FIELDS[bit],
                                DATA + FIELDS[bit + 1])))
                .toList();
    }

    private void expire(long nowNanos) {
        byIdentity.values().removeIf(record -> record.untilNanos() <= nowNanos);
    }
}
