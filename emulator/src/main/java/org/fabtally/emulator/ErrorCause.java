package org.fabtally.emulator;

import org.fabtally.emulator.hardware.Lids;
import org.fabtally.emulator.mad.Packet;

/** What an ErrorInfo record says of an error. Codes are the wire's and are not checked, so unknown ones can be made. */
public final class ErrorCause {
    private static final int VALID = 0x80;

    public final ErrorSlot record;
    private final Packet bytes;

    private ErrorCause(ErrorSlot record, int length, int firstByte) {
        this.record = record;
        this.bytes = new Packet(length);
        bytes.put(0, 1, VALID | firstByte);
    }

    public static ErrorCause receive(int code) {
        return receive(code, 0, 0);
    }

    public static ErrorCause receive(int code, long firstFlit, long secondFlit) {
        return new ErrorCause(ErrorSlot.RECEIVE, 17, code).with(1, 8, firstFlit).with(9, 8, secondFlit);
    }

    public static ErrorCause bufferOverrun(int sc) {
        return new ErrorCause(ErrorSlot.BUFFER_OVERRUN, 1, sc << 2);
    }

    public static ErrorCause transmitConstraint(int pkey, int slid) {
        return new ErrorCause(ErrorSlot.TRANSMIT_CONSTRAINT, 8, 0)
                .with(2, 2, pkey)
                .with(4, 4, slid);
    }

    public static ErrorCause receiveConstraint(int code, int pkey, int slid) {
        return new ErrorCause(ErrorSlot.RECEIVE_CONSTRAINT, 8, code)
                .with(2, 2, pkey)
                .with(4, 4, slid);
    }

    public static ErrorCause relayDlidOutOfRange(int slid, int sc, int dlid) {
        return relay(0, slid, sc).with(5, 3, dlid);
    }

    public static ErrorCause relayBadEgress(int slid, int egressPort, int dlid) {
        return relay(2, slid, egressPort).with(5, 3, dlid);
    }

    public static ErrorCause relayBadScMap(int slid, int egressPort, int sc) {
        return relay(3, slid, egressPort).with(5, 1, sc);
    }

    public static ErrorCause uncorrectable(int code) {
        return new ErrorCause(ErrorSlot.UNCORRECTABLE, 1, code);
    }

    public static ErrorCause fmConfig(int code, int detail) {
        return new ErrorCause(ErrorSlot.FM_CONFIG, 2, code).with(1, 1, detail);
    }

    /** For errors that were counted without a cause being given. */
    public static ErrorCause usualFor(ErrorSlot record) {
        return switch (record) {
            case RECEIVE -> receive(1);
            case BUFFER_OVERRUN -> bufferOverrun(0);
            case TRANSMIT_CONSTRAINT -> transmitConstraint(0x8002, 1);
            case RECEIVE_CONSTRAINT -> receiveConstraint(1, 0x8002, 1);
            case SWITCH_RELAY -> relayDlidOutOfRange(1, 0, Lids.LAST);
            case UNCORRECTABLE -> uncorrectable(1);
            case FM_CONFIG -> fmConfig(0, 0);
        };
    }

    public void write(Packet mad, int blockStart) {
        System.arraycopy(bytes.bytes, 0, mad.bytes, blockStart + record.offset, bytes.length);
    }

    private static ErrorCause relay(int code, int slid, int firstDetail) {
        return new ErrorCause(ErrorSlot.SWITCH_RELAY, 8, code).with(1, 3, slid).with(4, 1, firstDetail);
    }

    private ErrorCause with(int offset, int size, long value) {
        bytes.put(offset, size, value);
        return this;
    }
}
