package org.fabtally.agent.collect.dialect;

import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.clear.Clear;
import org.fabtally.agent.collect.clear.ClearOrder;
import org.fabtally.agent.collect.clear.Clearer;
import org.fabtally.agent.collect.plan.Fabric;
import org.fabtally.agent.collect.plan.PerfCall;
import org.fabtally.agent.collect.plan.Target;
import org.fabtally.agent.collect.read.Read;
import org.fabtally.agent.collect.read.ReadingSink;
import org.fabtally.agent.collect.read.Sweeper;
import org.fabtally.transport.mad.PerfMgt.Attribute;

/** A port at a time, from the widest attribute that its node offers. */
record InfiniBandDialect(Fabric fabric) implements Dialect {
    @Override
    public int portsPerRead() {
        return 1;
    }

    @Override
    public List<Read> newReads(Sweeper sweeper, ReadingSink sink) {
        return Stream.<Read>generate(() -> new PortRead(fabric, sweeper))
                .limit(fabric.dispatcher().limits().window())
                .toList();
    }

    @Override
    public Clear.Registers registersOf(Target target, int portId, Clear clear) {
        return new PortCounters(fabric, target, portId, clear);
    }

    /** No port holds a record of its errors. */
    @Override
    public void rearm(Target target, int portId, Clearer.Turn turn) {
        turn.end();
    }

    @Override
    public boolean hasDetails() {
        return true;
    }

    @Override
    public void onSweepEnded(BitSet rejected) {
        // Nothing is kept from one reading to the next.
    }

    private static final class PortCounters extends PerfCall implements Clear.Registers {
        private final Clear clear;

        PortCounters(Fabric fabric, Target target, int portId, Clear clear) {
            super(fabric, target);
            this.clear = clear;
            aim(target, portId);
        }

        @Override
        public void read() {
            get(Attribute.PORT_COUNTERS);
        }

        @Override
        public void zero(long counters) {
            clear(counters);
        }

        @Override
        public void onData(Attribute answered, DirectBuffer buffer, int at) {
            clear.onValues(ClearOrder.rawValues(clear.watched(), buffer, at));
        }

        @Override
        public void onRefused(Attribute asked, int status) {
            clear.onRefused(status);
        }

        @Override
        public void onSilence() {
            clear.onSilence();
        }
    }
}
