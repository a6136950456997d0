package org.fabtally.agent.query.topology;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Census;
import org.fabtally.agent.query.Listing;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Ports;
import org.fabtally.agent.text.Times;
import org.fabtally.model.Guids;
import org.fabtally.model.Link;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.Port;
import org.fabtally.model.PortState;
import org.fabtally.model.Topology;
import org.jspecify.annotations.Nullable;

/** Some ports of a topology, their cables, and the nodes at both ends of those, in a person's order. */
final class FabricView {
    /** What a table or CSV has a row for. */
    enum Listing {
        LINKS,
        NODES,
        PORTS
    }

    private static final List<String> LINK_COLUMNS =
            List.of("guid", "port", "node", "peer_guid", "peer_port", "peer_node", "width", "speed", "up", "state");
    private static final List<String> NODE_COLUMNS = List.of(
            "guid", "type", "name", "description", "port_count", "system_image_guid", "vendor_id", "device_id", "seen");
    private static final List<String> PORT_COLUMNS =
            List.of("port", "port_guid", "lid", "lmc", "state", "width", "speed", "pkeys");

    private final Topology topology;
    private final BitSet selected;
    private final List<Link> links;
    private final List<Node> nodes;

    FabricView(Topology topology, BitSet selected) {
        this.topology = topology;
        this.selected = selected;
        this.links = new ArrayList<>(topology.links());
        links.removeIf(link -> !selected.get(link.aId()) && !selected.get(link.bId()));
        BitSet ends = (BitSet) selected.clone();
        for (Link link : links) {
            ends.set(link.aId());
            ends.set(link.bId());
        }
        this.nodes = Ports.nodesInOrder(topology, ends);
        int[] rank = new int[topology.portCount()];
        int next = 0;
        for (Node node : nodes) {
            for (int id : topology.portIdsOf(node.guid())) {
                rank[id] = next++;
            }
        }
        links.sort(Comparator.comparingInt(link -> rank[link.aId()]));
    }

    List<Node> nodes() {
        return nodes;
    }

    List<Link> links() {
        return links;
    }

    String summary() {
        return Census.of(nodes, links).describe();
    }

    void json(Json json, long atMs) throws IOException {
        json.object().field("time", Times.utc(atMs)).array("nodes");
        for (Node node : nodes) {
            json.object().fields(NODE_COLUMNS, cells(node)).array("ports");
            for (int id : topology.portIdsOf(node.guid())) {
                json.object().fields(PORT_COLUMNS, cells(topology.port(id))).end();
            }
            json.end().end();
        }
        json.end().array("links");
        for (Link link : links) {
            json.object();
            end(json.object("a"), link.a());
            end(json.object("b"), link.b());
            json.field("width", width(link.rate())).field("speed", speed(link.rate()));
            json.field("up", link.isUp()).field("state", Census.stateOf(link)).end();
        }
        json.finish();
    }

    void csv(Listing listing, Answer answer) throws IOException {
        List<String> portColumns = new ArrayList<>(PORT_COLUMNS);
        portColumns.add(0, "guid");
        portColumns.add(2, "node");
        Rows rows = Output.csv(
                answer,
                switch (listing) {
                    case LINKS -> LINK_COLUMNS;
                    case NODES -> NODE_COLUMNS;
                    case PORTS -> portColumns;
                });
        switch (listing) {
            case LINKS -> links.forEach(link -> rows.add(cells(link)));
            case NODES -> Ports.nodesInOrder(topology, selected).forEach(node -> rows.add(cells(node)));
            case PORTS -> {
                for (int id : Ports.inOrder(topology, selected)) {
                    List<@Nullable Object> cells = new ArrayList<>(cells(topology.port(id)));
                    cells.add(0, guid(topology.port(id)));
                    cells.add(2, name(topology.port(id)));
                    rows.add(cells);
                }
            }
        }
        rows.finish();
    }

    void table(Listing listing, Text text) {
        Table table = switch (listing) {
            case LINKS -> linkTable(text);
            case NODES -> nodeTable(text);
            case PORTS -> portTable(text);
        };
        table.finish();
    }

    private Table linkTable(Text text) {
        Table table = text.table("PORT", "GUID", "FAR END", "GUID", "LINK", "STATE");
        for (Link link : links) {
            table.add(
                    Ports.label(topology, link.a().key()),
                    guid(link.a()),
                    Ports.label(topology, link.b().key()),
                    guid(link.b()),
                    link.rate(),
                    Census.stateOf(link));
        }
        return table;
    }

    private Table nodeTable(Text text) {
        Table table = text.table("NODE", "GUID", "TYPE", ">PORTS", ">UP", "LID", "");
        for (Node node : Ports.nodesInOrder(topology, selected)) {
            List<Port> ports = Arrays.stream(topology.portIdsOf(node.guid()))
                    .mapToObj(topology::port)
                    .toList();
            table.add(
                    topology.nameOf(node.guid()),
                    Guids.format(node.guid()),
                    node.type().label(),
                    node.portCount(),
                    ports.stream()
                            .filter(port ->
                                    port.key().number() > 0 && port.state().isLinkUp())
                            .count(),
                    ports.stream()
                            .filter(port -> port.lid() != 0)
                            .map(port -> Integer.toString(port.lid()))
                            .distinct()
                            .collect(Collectors.joining(" ")),
                    node.seen() ? "" : PortState.NOT_SEEN.label());
        }
        return table;
    }

    private Table portTable(Text text) {
        Table table = text.table("PORT", "GUID", ">LID", "STATE", "LINK", "SUPPORTS", "FAR END", "PKEYS");
        for (int id : Ports.inOrder(topology, selected)) {
            Port port = topology.port(id);
            table.add(
                    Ports.label(topology, port.key()),
                    guid(port),
                    port.lid() == 0 ? null : Integer.toString(port.lid()),
                    port.state().label(),
                    port.rate().isKnown() ? port.rate() : null,
                    port.supported().isKnown() ? port.supported() : null,
                    Ports.peerLabel(topology, id),
                    pkeys(port));
        }
        return table;
    }

    private void end(Json json, Port port) throws IOException {
        json.field("guid", guid(port)).field("port", port.key().number()).end();
    }

    private List<@Nullable Object> cells(Link link) {
        return Arrays.asList(
                guid(link.a()),
                link.a().key().number(),
                name(link.a()),
                guid(link.b()),
                link.b().key().number(),
                name(link.b()),
                width(link.rate()),
                speed(link.rate()),
                link.isUp(),
                Census.stateOf(link));
    }

    private List<@Nullable Object> cells(Node node) {
        return Arrays.asList(
                Guids.format(node.guid()),
                node.type().label(),
                topology.nameOf(node.guid()),
                node.description(),
                node.portCount(),
                node.systemImageGuid() == 0 ? null : Guids.format(node.systemImageGuid()),
                node.vendorId(),
                node.deviceId(),
                node.seen());
    }

    private static List<@Nullable Object> cells(Port port) {
        return Arrays.asList(
                port.key().number(),
                port.portGuid() == 0 ? null : Guids.format(port.portGuid()),
                port.lid() == 0 ? null : port.lid(),
                port.lmc(),
                port.state().label(),
                width(port.rate()),
                speed(port.rate()),
                pkeys(port));
    }

    private String name(Port port) {
        return topology.nameOf(port.key().guid());
    }

    private static String guid(Port port) {
        return Guids.format(port.key().guid());
    }

    private static @Nullable Integer width(LinkRate rate) {
        return rate.width() > 0 ? rate.width() : null;
    }

    private static @Nullable String speed(LinkRate rate) {
        return rate.isKnown() ? rate.speed().name() : null;
    }

    private static String pkeys(Port port) {
        return port.pkeys().stream().map(key -> "0x%04x".formatted(key)).collect(Collectors.joining(" "));
    }
}
