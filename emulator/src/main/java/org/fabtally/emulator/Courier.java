package org.fabtally.emulator;

import java.util.function.Predicate;
import org.fabtally.emulator.Audit.Incident;
import org.fabtally.emulator.EmulatedNode.Silence;
import org.fabtally.emulator.Exchange.Step;
import org.fabtally.emulator.hardware.Dialect;
import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwareNode;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.ManagerState;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.emulator.infiniband.NodeAttributes;
import org.fabtally.emulator.infiniband.SubnetAdministrator;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.emulator.mad.PathLayout;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver.Failure;
import org.jspecify.annotations.Nullable;

/** Takes each request to its node and the reply back, and does to both what the network is set to do. */
final class Courier {
    private static final int HOP_COUNT = 7;

    private static final int HOPS_MAX = 63;

    final ManagerState manager;
    final NodeAttributes attributes;

    private final Subnet subnet;
    private final Network network;
    private final Audit audit;
    private final Dialect dialect;
    private final Dialect.Agents agents;

    Courier(Subnet subnet, ManagerState manager, Network network, Audit audit) {
        this.subnet = subnet;
        this.manager = manager;
        this.network = network;
        this.audit = audit;
        this.attributes = new NodeAttributes(subnet, manager);
        this.dialect = subnet.dialect;
        this.agents = dialect.agents(subnet, manager, new SubnetAdministrator(subnet, manager, attributes), audit);
    }

    void dispatch(Exchange exchange, long now) {
        Packet mad = exchange.mad;
        EmulatedChannel channel = exchange.channel;
        audit.noteRequest(mad);
        exchange.sentNanos = now;
        if (mad.isSmp() && (!channel.hasQp0 || leavesByAnotherPort(exchange))) {
            exchange.failure = Failure.REFUSED;
            channel.proceed(exchange, Step.FAIL, now, now);
            return;
        }
        if (mad.managementClass() != Request.DIRECTED_SMP && exchange.address.lid() == MadAddress.PERMISSIVE_LID) {
            audit.note(Incident.PERMISSIVE_LID);
        }
        HardwarePort target = route(exchange);
        exchange.countedAgainst = target == null ? null : target.node;
        channel.launch(exchange);
        long arrivalNanos = target == null ? now : planDelay(exchange, target.node, now);
        if (arrivalNanos == now) {
            arrive(exchange, target, now);
        } else if (exchange.replyNanos - now <= exchange.timeoutNanos) {
            channel.proceed(exchange, Step.REACH_NODE, arrivalNanos, now);
        } else {
            // The sender gives up first, but the node still acts on the request.
            Exchange straggler = channel.copyOf(exchange);
            straggler.sentNanos = now;
            straggler.timeoutNanos = 0;
            straggler.replyNanos = exchange.replyNanos;
            channel.proceed(straggler, Step.REACH_NODE, arrivalNanos, now);
            timeOut(exchange, now);
        }
    }

    /** The fabric may have changed since the request left, so it finds its way afresh. */
    void arriveLater(Exchange exchange) {
        arrive(exchange, route(exchange), subnet.timeline.now());
    }

    /** Fixes when the reply is due, and returns when the node acts. */
    private long planDelay(Exchange exchange, HardwareNode node, long now) {
        long delay = (node.delay != null ? node.delay : network.delay).draw(subnet.random);
        long start = now;
        if (network.switchesAnswerInTurn && node.isSwitch && node.silence == Silence.NONE) {
            start = Math.max(now, node.busyUntilNanos);
            node.busyUntilNanos = start + delay;
        }
        exchange.replyNanos = start + delay;
        return delay == 0 ? start : start + subnet.random.nextLong(delay + 1);
    }

    private void arrive(Exchange exchange, @Nullable HardwarePort target, long now) {
        if (target == null) {
            audit.note(Incident.UNROUTABLE);
            timeOut(exchange, now);
            return;
        }
        boolean filtered = network.requestFilter != null || network.replyFilter != null;
        Request request = filtered ? describe(exchange, target) : null;
        if (happens(network.requestLossShare) || drops(network.requestFilter, request)) {
            audit.note(Incident.REQUEST_LOST);
            timeOut(exchange, now);
            return;
        }
        int status = serve(exchange, target, now);
        if (status == Packet.NO_REPLY) {
            timeOut(exchange, now);
            return;
        }
        (exchange.longReply != null ? exchange.longReply : exchange.mad).turnIntoReply(status);
        if (drops(network.replyFilter, request) || happens(network.replyLossShare)) {
            audit.note(Incident.REPLY_LOST);
            timeOut(exchange, now);
        } else {
            sendReply(exchange, now);
        }
    }

    private int serve(Exchange exchange, HardwarePort target, long now) {
        Packet mad = exchange.mad;
        HardwareNode node = target.node;
        int managementClass = mad.managementClass();
        boolean silent =
                node.silence == Silence.PERFMGT ? managementClass == Request.PERFMGT : node.silence != Silence.NONE;
        if (silent
                || mad.method() >= 0x80
                || mad.isSmp() != (exchange.address.qp() == 0)
                || !agents.admit(exchange, target)) {
            return Packet.NO_REPLY;
        }
        if (happens(network.busyShare) || happens(node.busyShare)) {
            audit.note(Incident.BUSY);
            return Packet.BUSY;
        }
        return agents.serve(exchange, target, now);
    }

    private void sendReply(Exchange exchange, long now) {
        EmulatedChannel channel = exchange.channel;
        long deadline = exchange.sentNanos + exchange.timeoutNanos;
        if (exchange.timeoutNanos <= 0 || exchange.replyNanos > deadline) {
            timeOut(exchange, now);
        } else if (happens(network.lateShare)) {
            audit.note(Incident.REPLY_LATE);
            long due = deadline + 1 + subnet.random.nextLong(2 * exchange.timeoutNanos);
            channel.proceed(channel.copyOf(exchange), Step.REPLY, due, now);
            timeOut(exchange, now);
        } else {
            channel.proceed(exchange, Step.REPLY, exchange.replyNanos, now);
            if (happens(network.duplicateShare)) {
                audit.note(Incident.REPLY_DUPLICATED);
                long lag = subnet.random.nextBoolean() ? 0 : subnet.random.nextLong(exchange.timeoutNanos);
                channel.proceed(channel.copyOf(exchange), Step.REPLY, exchange.replyNanos + lag, now);
            }
        }
    }

    private void timeOut(Exchange exchange, long now) {
        exchange.failure = Failure.TIMED_OUT;
        boolean reported = exchange.timeoutNanos > 0 && !happens(network.unreportedShare);
        long deadline = exchange.sentNanos + exchange.timeoutNanos;
        exchange.channel.proceed(exchange, reported ? Step.FAIL : Step.VANISH, deadline, now);
    }

    /** The port that a directed request comes in by, or the one that owns the LID; null if it gets nowhere. */
    private @Nullable HardwarePort route(Exchange exchange) {
        Endpoint from = exchange.channel.local;
        MadAddress to = exchange.address;
        if (!from.node.powered) {
            return null;
        }
        if (exchange.mad.managementClass() == Request.DIRECTED_SMP) {
            return to.lid() == MadAddress.PERMISSIVE_LID ? followPath(exchange.mad, from.port) : null;
        }
        Endpoint target = subnet.redirections.listener(to.lid(), to.qp());
        if (target == null) {
            target = subnet.lids.holder(to.lid());
        }
        return target != null && subnet.connects(from, target) ? target.port : null;
    }

    private @Nullable HardwarePort followPath(Packet mad, HardwarePort start) {
        int hops = mad.u8(HOP_COUNT);
        PathLayout layout = dialect.pathOf(mad);
        if (!layout.isPurelyDirected(mad) || mad.u8(6) != 0) {
            return null;
        }
        HardwarePort at = start;
        for (int hop = 1; hop <= hops; hop++) {
            boolean forwards = hop == 1 || (at.node.isSwitch && at.node.silence != Silence.HUNG);
            HardwarePort exit = at.node.portOrNull(mad.u8(layout.initialPath() + hop));
            if (!forwards || exit == null || !exit.up || exit.peer == null) {
                return null;
            }
            at = exit.peer;
            mad.put(layout.returnPath() + hop, 1, at.number);
        }
        return at;
    }

    /** The kernel refuses such a path. */
    private boolean leavesByAnotherPort(Exchange exchange) {
        Packet mad = exchange.mad;
        Endpoint local = exchange.channel.local;
        int hops = mad.managementClass() == Request.DIRECTED_SMP ? mad.u8(HOP_COUNT) : 0;
        return hops > HOPS_MAX
                || (hops > 0
                        && !local.node.isSwitch
                        && mad.u8(dialect.pathOf(mad).initialPath() + 1) != local.port.number);
    }

    private Request describe(Exchange exchange, HardwarePort target) {
        Packet mad = exchange.mad;
        return new Request(
                mad.managementClass(),
                mad.method(),
                mad.attribute(),
                exchange.address.lid(),
                exchange.address.qp(),
                target.node.guid(),
                mad.managementClass() == Request.PERFMGT ? dialect.portOf(mad) : mad.modifier() & 0xFF);
    }

    private static boolean drops(@Nullable Predicate<Request> filter, @Nullable Request request) {
        return filter != null && request != null && filter.test(request);
    }

    private boolean happens(double share) {
        return share > 0 && subnet.random.nextDouble() < share;
    }
}
