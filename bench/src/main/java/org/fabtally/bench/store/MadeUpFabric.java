package org.fabtally.bench.store;

import static org.fabtally.model.Counter.MULTICAST_RECEIVE_PACKETS;
import static org.fabtally.model.Counter.MULTICAST_TRANSMIT_PACKETS;
import static org.fabtally.model.Counter.RECEIVE_DATA_BYTES;
import static org.fabtally.model.Counter.RECEIVE_PACKETS;
import static org.fabtally.model.Counter.SYMBOL_ERROR;
import static org.fabtally.model.Counter.TRANSMIT_DATA_BYTES;
import static org.fabtally.model.Counter.TRANSMIT_PACKETS;
import static org.fabtally.model.Counter.TRANSMIT_WAIT;
import static org.fabtally.model.Counter.UNICAST_RECEIVE_PACKETS;
import static org.fabtally.model.Counter.UNICAST_TRANSMIT_PACKETS;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Speed;
import org.fabtally.model.TopologyChange;

/**
 * A tree of switches and hosts whose totals advance cheaply, the same on every run. Ports {@code 2n} and {@code 2n + 1}
 * are the ends of a cable. Each direction idles or carries noisy traffic for a spell, and one port in 200 has errors.
 */
final class MadeUpFabric {
    static final int PORTS_PER_FAULTY_ONE = 200;

    private static final int DOWNLINKS = 39;
    private static final long FIRST_GUID = 0x0002c90400000000L;
    private static final LinkRate RATE = new LinkRate(4, Speed.HDR);

    private final SplittableRandom random = new SplittableRandom(1);
    private final int ports;
    private final long[][] totals;
    private final double[] wordsPerSecond;
    private final double[] wordsPerPacket;
    private final double[] noise;
    private final int[] sweepsLeftInSpell;

    MadeUpFabric(int ports) {
        this.ports = ports;
        totals = new long[Counter.FIRST_SET_COUNT][ports];
        wordsPerSecond = new double[ports];
        wordsPerPacket = new double[ports];
        noise = new double[ports];
        sweepsLeftInSpell = new int[ports];
    }

    int ports() {
        return ports;
    }

    /** Node {@code n} hangs by its port 1 from switch {@code (n - 1) / DOWNLINKS}. */
    static PortKey keyOf(int port) {
        int cable = port / 2;
        return port % 2 == 0
                ? new PortKey(guidOf(cable / DOWNLINKS), 2 + cable % DOWNLINKS)
                : new PortKey(guidOf(cable + 1), 1);
    }

    TopologyChange topology(long timeMs) {
        List<Node> nodes = new ArrayList<>();
        for (int n = 0; n <= ports / 2; n++) {
            boolean isSwitch = n * DOWNLINKS < ports / 2;
            String name = (isSwitch ? "switch%04d" : "host%05d HCA-1").formatted(n);
            NodeType type = isSwitch ? NodeType.SWITCH : NodeType.ADAPTER;
            nodes.add(new Node(
                    guidOf(n),
                    type,
                    isSwitch ? DOWNLINKS + 1 : 1,
                    name,
                    name,
                    0,
                    0,
                    0,
                    false,
                    true,
                    FabricKind.INFINIBAND));
        }
        List<Port> ends = new ArrayList<>();
        for (int port = 0; port < ports; port++) {
            ends.add(
                    new Port(keyOf(port), 0, 0, 0, PortState.ACTIVE, keyOf(port ^ 1), RATE, RATE, List.of(), 0, false));
        }
        return new TopologyChange(timeMs, nodes, ends);
    }

    long total(int port, int counterId) {
        return totals[counterId][port];
    }

    void advance(int seconds) {
        for (int port = 0; port < ports; port++) {
            if (sweepsLeftInSpell[port]-- == 0) {
                startSpell(port);
            }
            double wobble = random.nextDouble(-1, 1);
            long words = (long) (seconds * wordsPerSecond[port] * (1 + noise[port] * wobble));
            double packetWords = wordsPerPacket[port] * (1 + noise[port] * random.nextDouble(-0.05, 0.05));
            long packets = 1 + (long) (words / packetWords);
            long multicast = random.nextInt(50) == 0 ? 1 : 0;
            add(port, TRANSMIT_DATA_BYTES, 4 * words);
            add(port, TRANSMIT_PACKETS, packets);
            add(port, MULTICAST_TRANSMIT_PACKETS, multicast);
            add(port, UNICAST_TRANSMIT_PACKETS, packets - multicast);
            add(port, TRANSMIT_WAIT, noise[port] > 0.1 ? (long) (words * 0.02 * random.nextDouble()) : 0);
            // The far end is read a few milliseconds earlier.
            double unseen = random.nextDouble(0.004, 0.006) / seconds;
            receive(port ^ 1, (long) (words * unseen), (long) ((packets - multicast) * unseen));
            if (port % PORTS_PER_FAULTY_ONE == 1 && random.nextInt(10) == 0) {
                add(port, SYMBOL_ERROR, random.nextInt(1, 30 * seconds));
            }
        }
    }

    private void startSpell(int port) {
        boolean idle = random.nextInt(5) < 2;
        sweepsLeftInSpell[port] = random.nextInt(60, 900);
        wordsPerSecond[port] = idle ? 144 : RATE.bytesPerSecond() / 8 * Math.pow(10, random.nextDouble(-3, 0));
        wordsPerPacket[port] = idle ? 72 : random.nextDouble(64, 1024);
        noise[port] = idle ? 0 : random.nextBoolean() ? 0.03 : 0.9;
    }

    private void receive(int port, long unseenWords, long unseenPackets) {
        follow(port, RECEIVE_DATA_BYTES, TRANSMIT_DATA_BYTES, 4 * unseenWords);
        follow(port, RECEIVE_PACKETS, TRANSMIT_PACKETS, unseenPackets);
        follow(port, UNICAST_RECEIVE_PACKETS, UNICAST_TRANSMIT_PACKETS, unseenPackets);
        follow(port, MULTICAST_RECEIVE_PACKETS, MULTICAST_TRANSMIT_PACKETS, 0);
    }

    private void follow(int port, Counter received, Counter sent, long behind) {
        totals[received.id()][port] = totals[sent.id()][port ^ 1] - behind;
    }

    private void add(int port, Counter counter, long increase) {
        totals[counter.id()][port] += increase;
    }

    private static long guidOf(int node) {
        return FIRST_GUID + 4L * node;
    }
}
