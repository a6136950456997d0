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
import org.fabtally.model.VirtualLanes;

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

    /** The first so many columns have sections in the first set. The rest, and virtual lanes, have sections in a second set. */
    static final int BASIC = Counter.FIRST_SET_COUNT;

    static final int TIMES = 0;
    static final int FIRST_INCREASE = 1;
    static final int PRESENCE = FIRST_INCREASE + BASIC;
    static final int SUPPORT = PRESENCE + 1;
    static final int QUALITY = SUPPORT + 1;
    static final int FIRST_PEAK = QUALITY + 1;
    /** Not a section, but the sign that a second set follows. */
    static final int SECOND_SET = FIRST_PEAK + BASIC;

    static final int FIRST_VL = Long.SIZE;
    private static final int FIRST_FURTHER = FIRST_VL + VirtualLanes.LIMIT;
    static final int SECTIONS = FIRST_FURTHER + 2 * (ORDER.length - BASIC);

    private static final int WHOLE_PORT = 0;
    private static final int TOTAL = 0;
    private static final int GAUGE = 1;

    static {
        if (SECTIONS >= 2 * Long.SIZE) {
            throw new IllegalStateException(
                    "A row's two sets of sections have no room for " + ORDER.length + " counters");
        }
    }

    private Columns() {}

    static int increaseSection(int column) {
        return column < BASIC ? FIRST_INCREASE + column : FIRST_FURTHER + 2 * (column - BASIC);
    }

    static int peakSection(int column) {
        return column < BASIC ? FIRST_PEAK + column : increaseSection(column) + 1;
    }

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

    /** @param withSecondSet whether some row of the window has sections in the second set */
    public static void writeList(boolean withSecondSet, BitWriter out) {
        int count = withSecondSet ? ORDER.length : BASIC;
        out.varint(count);
        for (Counter counter : List.of(ORDER).subList(0, count)) {
            out.varint(counter.id());
            out.varint(WHOLE_PORT);
            out.varint(kindOf(counter));
        }
    }

    public static void checkList(BitReader in) {
        long count = in.varint();
        // Counters are only ever added at the end, so the list of an older version is the start of this one.
        boolean known = count >= BASIC && count <= ORDER.length;
        for (int column = 0; known && column < count; column++) {
            known = in.varint() == ORDER[column].id()
                    && in.varint() == WHOLE_PORT
                    && in.varint() == kindOf(ORDER[column]);
        }
        if (!known) {
            throw new FabtallyException(
                    "This history has counters that only a newer fabtally can read. Upgrade fabtally to use it.");
        }
    }

    private static int kindOf(Counter counter) {
        return counter.isGauge() ? GAUGE : TOTAL;
    }
}
