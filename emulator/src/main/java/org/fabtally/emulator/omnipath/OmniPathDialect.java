package org.fabtally.emulator.omnipath;

import java.util.List;
import java.util.OptionalLong;
import org.fabtally.emulator.Audit;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.emulator.blueprint.OmniPathParts;
import org.fabtally.emulator.hardware.Dialect;
import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.ManagerState;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.emulator.infiniband.SubnetAdministrator;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.emulator.mad.PathLayout;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;

public final class OmniPathDialect implements Dialect {
    /** The base version, and the class version of every native class. */
    static final int VERSION = 0x80;

    static final int MAD_BYTES_MAX = 2048;

    private static final int FLIT_BYTES = 8;
    private static final int[] USUAL_PKEYS = {0x8001, Endpoint.MEMBER_BITS, Endpoint.MANAGEMENT_PKEY};

    private static final List<Counter> ZEROED_AT_LINK_UP = List.of(
            Counter.RECEIVE_ERRORS,
            Counter.LINK_ERROR_RECOVERY,
            Counter.LOCAL_LINK_INTEGRITY_ERRORS,
            Counter.EXCESSIVE_BUFFER_OVERRUN_ERRORS);

    @Override
    public Agents agents(Subnet subnet, ManagerState manager, SubnetAdministrator administrator, Audit audit) {
        return new OmniPathAgents(subnet, manager, administrator, audit);
    }

    @Override
    public int madBytesMax() {
        return MAD_BYTES_MAX;
    }

    @Override
    public int lengthOf(Packet request, int givenBytes) {
        return request.baseVersion() == VERSION ? givenBytes : Packet.MAD_BYTES;
    }

    @Override
    public PathLayout pathOf(Packet directed) {
        return directed.baseVersion() == VERSION ? PathLayout.OMNI_PATH : PathLayout.INFINIBAND;
    }

    @Override
    public int portOf(Packet request) {
        return OmniPathPerformanceAgent.firstPort(request);
    }

    @Override
    public int dataShift() {
        return 3;
    }

    /** An adapter waits in flit times. A switch waits in cycles, which the vendor's manager converts by this factor. */
    @Override
    public int bytesPerTick(HardwarePort port) {
        return port.node.isSwitch ? FLIT_BYTES * 2 * (4 / port.sendingLanes()) : FLIT_BYTES;
    }

    @Override
    public int[] usualPkeys() {
        return USUAL_PKEYS;
    }

    @Override
    public LinkRate usualRate() {
        return OmniPathParts.USUAL_RATE;
    }

    @Override
    public LinkRate adapt(LinkRate rate) {
        return OmniPathParts.rate(rate);
    }

    @Override
    public NodePlan adapt(NodePlan plan) {
        return OmniPathParts.node(plan);
    }

    @Override
    public String factoryDescription(boolean isSwitch) {
        return isSwitch ? "OmniPth Switch" : "localhost hfi1_0";
    }

    @Override
    public OptionalLong registerValue(HardwarePort port, Counter counter, long trueCount) {
        return OmniPathRegister.ALL.stream()
                .filter(register -> register.counter() == counter)
                .mapToLong(register -> register.saturate(trueCount - port.wideZero()[counter.id()]))
                .findFirst();
    }

    /** A port without a ledger has never counted an error. */
    @Override
    public void onLinkUp(HardwarePort end) {
        if (end.ledger != null) {
            end.clear(ZEROED_AT_LINK_UP);
        }
    }

    @Override
    public void onPowerOff(HardwarePort port) {
        Subnet subnet = port.node.subnet;
        port.count(subnet.timeline.now(), subnet.scratch);
        port.omniPath().latches.rearm(-1, subnet.scratch);
    }
}
