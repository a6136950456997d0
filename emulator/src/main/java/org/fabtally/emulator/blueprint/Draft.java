package org.fabtally.emulator.blueprint;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.fabtally.emulator.blueprint.NodePlan.Address;
import org.fabtally.emulator.blueprint.NodePlan.Product;
import org.fabtally.model.FabricKind;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Guids;
import org.fabtally.model.LinkRate;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.fabtally.model.text.Printable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a topology file has said so far. Files name a node before they describe it, and each cable twice. */
final class Draft {
    private static final Logger LOG = LoggerFactory.getLogger(Draft.class);
    private static final int NODES_MAX = 0xBFFF;
    private static final int PORTS_MAX = 1_000_000;
    private static final long FIRST_MADE_UP_GUID = 0x0200_0000_0010_0000L;

    /** What ibsim runs a link at when its file gives no rate. */
    private static final LinkRate USUAL_RATE = new LinkRate(4, Speed.SDR);

    /** A node as far as it is known. */
    static final class Node {
        final String id;
        final int firstLine;
        final Map<Integer, Address> addresses = new HashMap<>();
        final Map<Integer, End> peers = new HashMap<>();

        @Nullable
        NodeType type;

        @Nullable
        Product product;

        String description;
        boolean described;
        boolean enhancedPort0;
        int portCount = 1;
        long guid;
        long systemGuid;

        private Node(String id, int firstLine) {
            this.id = id;
            this.firstLine = firstLine;
            this.description = id;
        }

        /** Zero leaves a part as it was. */
        void address(int port, long portGuid, int lid, int lmc) {
            Address old = addresses.getOrDefault(port, Address.ANY);
            addresses.put(
                    port,
                    new Address(
                            portGuid != 0 ? portGuid : old.portGuid(),
                            lid != 0 ? lid : old.lid(),
                            lmc != 0 ? lmc : old.lmc()));
        }
    }

    record End(Node node, int port) {}

    private final String source;
    private final String tool;
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final List<Node> inOrderOfRecords = new ArrayList<>();
    private final Map<End, LinkRate> ratesByFirstEnd = new LinkedHashMap<>();
    private int line;
    private int contradictions;
    private int firstContradictionLine;
    private long initiatorGuid;
    private long initiatorPortGuid;

    /** @param tool the command that prints such a file */
    Draft(String source, String tool) {
        this.tool = tool;
        this.source = source;
    }

    void nextLine() {
        line++;
    }

    void moveToLine(int number) {
        line = number;
    }

    Node node(String id) {
        Node node = nodes.computeIfAbsent(id, unused -> new Node(id, line));
        if (nodes.size() > NODES_MAX) {
            throw refuse("there are more than %,d nodes, the most that a subnet has LIDs for".formatted(NODES_MAX));
        }
        return node;
    }

    /** Notes that the file has this node's own record, and does not only name it as a neighbour. */
    void describe(Node node, NodeType type) {
        if (!node.described) {
            inOrderOfRecords.add(node);
        } else if (node.type != type) {
            throw refuse("\"%s\" is listed again as another type of node".formatted(Printable.of(node.id)));
        }
        node.described = true;
        node.type = type;
    }

    void initiatedFrom(long nodeGuid, long portGuid) {
        initiatorGuid = nodeGuid;
        initiatorPortGuid = portGuid;
    }

    End port(Node node, int number) {
        if (number < 1 || number > NodePlan.PORTS_MAX) {
            throw refuse("%d is not a port number from 1 to %d".formatted(number, NodePlan.PORTS_MAX));
        }
        node.portCount = Math.max(node.portCount, number);
        return new End(node, number);
    }

    /** Where the two ends record different rates, the lower one holds. */
    void cable(End a, End b, LinkRate rate) {
        if (a.equals(b)) {
            throw refuse("a port is cabled to itself");
        }
        End peerOfA = a.node.peers.get(a.port);
        if (peerOfA == null && !b.node.peers.containsKey(b.port)) {
            a.node.peers.put(a.port, b);
            b.node.peers.put(b.port, a);
            ratesByFirstEnd.put(a, rate);
        } else if (b.equals(peerOfA)) {
            ratesByFirstEnd.merge(ratesByFirstEnd.containsKey(a) ? a : b, rate, Draft::lowerKnown);
        } else if (contradictions++ == 0) {
            firstContradictionLine = line;
        }
    }

    /** An empty or unknown speed gives an unknown rate. */
    LinkRate rate(int width, String speed) {
        if (!List.of(1, 2, 4, 8, 12).contains(width)) {
            throw refuse(width + "x is not a link width (1x, 2x, 4x, 8x or 12x)");
        }
        if (speed.isEmpty() || speed.startsWith("?")) {
            return LinkRate.UNKNOWN;
        }
        return new LinkRate(
                width,
                FabricKind.INFINIBAND.speeds().stream()
                        .filter(known -> known.name().equalsIgnoreCase(speed))
                        .findFirst()
                        .orElseThrow(() -> refuse(speed + " is not a link speed from SDR to XDR")));
    }

    FabtallyException damaged(String text) {
        return refuse("'%s' is cut short or damaged".formatted(Printable.of(text)));
    }

    FabtallyException refuse(String reason) {
        return refuse(line, reason);
    }

    private FabtallyException refuse(int atLine, String reason) {
        return new FabtallyException(
                "Cannot read the topology file %s, line %d: %s. Correct it, or save the output of %s again."
                        .formatted(source, atLine, reason, tool));
    }

    Blueprint finish() {
        if (inOrderOfRecords.isEmpty()) {
            throw new FabtallyException(
                    "The topology file %s lists no nodes. Give the output of ibnetdiscover (plain, -g or -p) or of opareport -o topology, an ibsim file, or fat-tree:RADIX."
                            .formatted(source));
        }
        if (contradictions > 0) {
            LOG.warn(
                    "{}: left out {} line(s) that give a port a second neighbour, the first at line {}",
                    source,
                    contradictions,
                    firstContradictionLine);
        }
        nodes.values().stream().filter(node -> !node.described).forEach(inOrderOfRecords::add);
        if (inOrderOfRecords.stream().mapToLong(node -> node.portCount).sum() > PORTS_MAX) {
            throw refuse("there are more than the limit of %,d ports".formatted(PORTS_MAX));
        }
        Blueprint.Builder builder = Blueprint.builder();
        Map<Long, NodePlan> plans = plans();
        plans.values().forEach(builder::add);
        List<Cable> cables = new ArrayList<>();
        ratesByFirstEnd.forEach((a, recorded) -> {
            LinkRate rate = recorded.isKnown() ? recorded : USUAL_RATE;
            End b = Objects.requireNonNull(a.node.peers.get(a.port));
            cables.add(new Cable(new PortKey(a.node.guid, a.port), new PortKey(b.node.guid, b.port), rate, rate));
        });
        SupportedRates.infer(plans, cables).forEach(builder::add);
        NodePlan initiator = plans.get(initiatorGuid);
        if (initiator != null) {
            builder.localPort(new PortKey(initiatorGuid, initiatorPort(initiator, cables)));
        }
        return builder.build();
    }

    private Map<Long, NodePlan> plans() {
        Set<Long> given = new HashSet<>();
        nodes.values().forEach(node -> given.add(node.guid));
        long madeUp = FIRST_MADE_UP_GUID;
        Map<Long, NodePlan> plans = new LinkedHashMap<>();
        for (Node node : inOrderOfRecords) {
            NodeType type = node.type;
            if (type == null) {
                throw refuse(node.firstLine, "\"%s\" has no record of its own".formatted(Printable.of(node.id)));
            }
            while (node.guid == 0) {
                node.guid = given.contains(madeUp) ? 0 : madeUp;
                madeUp += 0x100;
            }
            NodePlan plan = new NodePlan(
                    node.guid,
                    type,
                    node.description,
                    node.portCount,
                    node.enhancedPort0,
                    node.product != null ? node.product : Product.usualFor(type),
                    node.systemGuid != 0 ? node.systemGuid : node.guid,
                    node.addresses);
            if (plans.putIfAbsent(node.guid, plan) != null) {
                throw refuse(node.firstLine, "a second node has the GUID " + Guids.format(node.guid));
            }
        }
        long undescribed =
                nodes.values().stream().filter(node -> !node.described).count();
        if (undescribed > 0) {
            LOG.warn("{} looks cut short: {} node(s) appear only as another's neighbour", source, undescribed);
        }
        return plans;
    }

    private int initiatorPort(NodePlan node, List<Cable> cables) {
        if (node.isSwitch()) {
            return 0;
        }
        List<Integer> cabled = cables.stream()
                .flatMap(cable -> List.of(cable.a(), cable.b()).stream())
                .filter(end -> end.guid() == node.guid())
                .map(PortKey::number)
                .sorted()
                .toList();
        return cabled.stream()
                .filter(port -> node.portGuid(port) == initiatorPortGuid)
                .findFirst()
                .orElse(cabled.isEmpty() ? 1 : cabled.get(0));
    }

    private static LinkRate lowerKnown(LinkRate a, LinkRate b) {
        return !a.isKnown() || (b.isKnown() && b.bytesPerSecond() < a.bytesPerSecond()) ? b : a;
    }
}
