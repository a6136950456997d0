package org.fabtally.emulator.hardware;

import java.util.OptionalLong;
import org.fabtally.emulator.Audit;
import org.fabtally.emulator.Exchange;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.emulator.infiniband.InfiniBandDialect;
import org.fabtally.emulator.infiniband.SubnetAdministrator;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.emulator.mad.PathLayout;
import org.fabtally.emulator.omnipath.OmniPathDialect;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.LinkRate;

/** All that differs between an InfiniBand fabric and an Omni-Path one. It holds no state. */
public interface Dialect {
    /** The management agents of one fabric's nodes. */
    interface Agents {
        /** Whether a node takes the request in at all. */
        boolean admit(Exchange exchange, HardwarePort target);

        /** Turns the request's attribute into the reply's, and returns the status. */
        int serve(Exchange exchange, HardwarePort target, long now);
    }

    static Dialect of(FabricKind kind) {
        return switch (kind) {
            case INFINIBAND -> new InfiniBandDialect();
            case OMNI_PATH -> new OmniPathDialect();
        };
    }

    Agents agents(Subnet subnet, ManagerState manager, SubnetAdministrator administrator, Audit audit);

    int madBytesMax();

    /** The length on the wire of a request of which the sender gave so many bytes. */
    int lengthOf(Packet request, int givenBytes);

    PathLayout pathOf(Packet directed);

    /** The port that a performance request names, or the lowest of several. */
    int portOf(Packet request);

    /** A data counter counts in units of 2 to this power bytes. */
    int dataShift();

    int bytesPerTick(HardwarePort port);

    int[] usualPkeys();

    LinkRate usualRate();

    /** The nearest that this fabric has, so that one script of faults can be played on either. */
    LinkRate adapt(LinkRate rate);

    NodePlan adapt(NodePlan plan);

    String factoryDescription(boolean isSwitch);

    /** What the counter's widest register holds, in hardware's unit. Empty if the port has none. */
    OptionalLong registerValue(HardwarePort port, Counter counter, long trueCount);

    void onLinkUp(HardwarePort end);

    /** Its counters have been cleared already. */
    void onPowerOff(HardwarePort port);
}
