package org.fabtally.agent.collect.discovery;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.fabtally.agent.collect.request.EventSink;
import org.fabtally.model.Event;
import org.fabtally.model.Event.Kind;
import org.fabtally.model.Link;
import org.fabtally.model.Node;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;

/** Says in words what a change did to the fabric, once for each node and each cable. */
public final class TopologyEvents {
    private final Topology before;
    private final Topology after;
    private final EventSink events;
    private final Set<PortKey> cableEndsDone = new HashSet<>();
    private final Set<Long> switchLidsDone = new HashSet<>();

    private TopologyEvents(Topology before, Topology after, EventSink events) {
        this.before = before;
        this.after = after;
        this.events = events;
    }

    public static void report(Topology before, TopologyChange change, Topology after, EventSink events) {
        if (before.nodes().isEmpty()) {
            events.report(
                    Kind.FABRIC_DISCOVERED,
                    "Found the fabric. Nodes: %,d. Cables: %,d."
                            .formatted(after.nodes().size(), after.links().size()));
            return;
        }
        TopologyEvents reporter = new TopologyEvents(before, after, events);
        change.nodes().forEach(reporter::reportNode);
        change.ports().forEach(reporter::reportPort);
    }

    private void reportNode(Node now) {
        Node old = before.node(now.guid());
        String name = after.nameOf(now.guid());
        if (old == null) {
            report(Kind.NODE_ADDED, now, "New %s %s.".formatted(now.type().label(), name));
            return;
        }
        if (old.seen() && !now.seen()) {
            report(Kind.NODE_NOT_SEEN, now, name + " is no longer seen.");
        } else if (!old.seen() && now.seen()) {
            report(Kind.NODE_RETURNED, now, name + " is seen again.");
        }
        if (!old.name().equals(now.name())) {
            report(Kind.NODE_RENAMED, now, "%s is now called %s.".formatted(before.nameOf(now.guid()), name));
        }
    }

    private void reportPort(Port now) {
        reportCable(now);
        int oldId = before.idOf(now.key());
        if (oldId == Topology.NO_PORT) {
            return;
        }
        Port old = before.port(oldId);
        Node node = after.node(now.key().guid());
        if (old.lid() != now.lid() && old.lid() != 0 && now.lid() != 0 && node != null) {
            String text = " went from LID %d to LID %d.".formatted(old.lid(), now.lid());
            if (!node.isSwitch()) {
                events.report(Kind.LID_CHANGED, now.key(), label(now.key()) + text);
            } else if (switchLidsDone.add(node.guid())) {
                report(Kind.LID_CHANGED, node, after.nameOf(node.guid()) + text);
            }
        }
        if (!old.pkeys().isEmpty() && !old.pkeys().equals(now.pkeys())) {
            events.report(
                    Kind.PARTITIONS_CHANGED,
                    now.key(),
                    "%s now has the P_Keys %s.".formatted(label(now.key()), hex(now.pkeys())));
        }
    }

    private void reportCable(Port now) {
        PortKey peer = now.peer();
        int id = after.idOf(now.key());
        int peerId = after.peerIdOf(id);
        if (peer == null || peerId == Topology.NO_PORT || !cableEndsDone.add(now.key())) {
            return;
        }
        cableEndsDone.add(peer);
        Link link = new Link(id, now, peerId, after.port(peerId));
        String cable = "The link between %s and %s".formatted(label(now.key()), label(peer));
        if (id >= before.portCount() || before.peerIdOf(id) != peerId) {
            boolean moved = hadPeer(id) || hadPeer(peerId);
            events.report(
                    moved ? Kind.LINK_MOVED : Kind.LINK_UP,
                    now.key(),
                    cable + (moved ? " is new: a cable was moved." : " is new."));
            return;
        }
        Link old = new Link(id, before.port(id), peerId, before.port(peerId));
        if (isDown(link) && !isDown(old)) {
            events.report(Kind.LINK_DOWN, now.key(), cable + " is down.");
        } else if (link.isUp() && isDown(old)) {
            events.report(Kind.LINK_UP, now.key(), cable + " is up again.");
        }
        // The ends may be re-read a sweep apart; the first to differ reports it.
        boolean endsAgreed = old.a().rate().equals(old.b().rate()) && old.rate().isKnown();
        Port changed = now.rate().equals(old.rate()) ? link.b() : now;
        if (endsAgreed && !changed.rate().equals(old.rate())) {
            events.report(
                    Kind.LINK_RATE_CHANGED,
                    now.key(),
                    "%s went from %s to %s.".formatted(cable, old.rate(), changed.rate()));
        }
    }

    private boolean hadPeer(int id) {
        return id < before.portCount() && before.port(id).peer() != null;
    }

    private static boolean isDown(Link link) {
        return link.a().state().isDown() || link.b().state().isDown();
    }

    private String label(PortKey port) {
        return after.labelOf(port);
    }

    private static String hex(List<Integer> pkeys) {
        return pkeys.stream().map(pkey -> "0x%04x".formatted(pkey)).collect(Collectors.joining(", "));
    }

    private void report(Kind kind, Node node, String text) {
        events.report(kind, node.guid(), Event.NO_PORT, text);
    }
}
