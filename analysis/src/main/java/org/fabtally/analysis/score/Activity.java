package org.fabtally.analysis.score;

import java.util.BitSet;
import org.fabtally.analysis.image.Image;
import org.fabtally.analysis.image.Wiring;
import org.fabtally.analysis.wait.WaitTicks;
import org.fabtally.model.Counter;
import org.fabtally.model.Node;
import org.fabtally.model.Port;
import org.fabtally.model.PortState;
import org.fabtally.model.Topology;
import org.fabtally.model.VirtualLanes;
import org.fabtally.model.history.Increases;
import org.jspecify.annotations.Nullable;

/** What ports did over a range, as the figures that formulas are made of. A figure with no source is NaN. One thread only. */
public final class Activity {
    public static final long DATA = Counter.TRANSMIT_DATA_BYTES.bit() | Counter.RECEIVE_DATA_BYTES.bit();
    public static final long PACKETS = Counter.TRANSMIT_PACKETS.bit() | Counter.RECEIVE_PACKETS.bit();

    /** Two ends whose readings span times that differ by more than this share are not compared. */
    private static final double LIKE_SPANS = 0.1;

    private final Wiring wiring;
    private final Counts counts;
    private final Increases increases;
    private final WaitTicks ticks;
    private final @Nullable Activity[] lanes = new Activity[VirtualLanes.LIMIT];

    public Activity(Wiring wiring, Counts counts, WaitTicks ticks) {
        this.wiring = wiring;
        this.counts = counts;
        this.increases = counts.increases();
        this.ticks = ticks.on(wiring.topology());
    }

    /** Reads the ports and their far ends. */
    public static Activity of(Image image, BitSet ports, long counters, WaitTicks ticks) {
        return new Activity(image.wiring(), Counts.of(image, image.wiring().withFarEnds(ports), counters), ticks);
    }

    public Wiring wiring() {
        return wiring;
    }

    public Increases increases() {
        return increases;
    }

    /** The virtual lanes that have figures of their own. */
    int vls() {
        return counts.vls();
    }

    Activity ofVl(int vl) {
        Activity lane = lanes[vl];
        if (lane == null) {
            lane = new Activity(wiring, counts.ofVl(vl), ticks);
            lanes[vl] = lane;
        }
        return lane;
    }

    /** A gauge at the range's end. One that was read as the link went down says nothing about the cable. */
    public double level(int portId, Counter gauge) {
        double level = topology().port(portId).state().isLinkUp() ? counts.level(portId, gauge) : Double.NaN;
        return gauge == Counter.LINK_QUALITY && level == 0 ? Double.NaN : level;
    }

    boolean isOnSwitch(int portId) {
        Node node = topology().node(topology().port(portId).key().guid());
        return node != null && node.isSwitch();
    }

    public Topology topology() {
        return wiring.topology();
    }

    /** Active at the range's end, or read during it. */
    public boolean isLive(int portId) {
        return elapsedMs(portId) > 0 || topology().port(portId).state() == PortState.ACTIVE;
    }

    public long elapsedMs(int portId) {
        return increases.elapsedMs(portId);
    }

    public double increase(int portId, Counter counter) {
        return increases.has(portId, counter) ? unsigned(increases.increase(portId, counter)) : Double.NaN;
    }

    public double bytesPerSecond(int portId) {
        return sent(portId, Counter.TRANSMIT_DATA_BYTES, Counter.RECEIVE_DATA_BYTES);
    }

    public double packetsPerSecond(int portId) {
        return sent(portId, Counter.TRANSMIT_PACKETS, Counter.RECEIVE_PACKETS);
    }

    /** What the port sent, as a share of what it could. */
    public double utilization(int portId) {
        double capacity = wiring.capacity(portId);
        return capacity > 0 ? bytesPerSecond(portId) / capacity : Double.NaN;
    }

    /** Of the packets that it should have sent. */
    public double discardShare(int portId) {
        double discards = increase(portId, Counter.TRANSMIT_DISCARDS);
        return discards == 0 ? 0 : discards / (increase(portId, Counter.TRANSMIT_PACKETS) + discards);
    }

    /** The share of link time in which it had data and could not send. */
    public double waitShare(int portId) {
        return WaitTicks.shareOf(
                bytesIn(portId, increase(portId, Counter.TRANSMIT_WAIT)), wiring.capacity(portId), elapsedMs(portId));
    }

    /** Of the time that a port spent on data or in so many ticks, the share of the ticks. */
    double againstData(int portId, double waited, Counter data) {
        double bytes = bytesIn(portId, waited);
        return bytes == 0 ? 0 : bytes / (increase(portId, data) + bytes);
    }

    /** What it could have sent in so many ticks. */
    private double bytesIn(int portId, double waited) {
        Port port = topology().port(portId);
        return waited > 0 ? waited * ticks.bytesPerTick(port.key().guid(), port.rate()) : waited;
    }

    /** Whether the port waited, in ticks whose length is only assumed. */
    public boolean waitIsApproximate(int portId) {
        return increase(portId, Counter.TRANSMIT_WAIT) > 0
                && ticks.isAssumed(topology().port(portId).key().guid());
    }

    public static double unsigned(long bits) {
        return bits >= 0 ? (double) bits : bits + 0x1p64;
    }

    /** Both ends count the same traffic, so the far end stands in for a port that is silent or saturated. */
    private double sent(int portId, Counter transmit, Counter receive) {
        double own = increase(portId, transmit) * 1000 / elapsedMs(portId);
        int peerId = topology().peerIdOf(portId);
        if (peerId == Topology.NO_PORT
                || wiring.recabled().get(portId)
                || wiring.recabled().get(peerId)) {
            return own;
        }
        double far = increase(peerId, receive) * 1000 / elapsedMs(peerId);
        if (Double.isNaN(own) || Double.isNaN(far)) {
            return Double.isNaN(own) ? far : own;
        }
        long longerBy = elapsedMs(portId) - elapsedMs(peerId);
        if (Math.abs(longerBy) > LIKE_SPANS * elapsedMs(portId)) {
            return longerBy > 0 ? own : far;
        }
        return Math.max(own, far);
    }
}
