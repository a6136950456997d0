package org.fabtally.emulator;

import java.util.ArrayDeque;
import java.util.Arrays;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.emulator.hardware.Dialect;
import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwareNode;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.ManagerState;
import org.fabtally.emulator.hardware.Timeline;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.TimedChannel;

/**
 * A guest's way into an emulated fabric. Like the kernel's device it sends on {@link #flush}, overwrites the upper half
 * of each TID, and reports a timeout once the request's time is up. It belongs to the fabric's thread.
 */
public final class EmulatedChannel implements TimedChannel {
    private static final int WINDOW_MAX = 4096;
    private static final int POLL_BATCH = 256;

    public final Endpoint local;
    final Dialect dialect;
    public boolean carriesSlAndPkey = true;
    boolean hasQp0 = true;

    private final Courier courier;
    private final Timeline timeline;
    private final Audit audit;
    private final LookAhead lookAhead;
    private final int id;
    private final ArrayDeque<Exchange> free = new ArrayDeque<>();
    private final ArrayDeque<Exchange> batch = new ArrayDeque<>();
    private final ArrayDeque<Exchange> arrived = new ArrayDeque<>();
    private final UnsafeBuffer view = new UnsafeBuffer(new byte[0]);
    private int[] inFlightByNode = new int[0];
    private int inFlight;
    private int smpsInFlight;
    private int scheduled;
    private boolean lost;

    EmulatedChannel(Courier courier, Audit audit, HardwarePort port, int id) {
        this.courier = courier;
        this.timeline = port.node.subnet.timeline;
        this.audit = audit;
        this.lookAhead = new LookAhead(port.node.subnet);
        this.local = port.endpoint();
        this.dialect = port.node.subnet.dialect;
        this.id = id;
    }

    /** Like a virtual function: SMPs fail as refused. */
    public EmulatedChannel withoutQp0() {
        hasQp0 = false;
        return this;
    }

    /** For a transport that has no room for them, as ibsim's has none: neither is checked. */
    public EmulatedChannel withoutSlAndPkey() {
        carriesSlAndPkey = false;
        return this;
    }

    /** Takes the device away: from now on every call throws {@link ChannelLostException}. */
    public void lose() {
        lost = true;
    }

    /** The local port's NodeInfo, PortInfo or first block of P_Keys, as its driver knows them: no MAD is sent. */
    public byte[] localAttribute(int attribute) {
        timeline.now();
        Packet out = new Packet(64);
        switch (attribute) {
            case Request.NODE_INFO -> courier.attributes.writeNodeInfo(out, 0, local.port);
            case Request.PORT_INFO -> courier.attributes.writePortInfo(out, 0, local.port, local.port.number);
            case Request.PKEY_TABLE -> courier.attributes.writePkeyBlock(out, 0, local.port, 0);
            default -> throw new IllegalArgumentException("A driver does not keep attribute " + attribute);
        }
        return out.bytes;
    }

    @Override
    public LocalPort localPort() {
        checkPresent();
        ManagerState manager = courier.manager;
        int smLid = manager.lid();
        return new LocalPort(
                "emulator",
                local.port.number,
                local.port.portGuid(),
                Endpoint.GID_PREFIX,
                local.visibleLid(),
                local.configured ? smLid : 0,
                manager.sl,
                Arrays.stream(local.pkeys).boxed().toList(),
                local.managementPkeyIndex());
    }

    @Override
    public int windowMax() {
        return WINDOW_MAX;
    }

    @Override
    public void send(MadAddress to, DirectBuffer buffer, int offset, int length, int timeoutMs) {
        checkPresent();
        Exchange exchange = take(to);
        Packet mad = exchange.mad;
        int copied = Math.min(length, mad.bytes.length);
        buffer.getBytes(offset, mad.bytes, 0, copied);
        mad.zero(copied, Math.max(0, Packet.MAD_BYTES - copied));
        mad.length = dialect.lengthOf(mad, copied);
        mad.put(8, 4, id);
        exchange.timeoutNanos = timeoutMs * 1_000_000L;
        batch.add(exchange);
    }

    @Override
    public void flush() {
        checkPresent();
        if (batch.isEmpty()) {
            return;
        }
        long now = timeline.hold();
        try {
            lookAhead.over(batch, now);
            while (!batch.isEmpty()) {
                courier.dispatch(batch.remove(), now);
            }
        } finally {
            timeline.release();
        }
    }

    @Override
    public int poll(MadReceiver receiver) {
        checkPresent();
        timeline.now();
        int count = Math.min(arrived.size(), POLL_BATCH);
        for (int i = 0; i < count; i++) {
            Exchange exchange = arrived.remove();
            land(exchange);
            if (exchange.step == Exchange.Step.REPLY) {
                Packet reply = exchange.longReply != null ? exchange.longReply : exchange.mad;
                view.wrap(reply.bytes, 0, reply.length);
                receiver.onReply(exchange.address, view, 0, reply.length);
            } else {
                receiver.onFailure(exchange.mad.tid(), exchange.failure);
            }
            recycle(exchange);
        }
        return count;
    }

    /** It can fall short, since a request's fate is decided only when it reaches its node: poll, and ask again. */
    @Override
    public long nanosUntilReply() {
        long now = timeline.now();
        if (lost || !arrived.isEmpty()) {
            return 0;
        }
        return scheduled == 0 ? Long.MAX_VALUE : timeline.nextDueNanos() - now;
    }

    /** Counts a request as in flight. */
    void launch(Exchange exchange) {
        HardwareNode node = exchange.countedAgainst;
        int toNode = 0;
        if (node != null) {
            if (node.index >= inFlightByNode.length) {
                inFlightByNode = Arrays.copyOf(inFlightByNode, node.subnet.nodes.size());
            }
            toNode = ++inFlightByNode[node.index];
        }
        exchange.inFlight = true;
        smpsInFlight += exchange.mad.isSmp() ? 1 : 0;
        audit.noteInFlight(++inFlight, toNode, smpsInFlight);
    }

    void proceed(Exchange exchange, Exchange.Step step, long dueNanos, long nowNanos) {
        exchange.step = step;
        scheduled++;
        if (dueNanos <= nowNanos) {
            onDue(exchange);
        } else {
            timeline.schedule(dueNanos, exchange);
        }
    }

    void onDue(Exchange exchange) {
        scheduled--;
        switch (exchange.step) {
            case REACH_NODE -> courier.arriveLater(exchange);
            case REPLY, FAIL -> arrived.add(exchange);
            case VANISH -> {
                land(exchange);
                recycle(exchange);
            }
        }
    }

    Exchange copyOf(Exchange reply) {
        Exchange copy = take(reply.address);
        System.arraycopy(reply.mad.bytes, 0, copy.mad.bytes, 0, reply.mad.bytes.length);
        copy.mad.length = reply.mad.length;
        copy.longReply = reply.longReply;
        return copy;
    }

    private void land(Exchange exchange) {
        if (exchange.inFlight) {
            exchange.inFlight = false;
            inFlight--;
            smpsInFlight -= exchange.mad.isSmp() ? 1 : 0;
            if (exchange.countedAgainst != null) {
                inFlightByNode[exchange.countedAgainst.index]--;
            }
        }
    }

    private Exchange take(MadAddress address) {
        Exchange exchange = free.isEmpty() ? new Exchange(this) : free.pop();
        exchange.address.set(address.lid(), address.qp(), address.sl(), address.pkeyIndex());
        return exchange;
    }

    private void recycle(Exchange exchange) {
        exchange.longReply = null;
        free.push(exchange);
    }

    private void checkPresent() {
        if (lost) {
            throw new ChannelLostException("The emulated device was removed.");
        }
    }
}
