package org.fabtally.emulator.omnipath;

import java.util.List;
import java.util.function.ToIntFunction;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.model.Counter;

/**
 * Where one counter lies in Omni-Path's attributes, in bytes; -1 where it is absent. Written apart from the agent's
 * table on purpose.
 *
 * @param select its bit in ClearPortStatus's mask
 * @param inStatus from the start of PortStatus
 * @param inData from the start of a port's block in DataPortCounters
 * @param inErrors the same in ErrorPortCounters
 * @param inStatusVl from the start of a VL's block in PortStatus
 */
record OmniPathRegister(
        Counter counter, int bytes, int select, int inStatus, int inData, int inErrors, int inStatusVl) {
    // spotless:off
    static final List<OmniPathRegister> ALL = List.of(
        new OmniPathRegister(Counter.TRANSMIT_DATA_BYTES,             8, 31,   8,   8, -1,   0),
        new OmniPathRegister(Counter.RECEIVE_DATA_BYTES,              8, 30,  16,  16, -1,   8),
        new OmniPathRegister(Counter.TRANSMIT_PACKETS,                8, 29,  24,  24, -1,  16),
        new OmniPathRegister(Counter.RECEIVE_PACKETS,                 8, 28,  32,  32, -1,  24),
        new OmniPathRegister(Counter.MULTICAST_TRANSMIT_PACKETS,      8, 27,  40,  40, -1,  -1),
        new OmniPathRegister(Counter.MULTICAST_RECEIVE_PACKETS,       8, 26,  48,  48, -1,  -1),
        new OmniPathRegister(Counter.TRANSMIT_WAIT,                   8, 25,  56,  56, -1,  32),
        new OmniPathRegister(Counter.CONGESTION_DISCARDS,             8, 24,  64,  64, -1,  40),
        new OmniPathRegister(Counter.RECEIVE_FECN,                    8, 23,  72,  72, -1,  48),
        new OmniPathRegister(Counter.RECEIVE_BECN,                    8, 22,  80,  80, -1,  56),
        new OmniPathRegister(Counter.TRANSMIT_TIME_CONGESTION,        8, 21,  88,  88, -1,  64),
        new OmniPathRegister(Counter.TRANSMIT_WASTED_BANDWIDTH,       8, 20,  96,  96, -1,  72),
        new OmniPathRegister(Counter.TRANSMIT_WAIT_DATA,              8, 19, 104, 104, -1,  80),
        new OmniPathRegister(Counter.RECEIVE_BUBBLE,                  8, 18, 112, 112, -1,  88),
        new OmniPathRegister(Counter.MARK_FECN,                       8, 17, 120, 120, -1,  96),
        new OmniPathRegister(Counter.RECEIVE_CONSTRAINT_ERRORS,       8, 16, 128,  -1,  8,  -1),
        new OmniPathRegister(Counter.RECEIVE_SWITCH_RELAY_ERRORS,     8, 15, 136,  -1, 16,  -1),
        new OmniPathRegister(Counter.TRANSMIT_DISCARDS,               8, 14, 144,  -1, 24, 104),
        new OmniPathRegister(Counter.TRANSMIT_CONSTRAINT_ERRORS,      8, 13, 152,  -1, 32,  -1),
        new OmniPathRegister(Counter.RECEIVE_REMOTE_PHYSICAL_ERRORS,  8, 12, 160,  -1, 40,  -1),
        new OmniPathRegister(Counter.LOCAL_LINK_INTEGRITY_ERRORS,     8, 11, 168,  -1, 48,  -1),
        new OmniPathRegister(Counter.RECEIVE_ERRORS,                  8, 10, 176,  -1, 56,  -1),
        new OmniPathRegister(Counter.EXCESSIVE_BUFFER_OVERRUN_ERRORS, 8,  9, 184,  -1, 64,  -1),
        new OmniPathRegister(Counter.FM_CONFIG_ERRORS,                8,  8, 192,  -1, 72,  -1),
        new OmniPathRegister(Counter.LINK_ERROR_RECOVERY,             4,  7, 200,  -1, 80,  -1),
        new OmniPathRegister(Counter.LINK_DOWNED,                     4,  6, 204,  -1, 84,  -1),
        new OmniPathRegister(Counter.UNCORRECTABLE_ERRORS,            1,  5, 208,  -1, 88,  -1));
    // spotless:on

    /** A run of counters as one attribute lays it out. */
    static final class Block {
        static final Block STATUS = new Block(216, OmniPathRegister::inStatus);
        static final Block STATUS_VL = new Block(112, OmniPathRegister::inStatusVl);
        static final Block DATA = new Block(136, OmniPathRegister::inData);
        static final Block DATA_VL = new Block(104, register -> register.inData < 0 ? -1 : register.inStatusVl);
        static final Block ERRORS = new Block(96, OmniPathRegister::inErrors);
        static final Block ERRORS_VL =
                new Block(8, register -> register.inData < 0 && register.inStatusVl >= 0 ? 0 : -1);

        final int bytes;
        final OmniPathRegister[] registers;
        final int[] ids;
        final int[] offsets;

        private Block(int bytes, ToIntFunction<OmniPathRegister> offset) {
            List<OmniPathRegister> present = ALL.stream()
                    .filter(register -> offset.applyAsInt(register) >= 0)
                    .toList();
            this.bytes = bytes;
            this.registers = present.toArray(OmniPathRegister[]::new);
            this.ids =
                    present.stream().mapToInt(register -> register.counter.id()).toArray();
            this.offsets = present.stream().mapToInt(offset).toArray();
        }
    }

    /** The short counters stop at all ones. */
    long saturate(long count) {
        int bits = Byte.SIZE * bytes;
        return bits < Long.SIZE && count >>> bits != 0 ? (1L << bits) - 1 : count;
    }

    void write(Packet mad, int at, long count) {
        if (bytes == Long.BYTES) {
            mad.put64(at, count);
        } else {
            mad.put(at, bytes, saturate(count));
        }
    }
}
