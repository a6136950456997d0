package org.fabtally.emulator.hardware;

import java.util.Arrays;
import java.util.List;
import org.fabtally.emulator.EmulatedPort;
import org.fabtally.emulator.hardware.Flow.Demand;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.jspecify.annotations.Nullable;

/** The state of one port: its link, its traffic and its true counts. Agents read it, and controls change it. */
public final class HardwarePort {
    public final HardwareNode node;
    public final int number;
    private final Endpoint endpoint;
    public final Flow sent = new Flow();
    public final Flow received = new Flow();

    public @Nullable HardwarePort peer;

    public @Nullable Ledger ledger;

    @Nullable
    OmniPathState omniPath;

    public @Nullable EmulatedPort controls;

    public long @Nullable [] lastRead;
    public LinkRate rate;
    public LinkRate supported;
    public byte lanesDown;
    public boolean up;
    public boolean active;
    public boolean disabled;
    public boolean countersRefused;
    public boolean pulled;
    public Demand demand;

    HardwarePort(HardwareNode node, int number, @Nullable HardwarePort portZero) {
        this.node = node;
        this.number = number;
        this.rate = node.subnet.dialect.usualRate();
        this.supported = rate;
        this.demand = number == 0 ? Demand.IDLE : Demand.BUSY;
        this.endpoint = portZero != null ? portZero.endpoint : new Endpoint(node, this);
    }

    public PortKey key() {
        return new PortKey(node.guid(), number);
    }

    public long portGuid() {
        return node.plan.portGuid(number) - node.guid() + node.shownGuid;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public boolean ownsLid() {
        return endpoint.port == this;
    }

    boolean canLink() {
        return node.powered && !disabled && (number == 0 || (peer != null && !pulled));
    }

    /** PortSamplesControl's tick, one for the whole node: those from HDR on count in 8 bytes, older ones in 32 for each lane. */
    public int tick() {
        for (int other = 1; other <= node.plan.portCount(); other++) {
            HardwarePort port = node.port(other);
            if (port.peer != null && port.supported.speed().compareTo(Speed.HDR) >= 0) {
                return 7;
            }
        }
        return 31;
    }

    public int bytesPerTick() {
        return node.subnet.dialect.bytesPerTick(this);
    }

    public int receivingLanes() {
        return rate.width() - lanesDown;
    }

    public int sendingLanes() {
        return rate.width() - (peer == null ? 0 : peer.lanesDown);
    }

    public double sendingBytesPerSecond() {
        return new LinkRate(sendingLanes(), rate.speed()).bytesPerSecond();
    }

    /** The true counts at which the 64-bit registers were last cleared, by counter id. Not to be written to. */
    public long[] wideZero() {
        return ledger == null ? Ledger.NEVER_CLEARED : ledger.wideZero;
    }

    public long[] narrowZero() {
        return ledger == null ? Ledger.NEVER_CLEARED : ledger.narrowZero;
    }

    public long[] detailZero() {
        return ledger == null ? Ledger.NEVER_CLEARED : ledger.detailZero;
    }

    /** Clears every register of one counter, whose true count is given. */
    public void clearAt(int id, long count) {
        ledger().narrowZero[id] = count;
        ledger().wideZero[id] = count;
        ledger().detailZero[id] = count;
        if (omniPath != null && omniPath.lanes != null) {
            omniPath.lanes.clearAt(id, count);
        }
    }

    public void noteRead(int id, long count) {
        if (lastRead == null) {
            lastRead = new long[Counter.COUNT];
        }
        lastRead[id] = count;
    }

    public Ledger ledger() {
        if (ledger == null) {
            ledger = new Ledger(node.subnet.counters.size(), active && node.subnet.trafficFlows);
        }
        return ledger;
    }

    /** Everything ever counted, by counter id, with data in hardware's unit. */
    public void count(long nowNanos, long[] counts) {
        Arrays.fill(counts, 0);
        int wordShift = node.subnet.dataShift - 2;
        sent.count(nowNanos, Flow.SENT, wordShift, counts);
        received.count(nowNanos, Flow.RECEIVED, wordShift, counts);
        if (ledger != null) {
            ledger.addTo(nowNanos, counts);
        }
    }

    /** Makes what this port sends, and so what its far end receives, follow the link's present state. */
    public void restartTraffic() {
        Subnet subnet = node.subnet;
        long now = subnet.timeline.now();
        boolean flowing = active && subnet.trafficFlows;
        Demand offered = flowing ? demand : Demand.NONE;
        long seed = mix(mix(subnet.seed ^ mix(node.guid())) + number);
        Flow farEnd = peer != null ? peer.received : received;
        sent.change(now, offered, seed, sendingBytesPerSecond(), bytesPerTick(), subnet.scratch);
        farEnd.change(now, offered, seed, sendingBytesPerSecond(), bytesPerTick(), subnet.scratch);
        if (ledger != null) {
            ledger.setRunning(now, flowing);
        }
    }

    /** Call with the timeline held. */
    public void removeCable() {
        HardwarePort other = peer;
        if (other != null) {
            pulled = true;
            node.subnet.settle(this);
            for (HardwarePort end : List.of(this, other)) {
                end.peer = null;
                end.pulled = false;
            }
        }
    }

    private static long mix(long value) {
        long mixed = (value ^ value >>> 32) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L;
        return mixed ^ mixed >>> 32;
    }

    public OmniPathState omniPath() {
        if (omniPath == null) {
            omniPath = new OmniPathState();
        }
        return omniPath;
    }

    /** Clears every register of these counters. Call with the timeline held. */
    public void clear(List<Counter> counters) {
        long[] counts = node.subnet.scratch;
        count(node.subnet.timeline.now(), counts);
        counters.forEach(counter -> clearAt(counter.id(), counts[counter.id()]));
    }
}
