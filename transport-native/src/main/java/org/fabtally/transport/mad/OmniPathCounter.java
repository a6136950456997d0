package org.fabtally.transport.mad;

import static java.nio.ByteOrder.BIG_ENDIAN;

import java.util.Objects;
import java.util.function.Predicate;
import org.agrona.DirectBuffer;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.OmniPathPlace;

/** Reads one row of the counter table from Omni-Path's replies. */
final class OmniPathCounter {

    private static final int BYTES_PER_FLIT_SHIFT = 3;

    final Counter counter;
    final int id;
    final int inStatus;
    final int inData;
    final int inErrors;
    final int inVl;
    final int selectBit;
    private final int bytes;
    private final boolean countsFlits;

    private OmniPathCounter(Counter counter) {
        OmniPathPlace place = Objects.requireNonNull(counter.omniPathPlace());
        this.counter = counter;
        id = counter.id();
        inStatus = place.inStatus();
        inData = place.inData();
        inErrors = place.inErrors();
        inVl = place.inVl();
        bytes = place.bytes();
        selectBit = place.selectBit();
        countsFlits = counter.unit() == Counter.Unit.BYTES;
    }

    static OmniPathCounter[] where(Predicate<OmniPathCounter> test) {
        return FabricKind.OMNI_PATH.counters().stream()
                .map(OmniPathCounter::new)
                .filter(test)
                .toArray(OmniPathCounter[]::new);
    }

    static int narrowWidthBits(Counter counter) {
        OmniPathCounter[] narrow = where(row -> row.counter == counter && row.bytes < Long.BYTES);
        return narrow.length == 0 ? 0 : narrow[0].bytes * Byte.SIZE;
    }

    /** Unsigned, and with data in bytes. More of those than 64 bits hold read as the ceiling. */
    long read(DirectBuffer buffer, int at) {
        if (bytes < Long.BYTES) {
            return bytes == 1 ? Mad.u8(buffer, at) : Integer.toUnsignedLong(buffer.getInt(at, BIG_ENDIAN));
        }
        long raw = Mad.u64(buffer, at);
        if (!countsFlits) {
            return raw;
        }
        return raw >>> (Long.SIZE - BYTES_PER_FLIT_SHIFT) != 0 ? -1L : raw << BYTES_PER_FLIT_SHIFT;
    }
}
