package org.fabtally.emulator.infiniband;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.emulator.Capabilities;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.model.Counter;

/**
 * Where one counter lies in one attribute. Written apart from the agent's table on purpose, so that a slip in either
 * shows up as a disagreement.
 *
 * @param offset in bytes from the start of the attribute
 * @param shift of a 4-bit counter within its byte
 * @param select its bit in CounterSelect, or from 16 up in CounterSelect2
 */
record Register(Counter counter, int offset, int bits, int shift, int select) {
    static final int SELECT_2 = 16;

    // spotless:off
    private static final List<Register> PORT_COUNTERS = List.of(
        new Register(Counter.SYMBOL_ERROR,                     4, 16, 0,  0),
        new Register(Counter.LINK_ERROR_RECOVERY,              6,  8, 0,  1),
        new Register(Counter.LINK_DOWNED,                      7,  8, 0,  2),
        new Register(Counter.RECEIVE_ERRORS,                   8, 16, 0,  3),
        new Register(Counter.RECEIVE_REMOTE_PHYSICAL_ERRORS,  10, 16, 0,  4),
        new Register(Counter.RECEIVE_SWITCH_RELAY_ERRORS,     12, 16, 0,  5),
        new Register(Counter.TRANSMIT_DISCARDS,               14, 16, 0,  6),
        new Register(Counter.TRANSMIT_CONSTRAINT_ERRORS,      16,  8, 0,  7),
        new Register(Counter.RECEIVE_CONSTRAINT_ERRORS,       17,  8, 0,  8),
        new Register(Counter.LOCAL_LINK_INTEGRITY_ERRORS,     19,  4, 4,  9),
        new Register(Counter.EXCESSIVE_BUFFER_OVERRUN_ERRORS, 19,  4, 0, 10),
        new Register(Counter.QP1_DROPPED,                     20, 16, 0, SELECT_2 + 1),
        new Register(Counter.VL15_DROPPED,                    22, 16, 0, 11),
        new Register(Counter.TRANSMIT_DATA_BYTES,             24, 32, 0, 12),
        new Register(Counter.RECEIVE_DATA_BYTES,              28, 32, 0, 13),
        new Register(Counter.TRANSMIT_PACKETS,                32, 32, 0, 14),
        new Register(Counter.RECEIVE_PACKETS,                 36, 32, 0, 15),
        new Register(Counter.TRANSMIT_WAIT,                   40, 32, 0, SELECT_2));

    /** Eight bytes each from offset 8. The first eight go by CounterSelect, the rest by CounterSelect2. */
    private static final List<Counter> PORT_COUNTERS_EXTENDED = List.of(
        Counter.TRANSMIT_DATA_BYTES,         Counter.RECEIVE_DATA_BYTES,
        Counter.TRANSMIT_PACKETS,            Counter.RECEIVE_PACKETS,
        Counter.UNICAST_TRANSMIT_PACKETS,    Counter.UNICAST_RECEIVE_PACKETS,
        Counter.MULTICAST_TRANSMIT_PACKETS,  Counter.MULTICAST_RECEIVE_PACKETS,
        Counter.SYMBOL_ERROR,                Counter.LINK_ERROR_RECOVERY,
        Counter.LINK_DOWNED,                 Counter.RECEIVE_ERRORS,
        Counter.RECEIVE_REMOTE_PHYSICAL_ERRORS,
        Counter.RECEIVE_SWITCH_RELAY_ERRORS, Counter.TRANSMIT_DISCARDS,
        Counter.TRANSMIT_CONSTRAINT_ERRORS,  Counter.RECEIVE_CONSTRAINT_ERRORS,
        Counter.LOCAL_LINK_INTEGRITY_ERRORS, Counter.EXCESSIVE_BUFFER_OVERRUN_ERRORS,
        Counter.VL15_DROPPED,                Counter.TRANSMIT_WAIT,
        Counter.QP1_DROPPED);
    // spotless:on

    static List<Register> narrow(Capabilities offered) {
        return supported(PORT_COUNTERS, offered);
    }

    static List<Register> wide(Capabilities offered) {
        List<Register> registers = new ArrayList<>();
        for (int i = 0; i < PORT_COUNTERS_EXTENDED.size(); i++) {
            boolean present = i < 4
                    ? offered.traffic() != Capabilities.Traffic.NARROW
                    : i < 8 ? offered.traffic() == Capabilities.Traffic.EXTENDED : offered.wideErrors();
            if (present) {
                registers.add(
                        new Register(PORT_COUNTERS_EXTENDED.get(i), 8 + 8 * i, 64, 0, i < 8 ? i : SELECT_2 + i - 8));
            }
        }
        return supported(registers, offered);
    }

    private static List<Register> supported(List<Register> registers, Capabilities offered) {
        return registers.stream()
                .filter(register -> register.counter != Counter.TRANSMIT_WAIT || offered.transmitWait())
                .filter(register -> register.counter != Counter.QP1_DROPPED || offered.qp1Dropped())
                .toList();
    }

    /** Hardware stops at all ones. */
    long saturate(long count) {
        return bits < Long.SIZE && count >>> bits != 0 ? (1L << bits) - 1 : count;
    }

    /** The attribute must have been zeroed. */
    void write(Packet mad, int attributeStart, long count) {
        int at = attributeStart + offset;
        if (bits == Long.SIZE) {
            mad.put64(at, count);
        } else if (bits < Byte.SIZE) {
            mad.put(at, 1, mad.get(at, 1) | saturate(count) << shift);
        } else {
            mad.put(at, bits / Byte.SIZE, saturate(count));
        }
    }
}
