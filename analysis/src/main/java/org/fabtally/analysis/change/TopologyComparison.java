package org.fabtally.analysis.change;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.fabtally.analysis.change.Difference.FarEnd;
import org.fabtally.analysis.change.Difference.Kind;
import org.fabtally.model.Link;
import org.fabtally.model.Node;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Topology;
import org.jspecify.annotations.Nullable;

/** Compares two moments of one fabric. What changed and changed back between them is no difference. */
public final class TopologyComparison {
    private final Map<PortKey, FarEnd> farEndsBefore = new LinkedHashMap<>();
    /** The ends of the earlier cables that are accounted for. */
    private final Set<PortKey> explained = new HashSet<>();

    private final Set<PortKey> activeBefore = new HashSet<>();
    private final List<Difference> differences = new ArrayList<>();

    private TopologyComparison() {}

    /** Worst kind first, and within a kind nodes before cables. */
    public static List<Difference> between(Topology before, Topology after) {
        TopologyComparison comparison = new TopologyComparison();
        after.nodes().forEach(node -> comparison.compare(before.node(node.guid()), node));
        comparison.compare(liveLinks(before), liveLinks(after));
        comparison.differences.sort(Comparator.comparing(Difference::kind));
        return List.copyOf(comparison.differences);
    }

    private static List<Link> liveLinks(Topology topology) {
        return topology.links().stream().filter(Link::isUp).toList();
    }

    private void compare(@Nullable Node old, Node now) {
        if (now.seen() != (old != null && old.seen())) {
            differences.add(new Difference.OfNode(now.seen() ? Kind.ADDED : Kind.LOST, now.guid()));
        }
        if (old != null && !old.name().equals(now.name())) {
            differences.add(new Difference.OfNode(Kind.RENAMED, now.guid()));
        }
    }

    private void compare(List<Link> before, List<Link> after) {
        for (Link link : before) {
            farEndsBefore.put(link.a().key(), new FarEnd(link.b().key(), link.rate()));
            farEndsBefore.put(link.b().key(), new FarEnd(link.a().key(), link.rate()));
        }
        before.stream()
                .filter(TopologyComparison::isActive)
                .forEach(link ->
                        activeBefore.addAll(List.of(link.a().key(), link.b().key())));
        after.forEach(this::explain);
        for (Link link : before) {
            PortKey port = link.a().key();
            if (!explained.contains(port)) {
                differences.add(new Difference.OfCable(Kind.LOST, port, farEndsBefore.get(port), null));
            }
        }
    }

    private void explain(Link link) {
        PortKey a = link.a().key();
        PortKey b = link.b().key();
        FarEnd oldOfA = farEndsBefore.get(a);
        boolean same = oldOfA != null && oldOfA.port().equals(b);
        // A host that moved is told from its own port, which comes second.
        boolean fromB = !same && isOpen(b);
        PortKey port = fromB ? b : a;
        FarEnd now = new FarEnd(fromB ? a : b, link.rate());
        FarEnd old = isOpen(port) ? farEndsBefore.get(port) : null;
        if (old == null) {
            differences.add(new Difference.OfCable(Kind.ADDED, port, null, now));
            return;
        }
        explained.add(port);
        explained.add(old.port());
        if (!same) {
            differences.add(new Difference.OfCable(Kind.RECABLED, port, old, now));
        }
        if (activeBefore.contains(port) && !isActive(link)) {
            // It has a link, but carries nothing until a subnet manager makes it active.
            differences.add(new Difference.OfCable(Kind.LOST, port, old, null));
        } else if (same && !activeBefore.contains(port) && isActive(link)) {
            differences.add(new Difference.OfCable(Kind.ADDED, port, null, now));
        }
        int order = Double.compare(now.rate().bytesPerSecond(), old.rate().bytesPerSecond());
        if (order != 0 && old.rate().isKnown() && now.rate().isKnown()) {
            differences.add(new Difference.OfCable(order < 0 ? Kind.SLOWED : Kind.FASTER, port, old, now));
        }
    }

    private static boolean isActive(Link link) {
        return link.a().state() == PortState.ACTIVE || link.b().state() == PortState.ACTIVE;
    }

    private boolean isOpen(PortKey port) {
        return farEndsBefore.containsKey(port) && !explained.contains(port);
    }
}
