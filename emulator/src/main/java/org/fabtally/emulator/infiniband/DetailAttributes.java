package org.fabtally.emulator.infiniband;

import org.fabtally.emulator.Request;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.model.Counter;

/**
 * The optional detail attributes, derived from a port's main counters: receive errors are physical, relay errors are
 * of the DLID, discards are for time at the head of the queue, all waiting is on VL 0, and FEC corrects a thousand
 * blocks for each symbol error that gets through.
 */
final class DetailAttributes {
    private static final long BLOCKS_PER_SYMBOL_ERROR = 1000;
    private static final int SYMBOLS_PER_BLOCK = 2;

    private final Packet mad;
    private final int at;
    private final long[] counts;

    /**
     * @param counts by counter id, since the port's last reset
     */
    DetailAttributes(Packet mad, int at, long[] counts) {
        this.mad = mad;
        this.at = at;
        this.counts = counts;
    }

    static boolean isOne(int attribute) {
        return attribute == Request.PORT_RCV_ERROR_DETAILS
                || attribute == Request.PORT_XMIT_DISCARD_DETAILS
                || attribute == Request.PORT_VL_XMIT_WAIT_COUNTERS
                || attribute == Request.PORT_EXTENDED_SPEEDS_COUNTERS;
    }

    void write(boolean reedSolomon) {
        switch (mad.attribute()) {
            case Request.PORT_RCV_ERROR_DETAILS -> {
                put(4, 2, Counter.RECEIVE_ERRORS, 1);
                put(10, 2, Counter.RECEIVE_SWITCH_RELAY_ERRORS, 1);
            }
            case Request.PORT_XMIT_DISCARD_DETAILS -> put(10, 2, Counter.TRANSMIT_DISCARDS, 1);
            case Request.PORT_VL_XMIT_WAIT_COUNTERS -> put(4, 2, Counter.TRANSMIT_WAIT, 1);
            default -> writeFec(reedSolomon);
        }
    }

    /** Every fault is on lane 0. */
    private void writeFec(boolean reedSolomon) {
        put(reedSolomon ? 140 : 44, 4, Counter.SYMBOL_ERROR, BLOCKS_PER_SYMBOL_ERROR);
        put(reedSolomon ? 144 : 92, 4, Counter.RECEIVE_ERRORS, 1);
        if (reedSolomon) {
            put(44, 4, Counter.SYMBOL_ERROR, BLOCKS_PER_SYMBOL_ERROR * SYMBOLS_PER_BLOCK);
            put(148, 4, Counter.SYMBOL_ERROR, BLOCKS_PER_SYMBOL_ERROR * SYMBOLS_PER_BLOCK);
        }
    }

    private void put(int offset, int bytes, Counter source, long factor) {
        long ceiling = (1L << (Byte.SIZE * bytes)) - 1;
        long count = counts[source.id()];
        mad.put(at + offset, bytes, count < 0 || count > ceiling / factor ? ceiling : count * factor);
    }
}
