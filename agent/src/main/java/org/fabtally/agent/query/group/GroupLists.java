package org.fabtally.agent.query.group;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Lanes;
import org.fabtally.agent.query.Listing;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Ports;
import org.fabtally.agent.query.Subject;
import org.fabtally.analysis.group.FabricGroups;
import org.fabtally.analysis.group.Group;
import org.fabtally.analysis.group.Members;
import org.fabtally.analysis.image.Statuses;
import org.fabtally.analysis.score.Activity;
import org.fabtally.analysis.wait.WaitTicks;
import org.fabtally.model.Guids;
import org.fabtally.model.Link;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.Port;
import org.fabtally.model.Topology;
import org.jspecify.annotations.Nullable;

/** The lists of groups, and of one group's ports, nodes and links. */
record GroupLists(Subject subject, Answer answer) {
    void groups(List<Group> groups) throws IOException {
        BitSet ports = new BitSet();
        groups.forEach(group -> ports.or(group.ports()));
        Activity activity = activity(ports);
        Rows rows = Listing.open(
                subject, answer, "Groups", "name", "kind", ">ports", ">internal_ports", ">external_ports", "vls");
        Map<String, String> vls = new HashMap<>();
        subject.request()
                .source()
                .settings()
                .get()
                .virtualFabrics()
                .values()
                .forEach(fabric -> vls.put(fabric.groupName(), Lanes.list(fabric.vls())));
        for (Group group : Ports.groupsInOrder(groups)) {
            Members members = Members.of(group, activity);
            rows.add(
                    group.name(),
                    group.kind().label(),
                    members.all().cardinality(),
                    members.internal().cardinality(),
                    members.external().cardinality(),
                    vls.getOrDefault(group.name(), ""));
        }
        rows.finish();
    }

    void ports(Group group) throws IOException {
        Members members = members(group);
        Statuses statuses = new Statuses(subject.image(), members.all());
        Topology topology = topology();
        Rows rows = Listing.open(
                subject,
                answer,
                "Ports of " + group.name(),
                "guid",
                ">port",
                "node",
                ">lid",
                "side",
                "status",
                "partitions");
        FabricGroups fabric = new FabricGroups(topology);
        for (int id : Ports.inOrder(topology, members.all())) {
            Port port = topology.port(id);
            StringJoiner partitions = new StringJoiner(" ");
            fabric.partitionsOf(id).forEach(key -> partitions.add("0x%04x".formatted(key)));
            rows.add(
                    Guids.format(port.key().guid()),
                    port.key().number(),
                    topology.nameOf(port.key().guid()),
                    lid(port),
                    side(members, id),
                    statuses.of(id).label(),
                    partitions.toString());
        }
        rows.finish();
    }

    void nodes(Group group) throws IOException {
        BitSet ports = members(group).all();
        Topology topology = topology();
        Rows rows = Listing.open(subject, answer, "Nodes of " + group.name(), "guid", "type", "name", ">lid", "ports");
        for (Node node : Ports.nodesInOrder(topology, ports)) {
            List<Port> own = Arrays.stream(topology.portIdsOf(node.guid()))
                    .filter(ports::get)
                    .mapToObj(topology::port)
                    .toList();
            rows.add(
                    Guids.format(node.guid()),
                    node.type().label(),
                    topology.nameOf(node.guid()),
                    lid(own.get(0)),
                    numbers(own));
        }
        rows.finish();
    }

    void links(Group group) throws IOException {
        Members members = members(group);
        BitSet left = members.all();
        Topology topology = topology();
        Statuses statuses =
                new Statuses(subject.image(), subject.image().wiring().withFarEnds(left));
        Rows rows = Listing.open(
                subject,
                answer,
                "Links of " + group.name(),
                "guid",
                ">port",
                "node",
                ">lid",
                "status",
                "peer_guid",
                ">peer_port",
                "peer_node",
                ">peer_lid",
                "peer_status",
                ">width",
                "speed",
                "side",
                ">mtu");
        for (int id : Ports.inOrder(topology, members.all())) {
            int peerId = topology.peerIdOf(id);
            if (peerId != Topology.NO_PORT && left.get(id)) {
                left.clear(peerId);
                List<@Nullable Object> cells = new ArrayList<>();
                for (int end : new int[] {id, peerId}) {
                    Port port = topology.port(end);
                    Collections.addAll(
                            cells,
                            Guids.format(port.key().guid()),
                            port.key().number(),
                            topology.nameOf(port.key().guid()),
                            lid(port),
                            statuses.of(end).label());
                }
                LinkRate rate = Link.rateBetween(topology.port(id), topology.port(peerId));
                cells.add(rate.isKnown() ? Integer.valueOf(rate.width()) : null);
                cells.add(rate.isKnown() ? rate.speed() : null);
                cells.add(side(members, id));
                cells.add(Ports.mtuOf(topology, id));
                rows.add(cells);
            }
        }
        rows.finish();
    }

    private Topology topology() {
        return subject.image().wiring().topology();
    }

    private Members members(Group group) {
        return Members.of(group, activity(group.ports()));
    }

    private Activity activity(BitSet ports) {
        return Activity.of(subject.image(), ports, 0, WaitTicks.UNKNOWN);
    }

    /** In a table it is text, since a selector would not take its thousands' commas. */
    private @Nullable Object lid(Port port) {
        if (port.lid() == 0) {
            return null;
        }
        return Output.format(subject.request()) == Format.TABLE ? Integer.toString(port.lid()) : (Object) port.lid();
    }

    private static String side(Members members, int portId) {
        return members.internal().get(portId) ? "internal" : "external";
    }

    /** Such as "0-18 20". */
    private static String numbers(List<Port> ports) {
        BitSet numbers = new BitSet();
        ports.forEach(port -> numbers.set(port.key().number()));
        StringJoiner runs = new StringJoiner(" ");
        for (int first = numbers.nextSetBit(0); first >= 0; first = numbers.nextSetBit(numbers.nextClearBit(first))) {
            int last = numbers.nextClearBit(first) - 1;
            runs.add(last == first ? Integer.toString(first) : first + "-" + last);
        }
        return runs.toString();
    }
}
