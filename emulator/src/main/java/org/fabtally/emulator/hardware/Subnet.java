package org.fabtally.emulator.hardware;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;

/** The state that all parts of one fabric share, and the rules by which its links come and go. */
public final class Subnet {
    public final Dialect dialect;
    final int dataShift;

    /** The counters of which a port keeps the truth. */
    public final List<Counter> counters;

    final long seed;
    public final Timeline timeline;
    public final SplittableRandom random;
    public final List<HardwareNode> nodes = new ArrayList<>();
    public final Lids lids = new Lids();
    public final Redirections redirections = new Redirections(lids);
    public final long[] scratch = new long[Counter.COUNT];

    public boolean trafficFlows = true;
    public boolean managerPresent = true;

    public boolean remembersReads;

    private boolean islandsStale = true;

    public Subnet(FabricKind kind, long seed, LongSupplier nanoClock) {
        this.dialect = Dialect.of(kind);
        this.counters = Counter.ALL.subList(0, kind.idLimit());
        this.dataShift = dialect.dataShift();
        this.seed = seed;
        this.timeline = new Timeline(nanoClock);
        this.random = new SplittableRandom(seed);
    }

    /** Data in bytes, from the unit that hardware counts it in. Unsigned, and it stops at all ones. */
    public long inUnit(Counter counter, long count) {
        if (counter.unit() != Counter.Unit.BYTES) {
            return count;
        }
        return count >>> (Long.SIZE - dataShift) != 0 ? -1 : count << dataShift;
    }

    public long inHardwareUnit(Counter counter, long amount) {
        long count = counter.unit() == Counter.Unit.BYTES ? amount >>> dataShift : amount;
        if (inUnit(counter, count) != amount) {
            throw new IllegalArgumentException(
                    "Hardware counts data in units of " + (1 << dataShift) + " bytes, not " + amount);
        }
        return count;
    }

    public void forEachPort(Consumer<HardwarePort> action) {
        nodes.forEach(node -> node.ports().forEach(action));
    }

    public List<Endpoint> endpoints() {
        List<Endpoint> endpoints = new ArrayList<>();
        forEachPort(port -> {
            if (port.ownsLid() && port.endpoint().lid != 0) {
                endpoints.add(port.endpoint());
            }
        });
        return endpoints;
    }

    /** Brings a link up or down to match its cable and the power at its ends. Call with the timeline held. */
    public void settle(HardwarePort port) {
        HardwarePort peer = port.peer != null ? port.peer : port;
        boolean up = port.canLink() && peer.canLink();
        if (up == port.up) {
            return;
        }
        long now = timeline.now();
        for (HardwarePort end : peer == port ? List.of(port) : List.of(port, peer)) {
            end.up = up;
            end.active = false;
            end.node.linkChangedNanos = now;
            end.lanesDown = 0;
            if (up) {
                dialect.onLinkUp(end);
            } else if (end.node.powered) {
                end.ledger().add(Counter.LINK_DOWNED.id(), 1);
            }
        }
        islandsStale = true;
        if (!up) {
            port.restartTraffic();
            peer.restartTraffic();
        } else {
            activate(port);
        }
    }

    /** What a subnet manager does for a link that has come up. */
    public void activate(HardwarePort port) {
        if (!managerPresent || !port.up || port.active) {
            return;
        }
        HardwarePort peer = port.peer != null ? port.peer : port;
        for (HardwarePort end : List.of(port, peer)) {
            end.active = true;
            Endpoint endpoint = end.endpoint();
            endpoint.configured = true;
            if (endpoint.lid == 0) {
                lids.giveAny(endpoint);
            }
        }
        islandsStale = true;
        port.restartTraffic();
        peer.restartTraffic();
    }

    /** Whether a LID-routed packet gets from one to the other: over active links, and through switches only. */
    public boolean connects(Endpoint from, Endpoint to) {
        if (islandsStale) {
            findIslands();
        }
        return from.island == to.island && from.island != 0;
    }

    private void findIslands() {
        List<Endpoint> endpoints = endpoints();
        forEachPort(port -> port.endpoint().island = 0);
        int islands = 0;
        ArrayDeque<Endpoint> frontier = new ArrayDeque<>();
        for (Endpoint start : endpoints) {
            if (start.island == 0 && start.port.active) {
                start.island = ++islands;
                frontier.add(start);
            }
            while (!frontier.isEmpty()) {
                Endpoint at = frontier.remove();
                for (HardwarePort exit : at.node.isSwitch ? at.node.ports() : List.of(at.port)) {
                    if (exit.active && exit.peer != null && exit.peer.endpoint().island == 0) {
                        exit.peer.endpoint().island = islands;
                        frontier.add(exit.peer.endpoint());
                    }
                }
            }
        }
        islandsStale = false;
    }
}
