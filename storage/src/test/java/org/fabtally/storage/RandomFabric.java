package org.fabtally.storage;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.FabricKind;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Quality;
import org.fabtally.model.Speed;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.Recording;

/**
 * Recordings that follow from a seed, with all that makes storing hard: ports that join late or fall silent, counters
 * that come and go, flags, odd byte counts, and totals beyond 2^63. The golden directory depends on this very sequence.
 */
final class RandomFabric {
    static final long START_MS = 1_800_000_000_000L;

    private static final long OPTIONAL = Counter.QP1_DROPPED.bit()
            | Counter.UNICAST_TRANSMIT_PACKETS.bit()
            | Counter.UNICAST_RECEIVE_PACKETS.bit()
            | Counter.TRANSMIT_WAIT.bit();

    private final Random random;
    private final int portsMax;
    private final long[] silentUntil;
    private final long[] level;
    private int ports;
    private List<SweepBlock> blocks = List.of();
    private long id;
    private long timeMs = START_MS;

    RandomFabric(long seed, int portsMax) {
        this.random = new Random(seed);
        this.portsMax = portsMax;
        silentUntil = new long[portsMax];
        level = new long[portsMax];
    }

    Recording next(long intervalMs) {
        id++;
        timeMs += intervalMs;
        List<TopologyChange> changes = changes();
        List<SweepBlock> next = new ArrayList<>();
        Map<Integer, byte[]> notes = new HashMap<>();
        for (int first = 0; first < ports; first += SweepBlock.PORTS) {
            SweepBlock before = next.size() < blocks.size() ? blocks.get(next.size()) : SweepBlock.EMPTY;
            SweepBlock.Builder block = before.next();
            for (int port = first; port < Math.min(ports, first + SweepBlock.PORTS); port++) {
                read(port, before, block, notes);
            }
            next.add(block.build());
        }
        blocks = next;
        List<Event> events = random.nextInt(5) > 0
                ? List.of()
                : List.of(new Event(timeMs - random.nextInt(2), Event.Kind.LINK_DOWN, -id, 3, "sweep " + id + " é\n"));
        SweepInfo info =
                new SweepInfo(id, timeMs, intervalMs, id * 7, ports, 1, id * 2, new SweepInfo.Latency(1, 2, 3, 4));
        return new Recording(changes, new Sweep(info, blocks), events, notes);
    }

    private List<TopologyChange> changes() {
        List<Node> nodes = new ArrayList<>();
        List<Port> changed = new ArrayList<>();
        int wanted = id == 1 ? portsMax / 2 : random.nextInt(12) == 0 ? ports + random.nextInt(portsMax / 4 + 1) : 0;
        for (; ports < Math.min(wanted, portsMax); ports++) {
            nodes.add(new Node(
                    guid(ports),
                    NodeType.ADAPTER,
                    1,
                    " n" + ports,
                    "n" + ports,
                    7,
                    0x2c9,
                    4123,
                    false,
                    true,
                    FabricKind.INFINIBAND));
            changed.add(port(ports));
        }
        for (int i = random.nextInt(6) == 0 ? random.nextInt(ports) : 0; i > 0; i--) {
            changed.add(port(i));
        }
        return changed.isEmpty() ? List.of() : List.of(new TopologyChange(timeMs - 1, nodes, changed));
    }

    private static long guid(int port) {
        return 0xF000_0000_0000_0000L + port;
    }

    private Port port(int port) {
        PortKey peer = port % 7 == 6 ? null : new PortKey(guid(port ^ 1), 1);
        LinkRate rate = new LinkRate(4, Speed.HDR);
        PortState state = random.nextBoolean() ? PortState.ACTIVE : PortState.DOWN;
        return new Port(
                new PortKey(guid(port), 1),
                port,
                random.nextInt(49152),
                0,
                state,
                peer,
                rate,
                rate,
                List.of(0xFFFF, 1),
                0,
                false);
    }

    private void read(int port, SweepBlock before, SweepBlock.Builder block, Map<Integer, byte[]> notes) {
        int slot = port % SweepBlock.PORTS;
        if (random.nextInt(60) == 0) {
            silentUntil[port] = id + random.nextInt(random.nextInt(4) == 0 ? 200 : 4);
        }
        if (id < silentUntil[port]) {
            return;
        }
        boolean first = before.readAtMs(slot) == 0;
        long supported = first ? Counter.FIRST_SET_BITS & ~(port % 3 == 0 ? OPTIONAL : 0) : before.supported(slot);
        if (random.nextInt(50) == 0) {
            supported ^= OPTIONAL & random.nextLong();
        }
        if (first || random.nextInt(30) == 0) {
            level[port] = random.nextInt(3) == 0 ? 0 : 1L << random.nextInt(36);
            notes.put(port, ByteBuffer.allocate(12).putInt(port).putLong(id).array());
        }
        long[] increases = increases(port);
        for (Counter counter : Counter.in(supported)) {
            long total = before.total(counter.id(), slot);
            long start = total == 0 && port % 5 == 0 ? random.nextLong() >>> random.nextInt(40) & ~(1L << 62) : total;
            block.setTotal(counter.id(), slot, start + increases[counter.id()]);
        }
        block.read(slot, timeMs + random.nextInt(40), supported, quality(port, !first && !before.wasRead(slot)));
    }

    private long[] increases(int port) {
        long[] increases = new long[Counter.FIRST_SET_COUNT];
        for (int way = 0; way < 2; way++) {
            int sender = port < ports - 1 ? port ^ way : port;
            long words = Math.round(level[sender] * (1 + random.nextDouble() / 50));
            long bytes = words * 4;
            increases[Counter.TRANSMIT_DATA_BYTES.id() + way] = bytes + (random.nextInt(400) == 0 ? 1 : 0);
            long multicast = random.nextInt(20) == 0 ? 1 : 0;
            increases[Counter.TRANSMIT_PACKETS.id() + way] = bytes / 2000 + multicast;
            increases[Counter.UNICAST_TRANSMIT_PACKETS.id() + way] = bytes / 2000 + (random.nextInt(300) == 0 ? 1 : 0);
            increases[Counter.MULTICAST_TRANSMIT_PACKETS.id() + way] = multicast;
        }
        increases[Counter.TRANSMIT_WAIT.id()] = port % 4 == 1 ? random.nextInt(1_000_000) : 0;
        if (random.nextInt(100) == 0) {
            increases[random.nextInt(Counter.FIRST_SET_COUNT)] += 1L << random.nextInt(48);
        }
        return increases;
    }

    private Quality quality(int port, boolean gap) {
        long saturated = port % 11 == 0 ? Counter.TRANSMIT_WAIT.bit() : 0;
        if (random.nextInt(200) > 0) {
            return new Quality(saturated, 0, 0, 0, gap);
        }
        return new Quality(saturated, someCounter(), someCounter(), someCounter(), gap);
    }

    private long someCounter() {
        return 1L << random.nextInt(40) & Counter.FIRST_SET_BITS;
    }
}
