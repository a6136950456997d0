package org.fabtally.emulator;

import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.OmniPathState;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.emulator.hardware.VirtualLanes;
import org.fabtally.model.Counter;

/** What only Omni-Path shows of a port: link quality, lanes down, ErrorInfo and counts by VL.  */
public final class OmniPathPort {
    private final HardwarePort port;
    private final OmniPathState state;
    private final Subnet subnet;

    OmniPathPort(HardwarePort port) {
        this.port = port;
        this.state = port.omniPath();
        this.subnet = port.node.subnet;
    }

    /** From 5, excellent, to 1, bad; zero while the link is down. */
    public int linkQuality() {
        subnet.timeline.now();
        return OmniPathState.linkQualityOf(port);
    }

    /** What this end shows while its link is up. The field has room for 0 to 7. */
    public void setLinkQuality(int quality) {
        if (quality < 0 || quality > 7) {
            throw new IllegalArgumentException("Link quality has three bits, too few for " + quality);
        }
        subnet.timeline.atOnce(() -> state.linkQuality = quality);
    }

    public int lanesDown() {
        subnet.timeline.now();
        return port.lanesDown;
    }

    /** This end receives on so many lanes fewer, and the far end sends on as few, until the link next goes down. */
    public void setLanesDown(int count) {
        if (count < 0 || count >= EmulatedPort.of(port).rate().width()) {
            throw new IllegalArgumentException("A " + port.rate + " link cannot run with " + count + " lanes down");
        }
        subnet.timeline.atOnce(() -> {
            port.lanesDown = (byte) count;
            if (port.peer != null) {
                port.peer.restartTraffic();
            }
        });
    }

    /** Counts one error with this cause, which later errors of its kind have too. */
    public void raise(ErrorCause cause) {
        subnet.timeline.atOnce(() -> {
            setCause(cause);
            EmulatedPort.of(port).add(cause.record.counter(), 1);
        });
    }

    /** The cause of later errors of its kind. A record that is valid keeps its own until it is re-armed. */
    public void setCause(ErrorCause cause) {
        state.latches.setCause(cause, counts());
    }

    public boolean isLatched(ErrorSlot record) {
        return state.latches.isLatched(record, counts());
    }

    /** Re-arms every record, as another tool would. */
    public void rearm() {
        state.latches.rearm(-1, counts());
    }

    /** How this port's counts divide among VLs 0 to 7 and, ninth, VL 15 from now on. The default is 3, 1. */
    public void setVlWeights(int... weights) {
        long[] counts = counts();
        lanes().setWeights(weights, counts);
    }

    /** Like {@link EmulatedPort#add}, with all of it on one VL. */
    public void addOnVl(int vl, Counter counter, long amount) {
        VirtualLanes.check(vl);
        subnet.timeline.atOnce(() -> {
            EmulatedPort.of(port).add(counter, amount);
            lanes().add(vl, counter.id(), subnet.inHardwareUnit(counter, amount));
        });
    }

    /** A VL's part of {@link EmulatedFabric#trueCount}. */
    public long trueVlCount(int vl, Counter counter) {
        VirtualLanes.check(vl);
        long count = counts()[counter.id()];
        return subnet.inUnit(
                counter,
                state.lanes != null
                        ? state.lanes.count(vl, counter.id(), count)
                        : VirtualLanes.shown(port, vl, 0, count, 0));
    }

    private VirtualLanes lanes() {
        if (state.lanes == null) {
            state.lanes = new VirtualLanes(port.wideZero());
        }
        return state.lanes;
    }

    private long[] counts() {
        port.count(subnet.timeline.now(), subnet.scratch);
        return subnet.scratch;
    }
}
