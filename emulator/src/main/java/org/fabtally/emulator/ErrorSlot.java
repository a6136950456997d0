package org.fabtally.emulator;

import org.fabtally.model.Counter;

/** The records of Omni-Path's ErrorInfo. Each describes the first error that its counter has counted since re-arming. */
public enum ErrorSlot {
    RECEIVE(Counter.RECEIVE_ERRORS, 8),
    BUFFER_OVERRUN(Counter.EXCESSIVE_BUFFER_OVERRUN_ERRORS, 32),
    TRANSMIT_CONSTRAINT(Counter.TRANSMIT_CONSTRAINT_ERRORS, 40),
    RECEIVE_CONSTRAINT(Counter.RECEIVE_CONSTRAINT_ERRORS, 48),
    SWITCH_RELAY(Counter.RECEIVE_SWITCH_RELAY_ERRORS, 56),
    UNCORRECTABLE(Counter.UNCORRECTABLE_ERRORS, 64),
    FM_CONFIG(Counter.FM_CONFIG_ERRORS, 66);

    public static final int BLOCK_BYTES = 72;

    final int offset;
    private final Counter counter;

    ErrorSlot(Counter counter, int offset) {
        this.counter = counter;
        this.offset = offset;
    }

    public Counter counter() {
        return counter;
    }

    /** The select bits run down from 31 in the order of the records. */
    public boolean isIn(int selectMask) {
        return selectMask << ordinal() < 0;
    }
}
