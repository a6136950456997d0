package org.fabtally.agent.cli;

import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;

/** A small history written by hand into a real store, a sweep every ten seconds, and commands run on it. */
final class Scenario {
    static final Instant START = Instant.parse("2026-03-01T12:00:00Z");
    static final LinkRate HDR = new LinkRate(4, Speed.HDR);

    private final Path directory;
    private final Store store;
    private final Map<Long, Node> newNodes = new LinkedHashMap<>();
    private final Map<PortKey, Port> newPorts = new LinkedHashMap<>();
    private final Map<PortKey, long[]> totals = new HashMap<>();
    private final Map<PortKey, Quality> flags = new HashMap<>();
    private final Map<PortKey, Long> lacking = new HashMap<>();
    private final Set<PortKey> silent = new HashSet<>();
    private final List<Event> events = new ArrayList<>();
    private Topology topology = Topology.EMPTY;
    private SweepBlock block = SweepBlock.EMPTY;
    private long sweeps;

    Scenario(Path directory) {
        this.directory = directory;
        this.store = Store.open(directory, StoreSettings.DEFAULTS.withClock(InstantSource.fixed(START)));
    }

    static PortKey port(long guid, int number) {
        return new PortKey(guid, number);
    }

    /** The time of a sweep, counted from zero, as a command takes it. */
    static String timeOf(int sweep) {
        return START.plusSeconds(10L * sweep).toString();
    }

    /** Adds or renames. A node's LID is its GUID over 16, and its port GUIDs follow its own. */
    Scenario node(long guid, NodeType type, String description) {
        int portCount = type == NodeType.SWITCH ? 36 : 1;
        newNodes.put(
                guid,
                new Node(
                        guid,
                        type,
                        portCount,
                        description,
                        description.strip(),
                        guid,
                        0x2c9,
                        1,
                        false,
                        true,
                        FabricKind.INFINIBAND));
        return this;
    }

    /** Discovery no longer reaches the node or its ports. */
    Scenario lose(long guid) {
        Node was = Objects.requireNonNull(topology.node(guid));
        newNodes.put(
                guid,
                new Node(
                        guid,
                        was.type(),
                        was.portCount(),
                        was.description(),
                        was.name(),
                        guid,
                        0x2c9,
                        1,
                        false,
                        false,
                        FabricKind.INFINIBAND));
        for (int id : topology.portIdsOf(guid)) {
            Port port = topology.port(id);
            set(port.key(), PortState.NOT_SEEN, Objects.requireNonNull(port.peer()), port.rate());
        }
        return this;
    }

    Scenario cable(PortKey a, PortKey b, LinkRate rate) {
        return set(a, PortState.ACTIVE, b, rate).set(b, PortState.ACTIVE, a, rate);
    }

    Scenario set(PortKey key, PortState state, PortKey peer, LinkRate rate) {
        return set(
                new Port(key, key.guid() + 1, (int) key.guid() / 16, 0, state, peer, rate, rate, List.of(), 0, false));
    }

    Scenario set(Port port) {
        newPorts.put(port.key(), port);
        return this;
    }

    Scenario add(PortKey port, Counter counter, long amount) {
        totals.computeIfAbsent(port, key -> new long[Counter.FIRST_SET_COUNT])[counter.id()] += amount;
        return this;
    }

    Scenario lacks(PortKey port, Counter counter) {
        lacking.merge(port, counter.bit(), (a, b) -> a | b);
        return this;
    }

    /** For the next sweep only. */
    Scenario flag(PortKey port, Quality quality) {
        flags.put(port, quality);
        return this;
    }

    /** For the next sweep only. */
    Scenario silence(PortKey port) {
        silent.add(port);
        return this;
    }

    Scenario event(Event.Kind kind, PortKey port, String text) {
        events.add(new Event(nextMs(), kind, port.guid(), port.number(), text));
        return this;
    }

    Scenario sweep() {
        long timeMs = nextMs();
        List<TopologyChange> changes = newNodes.isEmpty() && newPorts.isEmpty()
                ? List.of()
                : List.of(TopologyChange.pairingEnds(timeMs, newNodes.values(), newPorts.values()));
        topology = topology.apply(changes);
        SweepBlock.Builder next = block.next();
        int read = 0;
        for (int id = 0; id < topology.portCount(); id++) {
            PortKey key = topology.port(id).key();
            if (topology.port(id).state().isLinkUp() && !silent.contains(key)) {
                read++;
                next.read(
                        id,
                        timeMs,
                        Counter.FIRST_SET_BITS & ~lacking.getOrDefault(key, 0L),
                        flags.getOrDefault(key, Quality.CLEAN));
                for (Counter counter : Counter.FIRST_SET) {
                    next.setTotal(
                            counter.id(),
                            id,
                            totals.getOrDefault(key, new long[Counter.FIRST_SET_COUNT])[counter.id()]);
                }
            }
        }
        block = next.build();
        SweepInfo info =
                new SweepInfo(++sweeps, timeMs, 10_000, 1500, read, silent.size(), read, SweepInfo.Latency.NONE);
        store.append(
                new Recording(changes, new Sweep(info, List.of(block)), List.copyOf(events), Map.of()), () -> 1500);
        List.of(newNodes, newPorts, flags).forEach(Map::clear);
        silent.clear();
        events.clear();
        return this;
    }

    Scenario stop() {
        store.close();
        return this;
    }

    Outcome ask(String... words) {
        List<String> all = new ArrayList<>(List.of(words));
        all.add("--data=" + directory);
        return Outcome.of(ZoneOffset.UTC, all);
    }

    /** Asks about the range from the first sweep to the last. */
    Outcome askOverAll(String... words) {
        List<String> all = new ArrayList<>(List.of(words));
        all.addAll(List.of("--from", timeOf(0), "--to", timeOf((int) sweeps - 1)));
        return ask(all.toArray(String[]::new));
    }

    private long nextMs() {
        return START.toEpochMilli() + 10_000 * sweeps;
    }
}
