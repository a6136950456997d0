package org.fabtally.analysis.wait;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/** An immutable map in which a zero takes one bit. An agent keeps thousands, and nearly all their values are zero. */
final class PackedValues extends AbstractMap<Detail, Long> {
    private final long read;
    private final long notZero;
    private final long[] counts;

    private PackedValues(Map<Detail, Long> values) {
        Map<Detail, Long> counting = new EnumMap<>(Detail.class);
        counting.putAll(values);
        counting.values().removeIf(value -> value == 0);
        read = Detail.bitsOf(values.keySet());
        notZero = Detail.bitsOf(counting.keySet());
        counts = counting.values().stream().mapToLong(Long::longValue).toArray();
    }

    static PackedValues of(Map<Detail, Long> values) {
        return values instanceof PackedValues packed ? packed : new PackedValues(values);
    }

    long readBits() {
        return read;
    }

    long notZeroBits() {
        return notZero;
    }

    /** The values that are not zero, in the details' order. */
    LongStream counts() {
        return LongStream.of(counts);
    }

    @Override
    public Set<Entry<Detail, Long>> entrySet() {
        Map<Detail, Long> values = new EnumMap<>(Detail.class);
        int next = 0;
        for (Detail detail : Detail.values()) {
            if ((read & detail.bit()) != 0) {
                values.put(detail, (notZero & detail.bit()) != 0 ? counts[next++] : 0);
            }
        }
        return Collections.unmodifiableMap(values).entrySet();
    }
}
