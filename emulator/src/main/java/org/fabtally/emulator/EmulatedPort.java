package org.fabtally.emulator;

import java.util.List;
import java.util.Optional;
import org.fabtally.emulator.hardware.Flow.Demand;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;

/**
 * What can be done to a port of an emulated fabric, and to its cable. On a switch, all that concerns addresses (LID,
 * keys, redirection) belongs to port 0, whichever port is asked.
 */
public final class EmulatedPort {
    final HardwarePort port;
    private final Subnet subnet;

    private EmulatedPort(HardwarePort port) {
        this.port = port;
        this.subnet = port.node.subnet;
    }

    /** Always the same one for a port. */
    static EmulatedPort of(HardwarePort port) {
        if (port.controls == null) {
            port.controls = new EmulatedPort(port);
        }
        return port.controls;
    }

    public PortKey key() {
        return port.key();
    }

    /** The far end of the cable, even while it is pulled. */
    public Optional<EmulatedPort> peer() {
        return Optional.ofNullable(port.peer).map(EmulatedPort::of);
    }

    public boolean isUp() {
        subnet.timeline.now();
        return port.up;
    }

    public LinkRate rate() {
        subnet.timeline.now();
        return port.rate;
    }

    /** Zero until the subnet manager has given one. */
    public int lid() {
        subnet.timeline.now();
        return port.endpoint().visibleLid();
    }

    public long portGuid() {
        return port.portGuid();
    }

    /** What only an Omni-Path fabric shows of this port. */
    public OmniPathPort omniPath() {
        return new OmniPathPort(port);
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
        long count = subnet.inHardwareUnit(counter, amount);
        change(() -> port.ledger().add(counter.id(), count));
    }

    /** Counts errors or wait ticks evenly, while the link is active and traffic is not stopped. */
    public void setCounterRate(Counter counter, double perSecond) {
        if (perSecond < 0 || counter.unit() == Counter.Unit.BYTES || counter.unit() == Counter.Unit.PACKETS) {
            throw new IllegalArgumentException("Cannot count " + perSecond + " " + counter.label() + " a second");
        }
        change(() -> port.ledger().setRate(subnet.timeline.now(), counter.id(), perSecond));
    }

    /** Waits for credits for this share of the time, in ticks that suit the link's present rate. */
    public void setWaitShare(double share) {
        change(() -> setCounterRate(Counter.TRANSMIT_WAIT, share * port.sendingBytesPerSecond() / port.bytesPerTick()));
    }

    /** Clears counters of both widths, as another tool would. With no arguments, all of them. */
    public void clearCounters(Counter... counters) {
        change(() -> port.clear(counters.length == 0 ? subnet.counters : List.of(counters)));
    }

    /** Answers "attribute not supported" for this port's counters alone. */
    public void refuseCounters(boolean refuse) {
        change(() -> port.countersRefused = refuse);
    }

    /** Takes the link down. Both ends count LinkDowned. */
    public void pullCable() {
        changeLink(() -> port.pulled = true);
    }

    public void restoreCable() {
        changeLink(() -> {
            port.pulled = false;
            if (port.peer != null) {
                port.peer.pulled = false;
            }
        });
    }

    /** Switches the port off as an administrator would: it reads Disabled, and its far end Polling. */
    public void setDisabled(boolean off) {
        changeLink(() -> port.disabled = off);
    }

    /** Runs the link at another rate, without taking it down. Its ends keep supporting the better one. */
    public void setLinkRate(LinkRate asked) {
        LinkRate newRate = subnet.dialect.adapt(asked);
        change(() -> {
            boolean better = newRate.bytesPerSecond() > port.supported.bytesPerSecond();
            List<HardwarePort> ends = port.peer == null ? List.of(port) : List.of(port, port.peer);
            for (HardwarePort end : ends) {
                end.rate = newRate;
                end.lanesDown = 0;
                end.supported = better ? newRate : end.supported;
            }
            ends.forEach(HardwarePort::restartTraffic);
        });
    }

    /** What this end alone says it supports, as a newer switch does that faces an older adapter. */
    public void setSupportedRate(LinkRate best) {
        change(() -> port.supported = subnet.dialect.adapt(best));
    }

    /** The P_Key table from index 0. The default is 0xFFFF alone, and on Omni-Path 0x8001, 0x7FFF, 0xFFFF. */
    public void setPkeys(int... pkeys) {
        change(() -> port.endpoint().pkeys = pkeys.clone());
    }

    /** At level 1 the key is hidden from those who lack it; at 2 and 3 their Gets are ignored. */
    public void setMKey(long key, int level) {
        change(() -> {
            port.endpoint().mKey = key;
            port.endpoint().mKeyLevel = level;
        });
    }

    /** Sends PerfMgt requests from each address to the next. Only the last one serves counters, and clears. */
    public void redirect(Redirect... hops) {
        change(() -> subnet.redirections.set(port.endpoint(), List.of(hops), false));
    }

    /** The last address sends requests back to the first, so none serves. */
    public void redirectInLoop(Redirect... hops) {
        change(() -> subnet.redirections.set(port.endpoint(), List.of(hops), true));
    }

    /** The port's own address serves again, and the others fall silent. */
    public void withdrawRedirect() {
        redirect();
    }

    private void offer(Demand newDemand) {
        change(() -> {
            port.demand = newDemand;
            port.restartTraffic();
        });
    }

    private void changeLink(Runnable step) {
        change(() -> {
            step.run();
            subnet.settle(port);
        });
    }

    private void change(Runnable step) {
        subnet.timeline.atOnce(step);
    }
}
