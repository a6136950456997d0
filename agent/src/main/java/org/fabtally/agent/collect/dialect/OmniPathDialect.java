package org.fabtally.agent.collect.dialect;

import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.clear.Clear;
import org.fabtally.agent.collect.clear.Clearer;
import org.fabtally.agent.collect.discovery.FabricMap;
import org.fabtally.agent.collect.plan.Fabric;
import org.fabtally.agent.collect.plan.Target;
import org.fabtally.agent.collect.read.Decoded;
import org.fabtally.agent.collect.read.Read;
import org.fabtally.agent.collect.read.ReadingSink;
import org.fabtally.agent.collect.read.Sweeper;
import org.fabtally.model.Counter;
import org.fabtally.model.ErrorRecord;
import org.fabtally.transport.mad.OmniPathErrorInfo;
import org.fabtally.transport.mad.OmniPathPerf;
import org.fabtally.transport.mad.OmniPathPerf.Kind;

/** Many ports of a switch at a time, with their errors only when those have moved. */
final class OmniPathDialect implements Dialect {
    final int vls;
    final KnownErrors errors;
    final Latches latches;
    private final Fabric fabric;
    private final FabricMap map;

    OmniPathDialect(Fabric fabric, FabricMap map) {
        this.fabric = fabric;
        this.map = map;
        vls = fabric.policy().get().vls();
        errors = new KnownErrors(fabric.dispatcher().wire().kind(), vls);
        latches = new Latches(fabric);
    }

    @Override
    public int portsPerRead() {
        return OmniPathPerf.portsPerRequest(vls);
    }

    @Override
    public List<Read> newReads(Sweeper sweeper, ReadingSink sink) {
        return Stream.<Read>generate(() -> new OmniPathRead(fabric, sweeper, sink, this))
                .limit(Math.min(Decoded.WINDOW_MAX, fabric.dispatcher().limits().window()))
                .toList();
    }

    @Override
    public Clear.Registers registersOf(Target target, int portId, Clear clear) {
        return new PortStatus(target, portId, clear);
    }

    @Override
    public void rearm(Target target, int portId, Clearer.Turn turn) {
        new Rearm(target, portId, turn).ask(Kind.ERROR_INFO, 0);
    }

    @Override
    public boolean hasDetails() {
        return false;
    }

    @Override
    public void onSweepEnded(BitSet rejected) {
        errors.onSweepEnded();
        latches.onSweepEnded(rejected);
    }

    /** No counter reply has it, so it is as discovery last saw it. */
    int lanesDown(int portId) {
        return map.hasLanesDown()
                ? map.lanesDown(fabric.plan().topology().port(portId).key())
                : 0;
    }

    private abstract class OnePort extends OmniPathCall {
        final int portId;
        final int number;

        OnePort(Target target, int portId) {
            super(OmniPathDialect.this.fabric, target);
            this.portId = portId;
            number = fabric.plan().numberOf(portId);
        }

        final void ask(Kind kind, int select) {
            request.begin(kind, select).addPort(number);
            send();
        }
    }

    /** A clear is answered with its request, so only another reading shows what it did. */
    private final class PortStatus extends OnePort implements Clear.Registers {
        private final Clear clear;
        private boolean setAccepted;

        PortStatus(Target target, int portId, Clear clear) {
            super(target, portId);
            this.clear = clear;
        }

        @Override
        public void read() {
            ask(Kind.PORT_STATUS, 0);
        }

        @Override
        public void zero(long counters) {
            errors.distrust(portId);
            ask(Kind.CLEAR_PORT_STATUS, OmniPathPerf.counterMask(counters));
        }

        @Override
        void onData(DirectBuffer buffer, int mad) {
            if (request.kind().isSet()) {
                setAccepted = true;
                read();
            } else {
                long[] values = new long[Counter.COUNT];
                request.decode(buffer, request.blockOf(number, mad), values);
                clear.onValues(values);
            }
        }

        @Override
        void onRefused(int status) {
            if (setAccepted) {
                clear.onSilence();
            } else {
                clear.onRefused(status);
            }
        }

        @Override
        void onSilence() {
            clear.onSilence();
        }
    }

    private final class Rearm extends OnePort {
        private final Clearer.Turn turn;
        private Set<ErrorRecord> records = Set.of();

        Rearm(Target target, int portId, Clearer.Turn turn) {
            super(target, portId);
            this.turn = turn;
        }

        @Override
        void onData(DirectBuffer buffer, int mad) {
            if (turn.hasSentSet()) {
                latches.onRearmed(portId, records);
            } else if (turn.isAllowed()) {
                records = latches.disposable(portId, OmniPathErrorInfo.read(buffer, request.blockOf(number, mad)));
                if (!records.isEmpty()) {
                    turn.onSendingSet();
                    ask(
                            Kind.CLEAR_ERROR_INFO,
                            records.stream().mapToInt(OmniPathErrorInfo::bitOf).sum());
                    return;
                }
            }
            turn.end();
        }

        @Override
        void onRefused(int status) {
            turn.endRefused(status);
        }

        @Override
        void onSilence() {
            turn.end();
        }
    }
}
