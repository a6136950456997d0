package org.fabtally.emulator.hardware;

import java.util.List;
import org.fabtally.emulator.ErrorCause;
import org.fabtally.emulator.ErrorSlot;
import org.fabtally.emulator.mad.Packet;

/** A port's ErrorInfo. A record is valid once its counter's true count has passed the one at which it was armed. */
public final class ErrorLatches {
    private static final List<ErrorSlot> RECORDS = List.of(ErrorSlot.values());
    private static final List<ErrorCause> USUAL =
            RECORDS.stream().map(ErrorCause::usualFor).toList();

    private final long[] armedAt = new long[RECORDS.size()];

    /** The cause of errors from now on, and the one that the record shows while it is valid. */
    private final ErrorCause[] coming = USUAL.toArray(ErrorCause[]::new);

    private final ErrorCause[] shown = coming.clone();

    public boolean isLatched(ErrorSlot record, long[] counts) {
        return counts[record.counter().id()] != armedAt[record.ordinal()];
    }

    public void setCause(ErrorCause cause, long[] counts) {
        coming[cause.record.ordinal()] = cause;
        if (!isLatched(cause.record, counts)) {
            shown[cause.record.ordinal()] = cause;
        }
    }

    public void rearm(int selectMask, long[] counts) {
        for (ErrorSlot record : RECORDS) {
            if (record.isIn(selectMask)) {
                armedAt[record.ordinal()] = counts[record.counter().id()];
                shown[record.ordinal()] = coming[record.ordinal()];
            }
        }
    }

    public void write(Packet mad, int blockStart, long[] counts) {
        for (ErrorSlot record : RECORDS) {
            if (isLatched(record, counts)) {
                shown[record.ordinal()].write(mad, blockStart);
            }
        }
    }
}
