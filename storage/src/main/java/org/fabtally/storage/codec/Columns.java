package org.fabtally.storage.codec;

import static org.fabtally.model.Counter.MULTICAST_RECEIVE_PACKETS;
import static org.fabtally.model.Counter.MULTICAST_TRANSMIT_PACKETS;
import static org.fabtally.model.Counter.RECEIVE_DATA_BYTES;
import static org.fabtally.model.Counter.RECEIVE_PACKETS;
import static org.fabtally.model.Counter.TRANSMIT_DATA_BYTES;
import static org.fabtally.model.Counter.TRANSMIT_PACKETS;
import static org.fabtally.model.Counter.TRANSMIT_WAIT;
import static org.fabtally.model.Counter.UNICAST_RECEIVE_PACKETS;
import static org.fabtally.model.Counter.UNICAST_TRANSMIT_PACKETS;

import java.util.List;
import java.util.stream.Stream;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;

/** The columns of a row in their stored order, in which each follows those that predict it. */
public final class Columns {
    private static final List<Counter> LEADING = List.of(
            TRANSMIT_DATA_BYTES,
            RECEIVE_DATA_BYTES,
            TRANSMIT_PACKETS,
            RECEIVE_PACKETS,
            TRANSMIT_WAIT,
            MULTICAST_TRANSMIT_PACKETS,
            MULTICAST_RECEIVE_PACKETS,
            UNICAST_TRANSMIT_PACKETS,
            UNICAST_RECEIVE_PACKETS);

    static final Counter[] ORDER =
            Stream.concat(LEADING.stream(), Counter.ALL.stream()).distinct().toArray(Counter[]::new);
    /** The first so many columns change in nearly every row, and are coded adaptively. */
    static final int ADAPTIVE = 5;

    static final int TIMES = 0;
    static final int FIRST_INCREASE = 1;
    static final int PRESENCE = FIRST_INCREASE + ORDER.length;
    static final int SUPPORT = PRESENCE + 1;
    static final int QUALITY = SUPPORT + 1;
    static final int FIRST_PEAK = QUALITY + 1;
    static final int SECTIONS = FIRST_PEAK + ORDER.length;

    private static final int WHOLE_PORT = 0;
    private static final int TOTAL = 0;

    private Columns() {}

    /** The given counters and all that predict them. */
    static long withPredictors(long counters) {
        long needed = counters & Counter.ALL_BITS;
        for (int column = ORDER.length - 1; column >= 0; column--) {
            if ((needed & ORDER[column].bit()) != 0) {
                needed |= predictorsOf(ORDER[column]);
            }
        }
        return needed;
    }

    static long predictorsOf(Counter counter) {
        return switch (counter) {
            case RECEIVE_DATA_BYTES, TRANSMIT_PACKETS -> TRANSMIT_DATA_BYTES.bit();
            case RECEIVE_PACKETS -> RECEIVE_DATA_BYTES.bit() | TRANSMIT_PACKETS.bit();
            case MULTICAST_RECEIVE_PACKETS -> MULTICAST_TRANSMIT_PACKETS.bit();
            case UNICAST_TRANSMIT_PACKETS -> TRANSMIT_PACKETS.bit() | MULTICAST_TRANSMIT_PACKETS.bit();
            case UNICAST_RECEIVE_PACKETS -> RECEIVE_PACKETS.bit() | MULTICAST_RECEIVE_PACKETS.bit();
            default -> 0;
        };
    }

    public static void writeList(BitWriter out) {
        out.varint(ORDER.length);
        for (Counter counter : ORDER) {
            out.varint(counter.id());
            out.varint(WHOLE_PORT);
            out.varint(TOTAL);
        }
    }

    public static void checkList(BitReader in) {
        boolean known = in.varint() == ORDER.length;
        for (int column = 0; known && column < ORDER.length; column++) {
            known = in.varint() == ORDER[column].id() && in.varint() == WHOLE_PORT && in.varint() == TOTAL;
        }
        if (!known) {
            throw new FabtallyException(
                    "This history has counters that only a newer fabtally can read. Upgrade fabtally to use it.");
        }
    }
}
