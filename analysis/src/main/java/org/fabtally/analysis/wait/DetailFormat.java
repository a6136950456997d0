package org.fabtally.analysis.wait;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.PortKey;
import org.fabtally.model.history.Shelf;

/** A {@link DetailBook} as two records on a shelf, laid out in docs/formats.md. */
final class DetailFormat {
    private static final String TICKS = "details/ticks";
    private static final String PORTS = "details/ports";
    private static final byte VERSION = 1;
    private static final int READING_BYTES = 41;
    private static final List<Detail> DETAILS = List.of(Detail.values());
    private static final long KNOWN_BITS = Detail.bitsOf(DETAILS);

    private DetailFormat() {}

    static DetailBook read(Shelf shelf) {
        Map<Long, Integer> ticks = new HashMap<>();
        Map<PortKey, List<DetailReading>> ports = new HashMap<>();
        readEntries(shelf, TICKS, in -> ticks.put(in.getLong(), in.get() & 0xFF));
        readEntries(shelf, PORTS, in -> {
            List<DetailReading> readings =
                    ports.computeIfAbsent(new PortKey(in.getLong(), in.get() & 0xFF), port -> new ArrayList<>());
            DetailReading reading = readReading(in);
            if (!readings.isEmpty() && readings.get(readings.size() - 1).timeMs() >= reading.timeMs()) {
                throw damaged(PORTS);
            }
            readings.add(reading);
        });
        ports.replaceAll((port, readings) -> List.copyOf(readings));
        return new DetailBook(Collections.unmodifiableMap(ticks), Map.copyOf(ports));
    }

    static void write(Shelf shelf, DetailBook book, DetailBook stored) {
        if (!book.tickByNode().equals(stored.tickByNode())) {
            ByteBuffer out = ByteBuffer.allocate(1 + 9 * book.tickByNode().size());
            out.put(VERSION);
            book.tickByNode().forEach((guid, tick) -> out.putLong(guid).put(tick.byteValue()));
            shelf.put(TICKS, out.array());
        }
        if (!book.readings().equals(stored.readings())) {
            int count = book.readings().values().stream().mapToInt(List::size).sum();
            ByteBuffer out = ByteBuffer.allocate(1 + count * (READING_BYTES + Long.BYTES * DETAILS.size()));
            out.put(VERSION);
            book.readings().forEach((port, readings) -> readings.forEach(each -> putReading(out, port, each)));
            shelf.put(PORTS, Arrays.copyOf(out.array(), out.position()));
        }
    }

    private static void readEntries(Shelf shelf, String key, Consumer<ByteBuffer> entry) {
        shelf.get(key).map(ByteBuffer::wrap).ifPresent(in -> {
            try {
                int version = in.get() & 0xFF;
                if (version < VERSION) {
                    throw damaged(key);
                }
                if (version > VERSION) {
                    throw new FabtallyException(
                            "The record %s has format %d, and this fabtally reads format %d. Use a newer fabtally."
                                    .formatted(key, version, VERSION));
                }
                while (in.hasRemaining()) {
                    entry.accept(in);
                }
            } catch (BufferUnderflowException e) {
                throw new FabtallyException("The record " + key + " is cut short. Run 'fabtally verify'.", e);
            }
        });
    }

    private static void putReading(ByteBuffer out, PortKey port, DetailReading reading) {
        PackedValues values = PackedValues.of(reading.values());
        out.putLong(port.guid()).put((byte) port.number()).putLong(reading.timeMs());
        out.putLong(values.readBits())
                .putLong(Detail.bitsOf(reading.saturated()))
                .putLong(values.notZeroBits());
        values.counts().forEach(out::putLong);
    }

    private static DetailReading readReading(ByteBuffer in) {
        long timeMs = in.getLong();
        long read = in.getLong();
        long saturated = in.getLong();
        long notZero = in.getLong();
        if (((read | saturated) & ~KNOWN_BITS) != 0) {
            // Skipping them would lose them at the next write.
            throw new FabtallyException(
                    "The record " + PORTS + " has details that this fabtally does not know. Use a newer fabtally.");
        }
        if ((notZero & ~read) != 0) {
            throw damaged(PORTS);
        }
        Map<Detail, Long> values = new EnumMap<>(Detail.class);
        for (Detail detail : DETAILS) {
            if ((read & detail.bit()) != 0) {
                boolean isStored = (notZero & detail.bit()) != 0;
                long value = isStored ? in.getLong() : 0;
                if (isStored && value == 0) {
                    throw damaged(PORTS);
                }
                values.put(detail, value);
            }
        }
        return new DetailReading(
                timeMs,
                values,
                DETAILS.stream().filter(each -> (saturated & each.bit()) != 0).collect(Collectors.toSet()));
    }

    private static FabtallyException damaged(String key) {
        return new FabtallyException("The record " + key + " is damaged. Run 'fabtally verify'.");
    }
}
