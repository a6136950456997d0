package org.fabtally.emulator;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.fabtally.emulator.Flow.Demand;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.jspecify.annotations.Nullable;

/**
 * A port of an emulated fabric, and what can be done to it and its cable. On a switch, all that concerns addresses
 * (LID, keys, redirection) belongs to port 0, whichever port is asked.
 */
public final class EmulatedPort {
    final EmulatedNode node;
    final int number;
    private final Endpoint endpoint;
    final Flow sent = new Flow();
    final Flow received = new Flow();

    @Nullable
    EmulatedPort peer;

    @Nullable
    Ledger ledger;

    @Nullable
    OmniPathPort omniPath;

    long @Nullable [] lastRead;
    LinkRate rate;
    LinkRate supported;
    byte lanesDown;
    boolean up;
    boolean active;
    boolean disabled;
    boolean countersRefused;
    private boolean pulled;
    private Demand demand;

    EmulatedPort(EmulatedNode node, int number, @Nullable EmulatedPort portZero) {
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

    /** The far end of the cable, even while it is pulled. */
    public Optional<EmulatedPort> peer() {
        return Optional.ofNullable(peer);
    }

    public boolean isUp() {
        node.subnet.timeline.now();
        return up;
    }

    public LinkRate rate() {
        node.subnet.timeline.now();
        return rate;
    }

    /** Zero until the subnet manager has given one. */
    public int lid() {
        node.subnet.timeline.now();
        return endpoint.visibleLid();
    }

    public long portGuid() {
        return node.plan.portGuid(number) - node.guid() + node.shownGuid;
    }

    /** What only an Omni-Path fabric shows of this port. */
    public OmniPathPort omniPath() {
        if (omniPath == null) {
            omniPath = new OmniPathPort(this);
        }
        return omniPath;
    }

    /** Sends exactly this much, or all that the link carries if that is less. The far end receives it. */
    public void setTraffic(double bytesPerSecond) {
        offer(new Demand(0, 0, Math.max(0, bytesPerSecond)));
    }

    /** Sends in idle, steady and bursty phases between two shares of the link. The default is 0 to 1. */
    public void setLoad(double least, double most) {
        if (least < 0 || most < least || most > 1) {
            throw new IllegalArgumentException("Not a range of shares: " + least + " to " + most);
        }
        offer(new Demand(least, most - least, -1));
    }

    /** Counts this much more in this one counter. The amount is unsigned. Data comes in 4s of bytes, or on Omni-Path 8s. */
    public void add(Counter counter, long amount) {
        long count = node.subnet.inHardwareUnit(counter, amount);
        change(() -> ledger().add(counter.id(), count));
    }

    /** Counts errors or wait ticks evenly, while the link is active and traffic is not stopped. */
    public void setCounterRate(Counter counter, double perSecond) {
        if (perSecond < 0 || counter.unit() == Counter.Unit.BYTES || counter.unit() == Counter.Unit.PACKETS) {
            throw new IllegalArgumentException("Cannot count " + perSecond + " " + counter.label() + " a second");
        }
        change(() -> ledger().setRate(node.subnet.timeline.now(), counter.id(), perSecond));
    }

    /** Waits for credits for this share of the time, in ticks that suit the link's present rate. */
    public void setWaitShare(double share) {
        change(() -> setCounterRate(Counter.TRANSMIT_WAIT, share * sendingBytesPerSecond() / bytesPerTick()));
    }

    /** Clears counters of both widths, as another tool would. With no arguments, all of them. */
    public void clearCounters(Counter... counters) {
        change(() -> {
            long[] counts = node.subnet.scratch;
            count(node.subnet.timeline.now(), counts);
            for (Counter counter : counters.length == 0 ? node.subnet.counters : List.of(counters)) {
                clearAt(counter.id(), counts[counter.id()]);
            }
        });
    }

    /** Answers "attribute not supported" for this port's counters alone. */
    public void refuseCounters(boolean refuse) {
        change(() -> countersRefused = refuse);
    }

    /** Takes the link down. Both ends count LinkDowned. */
    public void pullCable() {
        changeLink(() -> pulled = true);
    }

    public void restoreCable() {
        changeLink(() -> {
            pulled = false;
            if (peer != null) {
                peer.pulled = false;
            }
        });
    }

    /** Switches the port off as an administrator would: it reads Disabled, and its far end Polling. */
    public void setDisabled(boolean off) {
        changeLink(() -> disabled = off);
    }

    /** Runs the link at another rate, without taking it down. Its ends keep supporting the better one. */
    public void setLinkRate(LinkRate asked) {
        LinkRate newRate = node.subnet.dialect.adapt(asked);
        change(() -> {
            boolean better = newRate.bytesPerSecond() > supported.bytesPerSecond();
            List<EmulatedPort> ends = peer == null ? List.of(this) : List.of(this, peer);
            for (EmulatedPort end : ends) {
                end.rate = newRate;
                end.lanesDown = 0;
                end.supported = better ? newRate : end.supported;
            }
            ends.forEach(EmulatedPort::restartTraffic);
        });
    }

    /** What this end alone says it supports, as a newer switch does that faces an older adapter. */
    public void setSupportedRate(LinkRate best) {
        change(() -> supported = node.subnet.dialect.adapt(best));
    }

    /** The P_Key table from index 0. The default is 0xFFFF alone, and on Omni-Path 0x8001, 0x7FFF, 0xFFFF. */
    public void setPkeys(int... pkeys) {
        change(() -> endpoint.pkeys = pkeys.clone());
    }

    /** At level 1 the key is hidden from those who lack it; at 2 and 3 their Gets are ignored. */
    public void setMKey(long key, int level) {
        change(() -> {
            endpoint.mKey = key;
            endpoint.mKeyLevel = level;
        });
    }

    /** Sends PerfMgt requests from each address to the next. Only the last one serves counters, and clears. */
    public void redirect(Redirect... hops) {
        change(() -> node.subnet.redirections.set(endpoint, List.of(hops), false));
    }

    /** The last address sends requests back to the first, so none serves. */
    public void redirectInLoop(Redirect... hops) {
        change(() -> node.subnet.redirections.set(endpoint, List.of(hops), true));
    }

    /** The port's own address serves again, and the others fall silent. */
    public void withdrawRedirect() {
        redirect();
    }

    Endpoint endpoint() {
        return endpoint;
    }

    boolean ownsLid() {
        return endpoint.port == this;
    }

    boolean canLink() {
        return node.powered && !disabled && (number == 0 || (peer != null && !pulled));
    }

    /** PortSamplesControl's tick, one for the whole node: those from HDR on count in 8 bytes, older ones in 32 for each lane. */
    int tick() {
        for (int other = 1; other <= node.plan.portCount(); other++) {
            EmulatedPort port = node.port(other);
            if (port.peer != null && port.supported.speed().compareTo(Speed.HDR) >= 0) {
                return 7;
            }
        }
        return 31;
    }

    private int bytesPerTick() {
        return node.subnet.dialect.bytesPerTick(this);
    }

    int receivingLanes() {
        return rate.width() - lanesDown;
    }

    int sendingLanes() {
        return rate.width() - (peer == null ? 0 : peer.lanesDown);
    }

    private double sendingBytesPerSecond() {
        return new LinkRate(sendingLanes(), rate.speed()).bytesPerSecond();
    }

    /** The true counts at which the 64-bit registers were last cleared, by counter id. Not to be written to. */
    long[] wideZero() {
        return ledger == null ? Ledger.NEVER_CLEARED : ledger.wideZero;
    }

    /** Clears every register of one counter, whose true count is given. */
    void clearAt(int id, long count) {
        ledger().narrowZero[id] = count;
        ledger().wideZero[id] = count;
        ledger().detailZero[id] = count;
        if (omniPath != null && omniPath.lanes != null) {
            omniPath.lanes.clearAt(id, count);
        }
    }

    void noteRead(int id, long count) {
        if (lastRead == null) {
            lastRead = new long[Counter.COUNT];
        }
        lastRead[id] = count;
    }

    Ledger ledger() {
        if (ledger == null) {
            ledger = new Ledger(node.subnet.counters.size(), active && node.subnet.trafficFlows);
        }
        return ledger;
    }

    /** Everything ever counted, by counter id, with data in hardware's unit. */
    void count(long nowNanos, long[] counts) {
        Arrays.fill(counts, 0);
        int wordShift = node.subnet.dataShift - 2;
        sent.count(nowNanos, Flow.SENT, wordShift, counts);
        received.count(nowNanos, Flow.RECEIVED, wordShift, counts);
        if (ledger != null) {
            ledger.addTo(nowNanos, counts);
        }
    }

    /** Makes what this port sends, and so what its far end receives, follow the link's present state. */
    void restartTraffic() {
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

    void removeCable() {
        EmulatedPort other = peer;
        if (other != null) {
            pullCable();
            for (EmulatedPort end : List.of(this, other)) {
                end.peer = null;
                end.pulled = false;
            }
        }
    }

    private void offer(Demand newDemand) {
        change(() -> {
            demand = newDemand;
            restartTraffic();
        });
    }

    private void changeLink(Runnable step) {
        change(() -> {
            step.run();
            node.subnet.settle(this);
        });
    }

    private void change(Runnable step) {
        node.subnet.timeline.atOnce(step);
    }

    private static long mix(long value) {
        long mixed = (value ^ value >>> 32) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L;
        return mixed ^ mixed >>> 32;
    }
}
