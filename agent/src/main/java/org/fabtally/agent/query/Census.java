package org.fabtally.agent.query;

import java.util.Collection;
import java.util.List;
import org.fabtally.model.Link;
import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortState;

/** How much of a fabric there is. Switches, adapters and routers count only while they are seen. */
public record Census(
        long switches,
        long adapters,
        long routers,
        long nodesNotSeen,
        long linksUp,
        long linksDown,
        long linksNotSeen) {
    public static Census of(Collection<Node> nodes, List<Link> links) {
        long up = links.stream().filter(Link::isUp).count();
        long down = links.stream().filter(Census::isDown).count();
        return new Census(
                count(nodes, NodeType.SWITCH),
                count(nodes, NodeType.ADAPTER),
                count(nodes, NodeType.ROUTER),
                nodes.stream().filter(node -> !node.seen()).count(),
                up,
                down,
                links.size() - up - down);
    }

    /** A cable is down only when an end says so. */
    public static String stateOf(Link link) {
        if (link.isUp()) {
            return link.a().state() == PortState.INITIALIZING ? PortState.INITIALIZING.label() : "up";
        }
        if (isDown(link)) {
            return "down";
        }
        return (link.a().state() == PortState.UNKNOWN ? link.b() : link.a())
                .state()
                .label();
    }

    public long nodes() {
        return switches + adapters + routers;
    }

    public String describe() {
        return counted(switches, "switch", "switches") + ", " + counted(adapters, "adapter", "adapters")
                + (routers == 0 ? "" : ", " + counted(routers, "router", "routers"))
                + (nodesNotSeen == 0 ? "" : ", " + counted(nodesNotSeen, "node", "nodes") + " not seen")
                + "; " + counted(linksUp, "cable", "cables") + " up"
                + (linksDown == 0 ? "" : ", %,d down".formatted(linksDown))
                + (linksNotSeen == 0 ? "" : ", %,d not seen".formatted(linksNotSeen));
    }

    public static String counted(long count, String one, String many) {
        return "%,d %s".formatted(count, count == 1 ? one : many);
    }

    private static boolean isDown(Link link) {
        return link.a().state().isDown() || link.b().state().isDown();
    }

    private static long count(Collection<Node> nodes, NodeType type) {
        return nodes.stream().filter(node -> node.seen() && node.type() == type).count();
    }
}
