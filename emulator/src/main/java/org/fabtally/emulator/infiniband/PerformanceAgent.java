package org.fabtally.emulator.infiniband;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.fabtally.emulator.Audit;
import org.fabtally.emulator.Audit.Incident;
import org.fabtally.emulator.Capabilities;
import org.fabtally.emulator.Exchange;
import org.fabtally.emulator.Redirect;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwareNode;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.Redirections;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.model.Counter;
import org.fabtally.model.Speed;

/** Answers PerfMgt requests for every node. */
final class PerformanceAgent {
    private static final int DATA = 64;
    private static final int DATA_BYTES = 192;
    static final int PORT_SELECT = DATA + 1;

    private static final int RESPONSE_TIME = 18;

    private final Subnet subnet;
    private final Audit audit;
    private final long[] counts;

    PerformanceAgent(Subnet subnet, Audit audit) {
        this.subnet = subnet;
        this.audit = audit;
        this.counts = new long[subnet.counters.size()];
    }

    /** Writes the reply's attribute over the request's, and returns the status. */
    int serve(Exchange exchange, Endpoint endpoint, long now) {
        Redirections.Chain chain = endpoint.redirection;
        if (chain == null) {
            return isOwnAddress(exchange, endpoint) ? answer(exchange.mad, endpoint, now) : Packet.NO_REPLY;
        }
        List<Redirect> hops = chain.hops();
        int reached = hops.size() - 1;
        while (reached >= 0 && !isAt(hops.get(reached), exchange, endpoint)) {
            reached--;
        }
        if (reached < 0 && !isOwnAddress(exchange, endpoint)) {
            return Packet.NO_REPLY;
        }
        if (reached == hops.size() - 1 && !chain.loops()) {
            return answer(exchange.mad, endpoint, now);
        }
        return redirect(exchange.mad, endpoint, hops.get((reached + 1) % hops.size()));
    }

    private boolean isOwnAddress(Exchange exchange, Endpoint endpoint) {
        if (exchange.address.qp() != 1 || !endpoint.holds(exchange.address.lid())) {
            return false;
        }
        int pkey = exchange.pkey();
        if (exchange.channel.carriesSlAndPkey
                && ((pkey & Endpoint.MEMBER_BITS) != Endpoint.MEMBER_BITS || !endpoint.accepts(pkey))) {
            audit.note(Incident.WRONG_P_KEY);
            return false;
        }
        return true;
    }

    private static boolean isAt(Redirect hop, Exchange exchange, Endpoint endpoint) {
        return exchange.address.lid() == lidOf(hop, endpoint)
                && exchange.address.qp() == hop.qp()
                && hop.qkey() == Redirect.MANAGEMENT_QKEY
                && exchange.carries(hop.sl(), hop.pkey());
    }

    private static int lidOf(Redirect hop, Endpoint endpoint) {
        return hop.lid() == Redirect.OWN_LID ? endpoint.lid : hop.lid();
    }

    private int redirect(Packet mad, Endpoint endpoint, Redirect hop) {
        audit.note(Incident.REDIRECTED);
        writeClassPortInfo(mad, endpoint.node.capabilities());
        if (hop.byGid()) {
            mad.put64(DATA + 8, Endpoint.GID_PREFIX);
            mad.put64(DATA + 16, subnet.redirections.guidOf(lidOf(hop, endpoint)));
        } else {
            mad.put(DATA + 28, 2, lidOf(hop, endpoint));
        }
        mad.put(DATA + 25, 1, hop.sl() << 4);
        mad.put(DATA + 30, 2, hop.pkey());
        mad.put(DATA + 33, 3, hop.qp());
        mad.put(DATA + 36, 4, hop.qkey());
        // Devices differ in whether the attribute id then names the payload or the request.
        if (subnet.random.nextBoolean()) {
            mad.put(16, 2, Request.CLASS_PORT_INFO);
        }
        return Packet.REDIRECT;
    }

    private int answer(Packet mad, Endpoint endpoint, long now) {
        HardwareNode node = endpoint.node;
        boolean isBeyondDriver =
                mad.attribute() != Request.CLASS_PORT_INFO && mad.attribute() != Request.PORT_COUNTERS_EXTENDED;
        int attribute = node.answersAnything && isBeyondDriver ? Request.PORT_COUNTERS : mad.attribute();
        boolean isGet = mad.method() == Request.GET;
        if (!isGet && mad.method() != Request.SET) {
            return Packet.METHOD_UNSUPPORTED;
        }
        boolean wide = attribute == Request.PORT_COUNTERS_EXTENDED;
        boolean supported = switch (attribute) {
            case Request.CLASS_PORT_INFO, Request.PORT_SAMPLES_CONTROL -> isGet;
            case Request.PORT_COUNTERS -> true;
            default -> wide ? node.registers.wide.length > 0 : isGet && DetailAttributes.isOne(attribute);
        };
        if (!supported || node.refuses(Request.PERFMGT, attribute)) {
            return Packet.ATTRIBUTE_UNSUPPORTED;
        }
        if (attribute == Request.CLASS_PORT_INFO) {
            writeClassPortInfo(mad, node.capabilities());
            return 0;
        }
        HardwarePort port = node.portOrNull(mad.u8(PORT_SELECT));
        if (port == null || port.endpoint() != endpoint || (port.number == 0 && !node.plan.enhancedPort0())) {
            return Packet.BAD_FIELD;
        }
        if (port.countersRefused) {
            return Packet.ATTRIBUTE_UNSUPPORTED;
        }
        if (attribute == Request.PORT_SAMPLES_CONTROL) {
            mad.zero(DATA + 2, DATA_BYTES - 2);
            mad.put(DATA + 2, 1, port.tick());
            return 0;
        }
        if (DetailAttributes.isOne(attribute)) {
            writeDetails(mad, port, now);
            return 0;
        }
        Register[] registers = wide ? node.registers.wide : node.registers.narrow;
        port.count(now, counts);
        if (!isGet) {
            clear(mad, port, registers, wide, now);
        } else if (subnet.remembersReads) {
            remember(port, wide ? registers : node.registers.onlyNarrow);
        }
        long[] zero = wide ? port.wideZero() : port.narrowZero();
        mad.zero(DATA + 4, DATA_BYTES - 4);
        for (Register register : registers) {
            int id = register.counter().id();
            register.write(mad, DATA, counts[id] - zero[id]);
        }
        return 0;
    }

    private void writeDetails(Packet mad, HardwarePort port, long now) {
        port.count(now, counts);
        long[] zero = port.detailZero();
        Arrays.setAll(counts, id -> counts[id] - zero[id]);
        mad.zero(DATA + 2, DATA_BYTES - 2);
        new DetailAttributes(mad, DATA, counts).write(port.rate.speed().compareTo(Speed.HDR) >= 0);
    }

    private void clear(Packet mad, HardwarePort port, Register[] registers, boolean wide, long now) {
        int select = mad.u16(DATA + 2);
        long select2 = wide ? mad.get(DATA + 4, 4) : mad.u8(DATA + 18);
        long selected = select | select2 << Register.SELECT_2;
        boolean shared = port.node.capabilities().sharedRegisters();
        Set<Counter> cleared = EnumSet.noneOf(Counter.class);
        for (Register register : registers) {
            if ((selected >>> register.select() & 1) != 0) {
                int id = register.counter().id();
                cleared.add(register.counter());
                if (wide || shared) {
                    port.ledger().wideZero[id] = counts[id];
                }
                if (!wide || shared) {
                    port.ledger().narrowZero[id] = counts[id];
                }
            }
        }
        audit.noteClear(new Audit.Clear(now, port.key(), mad.attribute(), select, (int) select2, cleared));
    }

    private void remember(HardwarePort port, Register[] registers) {

        for (Register register : registers) {
            int id = register.counter().id();
            port.noteRead(id, counts[id]);
        }
    }

    private static void writeClassPortInfo(Packet mad, Capabilities offered) {
        int mask = switch (offered.traffic()) {
            case NARROW -> 0;
            case EXTENDED -> 1 << 9;
            case EXTENDED_WITHOUT_UNICAST -> 1 << 10;
        };
        mask |= (offered.transmitWait() ? 1 << 12 : 0) | (offered.qp1Dropped() ? 1 << 15 : 0);
        int mask2 = offered.wideErrors() ? 1 << 1 : 0;
        mad.zero(DATA, DATA_BYTES);
        mad.put(DATA, 2, 0x0101);
        mad.put(DATA + 2, 2, mask);
        mad.put(DATA + 4, 4, mask2 << 5 | RESPONSE_TIME);
    }
}
