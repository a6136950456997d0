package org.fabtally.agent.query.top;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Measures;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Ports;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Subject;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.score.Measure;
import org.fabtally.analysis.score.Traffic;
import org.fabtally.model.Guids;
import org.fabtally.model.Node;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;
import org.jspecify.annotations.Nullable;

/** Switches by tier, or the selected nodes, with the values of each port's cable. */
public final class MapQuery implements Query {
    private static final int MOST_MEASURES = 8;

    /** A port is an array in JSON, which takes a third of the bytes that an object would. */
    private static final List<String> PORT_FIELDS =
            List.of("port", "state", "link_rate", "peer_node", "peer_port", "values", "peer_values", "flags");

    @Override
    public Set<String> parameters() {
        return Subject.parametersAnd("by", "select", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Format format = Output.format(request);
        List<Measure> measures = measures(request);
        Subject subject = Subject.orLastHour(request);
        BitSet ports = request.parameters().all("select").isEmpty()
                ? PortMap.wholeFabric(subject.image().wiring().topology())
                : subject.ports();
        PortMap map =
                new PortMap(subject.image(), ports, measures, request.source().waitTicks());
        switch (format) {
            case TABLE -> new MapText(map, subject).write(Output.text(answer));
            case JSON -> json(map, subject, Output.json(answer));
            case CSV -> {
                subject.coverage().announce(request, answer);
                csv(map, answer);
            }
        }
    }

    private static List<Measure> measures(Request request) {
        List<String> names = request.parameters().all("by");
        if (names.size() > MOST_MEASURES) {
            throw new UsageException("Give --by at most %d times.".formatted(MOST_MEASURES));
        }
        return names.isEmpty()
                ? List.of(Traffic.UTILIZATION)
                : names.stream()
                        .map(name -> Measures.named(name, request, List.of()))
                        .toList();
    }

    private static void json(PortMap map, Subject subject, Json json) throws IOException {
        subject.coverage().writeTo(json.object());
        json.field("image", subject.sweepId()).array("measures");
        for (Measure measure : map.measures()) {
            json.object()
                    .fields(MeasuresQuery.COLUMNS, MeasuresQuery.cells(measure))
                    .end();
        }
        json.end().array("port_fields");
        for (String field : PORT_FIELDS) {
            json.value(field);
        }
        json.end().array("nodes");
        Map<Long, Integer> places = new HashMap<>();
        map.nodes().forEach(node -> places.put(node.guid(), places.size()));
        for (Node node : map.nodes()) {
            json.object()
                    .field("guid", Guids.format(node.guid()))
                    .field("name", map.topology().nameOf(node.guid()))
                    .field("type", node.type().label())
                    .field("tier", map.tierOf(node))
                    .field("seen", node.seen())
                    .array("ports");
            for (int id : map.portIdsOf(node)) {
                port(map, id, places, json);
            }
            json.end().end();
        }
        json.finish();
    }

    private static void port(PortMap map, int id, Map<Long, Integer> places, Json json) throws IOException {
        Port port = map.topology().port(id);
        int peerId = map.topology().peerIdOf(id);
        PortKey peer = peerOf(map.topology(), id);
        json.array()
                .value(port.key().number())
                .value(port.state().label())
                .value(map.rateOf(id))
                .value(peer == null ? null : places.get(peer.guid()))
                .value(Ports.numberOf(peer));
        for (int end : new int[] {id, peerId}) {
            json.array();
            for (Measure measure : map.measures()) {
                json.value(map.value(measure, end));
            }
            json.end();
        }
        json.value(map.flags(id)).end();
    }

    private static void csv(PortMap map, Answer answer) throws IOException {
        List<String> columns = new ArrayList<>(
                List.of("guid", "port", "node", "tier", "state", "link_rate", "peer_guid", "peer_port", "peer_node"));
        map.measures().forEach(measure -> Collections.addAll(columns, measure.label(), "peer_" + measure.label()));
        columns.add("flags");
        Rows rows = Output.csv(answer, columns);
        Topology topology = map.topology();
        for (Node node : map.nodes()) {
            for (int id : map.portIdsOf(node)) {
                PortKey peer = peerOf(topology, id);
                List<@Nullable Object> cells = new ArrayList<>();
                Collections.addAll(
                        cells,
                        Guids.format(node.guid()),
                        topology.port(id).key().number(),
                        topology.nameOf(node.guid()),
                        map.tierOf(node),
                        topology.port(id).state().label(),
                        map.rateOf(id),
                        Ports.guidOf(peer),
                        Ports.numberOf(peer),
                        peer == null ? null : topology.nameOf(peer.guid()));
                for (Measure measure : map.measures()) {
                    Collections.addAll(cells, map.value(measure, id), map.value(measure, topology.peerIdOf(id)));
                }
                cells.add(map.flags(id));
                rows.add(cells);
            }
        }
        rows.finish();
    }

    private static @Nullable PortKey peerOf(Topology topology, int id) {
        int peerId = topology.peerIdOf(id);
        return peerId == Topology.NO_PORT ? null : topology.port(peerId).key();
    }
}
