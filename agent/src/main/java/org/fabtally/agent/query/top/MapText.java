package org.fabtally.agent.query.top;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Measures;
import org.fabtally.agent.query.Subject;
import org.fabtally.analysis.score.Measure;
import org.fabtally.model.Node;
import org.fabtally.model.Port;
import org.fabtally.model.Topology;

/** A map for a terminal: a line for each node, and a character for each port. */
record MapText(PortMap map, Subject subject) {
    private static final String BARS = "▁▂▃▄▅▆▇█";
    private static final int PORTS_TO_A_BLOCK = 8;

    void write(Text text) {
        if (map.nodes().isEmpty()) {
            text.line("No port was known then.");
            return;
        }
        for (Measure measure : map.measures()) {
            double full = measure.unit() == Measure.Unit.SHARE
                    ? 1
                    : map.nodes().stream()
                            .mapToDouble(node -> highest(measure, node))
                            .filter(value -> value > 0)
                            .max()
                            .orElse(1);
            text.line("Ports by " + measure.label() + ", " + subject.describe());
            Table table = text.table(">TIER", "NODE", "PORTS", ">HIGHEST");
            for (Node node : map.nodes()) {
                if (map.portIdsOf(node).length > 0) {
                    table.add(
                            map.tierOf(node),
                            map.topology().nameOf(node.guid()),
                            cells(measure, node, full),
                            Measures.shown(measure.unit(), highest(measure, node)));
                }
            }
            table.finish();
            text.line("A cable's higher end: 0, then %s up to %s.   ! counter full   x down   ? no reading   · no cable"
                    .formatted(BARS, Measures.shown(measure.unit(), full)));
        }
    }

    private String cells(Measure measure, Node node, double full) {
        StringBuilder cells = new StringBuilder();
        for (int id : map.portIdsOf(node)) {
            if (cells.length() % (PORTS_TO_A_BLOCK + 1) == PORTS_TO_A_BLOCK) {
                cells.append(' ');
            }
            cells.append(cell(measure, id, full));
        }
        return cells.toString();
    }

    private char cell(Measure measure, int id, double full) {
        Port port = map.topology().port(id);
        double value = higherEnd(measure, id);
        if (port.state().isDown()) {
            return map.topology().peerIdOf(id) == Topology.NO_PORT ? '·' : 'x';
        }
        if (map.flags(id).contains("lower_bound:" + measure.label())) {
            return '!';
        }
        if (Double.isNaN(value)) {
            return '?';
        }
        return value == 0 ? '0' : BARS.charAt((int) Math.min(BARS.length() - 1, value / full * BARS.length()));
    }

    private double highest(Measure measure, Node node) {
        return Arrays.stream(map.portIdsOf(node))
                .mapToDouble(id -> higherEnd(measure, id))
                .filter(value -> !Double.isNaN(value))
                .max()
                .orElse(Double.NaN);
    }

    private double higherEnd(Measure measure, int id) {
        return Stream.of(id, map.topology().peerIdOf(id))
                .map(end -> map.value(measure, end))
                .filter(Objects::nonNull)
                .mapToDouble(Number::doubleValue)
                .max()
                .orElse(Double.NaN);
    }
}
