package org.fabtally.agent.query.top;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.fabtally.agent.query.Measures;
import org.fabtally.agent.query.Ports;
import org.fabtally.analysis.SwitchTiers;
import org.fabtally.analysis.image.Image;
import org.fabtally.analysis.score.Activity;
import org.fabtally.analysis.score.CounterSum;
import org.fabtally.analysis.score.Measure;
import org.fabtally.analysis.wait.WaitTicks;
import org.fabtally.model.Node;
import org.fabtally.model.Port;
import org.fabtally.model.Topology;
import org.fabtally.model.history.Totals;
import org.jspecify.annotations.Nullable;

/** Some ports of an image, each with its own and its far end's values of some measures, by node and tier. */
final class PortMap {
    private final Topology topology;
    private final BitSet ports;
    private final List<Measure> measures;
    private final Activity activity;
    private final Totals atEnd;
    private final SwitchTiers tiers;
    private final List<Node> nodes;

    PortMap(Image image, BitSet ports, List<Measure> measures, WaitTicks ticks) {
        long counters = measures.stream().mapToLong(Measure::counters).reduce(0, (a, b) -> a | b);
        BitSet ends = image.wiring().withFarEnds(ports);
        this.topology = image.wiring().topology();
        this.ports = ports;
        this.measures = measures;
        this.activity = Activity.of(image, ports, counters, ticks);
        this.atEnd = image.totals(ends, counters);
        this.tiers = SwitchTiers.of(topology);
        this.nodes = new ArrayList<>(Ports.nodesInOrder(topology, ends));
        nodes.sort(Comparator.comparingInt(this::tierOf).reversed());
    }

    /** Every cable by its switch's end. Adapters show only where they are cabled to each other. */
    static BitSet wholeFabric(Topology topology) {
        BitSet ports = new BitSet();
        for (int id = 0; id < topology.portCount(); id++) {
            int peerId = topology.peerIdOf(id);
            ports.set(
                    id,
                    isOnSwitch(topology, id)
                            ? topology.port(id).key().number() > 0
                            : peerId != Topology.NO_PORT && !isOnSwitch(topology, peerId));
        }
        return ports;
    }

    Topology topology() {
        return topology;
    }

    List<Measure> measures() {
        return measures;
    }

    /** Those with ports on the map and those at the far ends: the highest tier first, then by name. */
    List<Node> nodes() {
        return nodes;
    }

    int tierOf(Node node) {
        return tiers.tierOf(node.guid());
    }

    int[] portIdsOf(Node node) {
        return Arrays.stream(topology.portIdsOf(node.guid())).filter(ports::get).toArray();
    }

    @Nullable
    String rateOf(int id) {
        Port port = topology.port(id);
        return port.rate().isKnown() ? port.rate().toString() : null;
    }

    /** Absent where it has no source, or there is no such port. */
    @Nullable
    Number value(Measure measure, int id) {
        double value = id == Topology.NO_PORT ? Double.NaN : measure.of(activity, id);
        return measure instanceof CounterSum && !Double.isNaN(value)
                ? measure.exactly(activity, id)
                : toSixDigits(value);
    }

    /** As {@link Measures#plain} does, but with no search for a double's shortest digits: a map has so many. */
    private static @Nullable Number toSixDigits(double value) {
        if (!(value >= 1e-6 && value < 1000)) {
            return Measures.plain(value);
        }
        int scale = 5 - (int) Math.floor(Math.log10(value));
        long digits = Math.round(value * Math.pow(10, scale));
        for (; scale > 0 && digits % 10 == 0; scale--) {
            digits /= 10;
        }
        return BigDecimal.valueOf(digits, scale);
    }

    /** Words such as {@code lower_bound:errors}, for what holds at either end of the port's cable. */
    String flags(int id) {
        StringJoiner words = new StringJoiner(" ");
        int peerId = topology.peerIdOf(id);
        int farId = peerId == Topology.NO_PORT ? id : peerId;
        long full = atEnd.quality(id).saturated() | atEnd.quality(farId).saturated();
        for (Measure measure : measures) {
            if ((full & measure.counters()) != 0) {
                words.add("lower_bound:" + measure.label());
            }
            if (measure.isApproximate(activity, id) || measure.isApproximate(activity, farId)) {
                words.add("approximate:" + measure.label());
            }
        }
        return words.toString();
    }

    private static boolean isOnSwitch(Topology topology, int id) {
        Node node = topology.node(topology.port(id).key().guid());
        return node != null && node.isSwitch();
    }
}
