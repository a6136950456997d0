package org.fabtally.agent.collect.clear;

import java.util.Objects;
import org.fabtally.model.Counter;
import org.jspecify.annotations.Nullable;

/** Carries out one order to clear: reads the port once more, so that next to nothing is lost, and sends one Set. */
public final class Clear {
    /** A port's narrow counters. Each call ends in one of the clear's {@code on} methods. */
    public interface Registers {
        void read();

        /** Sends one Set, and reports the values after it. */
        void zero(long counters);
    }

    private final ClearOrder order;
    private final Clearer.Turn turn;
    private @Nullable Registers registers;
    private long[] rawBefore = {};

    Clear(ClearOrder order, Clearer.Turn turn) {
        this.order = order;
        this.turn = turn;
    }

    void start(Registers ofPort) {
        registers = ofPort;
        ofPort.read();
    }

    /** The counters whose values it needs. */
    public long watched() {
        return order.watched();
    }

    /** By counter id. */
    public void onValues(long[] values) {
        if (turn.hasSentSet()) {
            long fallen = 0;
            for (Counter counter : Counter.in(order.counters())) {
                fallen |= values[counter.id()] < rawBefore[counter.id()] ? counter.bit() : 0;
            }
            // A device may answer with the values from before the clear, so the rest stay open.
            turn.setOutcome(new ClearOutcome(order.counters(), fallen, rawBefore));
            turn.end();
        } else if (!turn.isAllowed() || order.hasAnyFallenIn(values)) {
            turn.end();
        } else {
            rawBefore = values;
            turn.setOutcome(new ClearOutcome(order.counters(), 0, rawBefore));
            turn.onSendingSet();
            Objects.requireNonNull(registers).zero(order.counters());
        }
    }

    public void onRefused(int status) {
        if (turn.hasSentSet()) {
            turn.dropOutcome();
        }
        turn.endRefused(status);
    }

    public void onSilence() {
        turn.end();
    }
}
