package org.fabtally.emulator.infiniband;

import java.util.OptionalLong;
import org.fabtally.emulator.Audit;
import org.fabtally.emulator.Exchange;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.emulator.hardware.Dialect;
import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.ManagerState;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.emulator.mad.PathLayout;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;

public final class InfiniBandDialect implements Dialect {
    private static final int[] USUAL_PKEYS = {Endpoint.MANAGEMENT_PKEY};

    private record InfiniBandAgents(
            SubnetAgent subnetAgent, PerformanceAgent performanceAgent, SubnetAdministrator administrator)
            implements Agents {
        @Override
        public boolean admit(Exchange exchange, HardwarePort target) {
            return exchange.mad.baseVersion() == 1;
        }

        @Override
        public int serve(Exchange exchange, HardwarePort target, long now) {
            Packet mad = exchange.mad;
            if (mad.classVersion() != (mad.managementClass() == Request.SA ? 2 : 1)) {
                return Packet.BAD_VERSION;
            }
            return switch (mad.managementClass()) {
                case Request.PERFMGT -> performanceAgent.serve(exchange, target.endpoint(), now);
                case Request.DIRECTED_SMP, Request.LID_SMP -> subnetAgent.serve(mad, target);
                case Request.SA -> administrator.serve(exchange, target.endpoint());
                default -> Packet.ATTRIBUTE_UNSUPPORTED;
            };
        }
    }

    @Override
    public Agents agents(Subnet subnet, ManagerState manager, SubnetAdministrator administrator, Audit audit) {
        return new InfiniBandAgents(
                new SubnetAgent(new NodeAttributes(subnet, manager), audit),
                new PerformanceAgent(subnet, audit),
                administrator);
    }

    @Override
    public int madBytesMax() {
        return Packet.MAD_BYTES;
    }

    @Override
    public int lengthOf(Packet request, int givenBytes) {
        return Packet.MAD_BYTES;
    }

    @Override
    public PathLayout pathOf(Packet directed) {
        return PathLayout.INFINIBAND;
    }

    @Override
    public int portOf(Packet request) {
        return request.u8(PerformanceAgent.PORT_SELECT);
    }

    @Override
    public int dataShift() {
        return 2;
    }

    @Override
    public int bytesPerTick(HardwarePort port) {
        return port.tick() == 7 ? 8 : 32 * port.rate.width();
    }

    @Override
    public int[] usualPkeys() {
        return USUAL_PKEYS;
    }

    @Override
    public LinkRate usualRate() {
        return Blueprint.HDR_4X;
    }

    @Override
    public LinkRate adapt(LinkRate rate) {
        return rate;
    }

    @Override
    public NodePlan adapt(NodePlan plan) {
        return plan;
    }

    @Override
    public String factoryDescription(boolean isSwitch) {
        return isSwitch ? "Quantum Mellanox Technologies" : "MT4123 ConnectX6 Mellanox Technologies";
    }

    @Override
    public OptionalLong registerValue(HardwarePort port, Counter counter, long trueCount) {
        Register register = port.node.registers.widest(counter);
        if (register == null) {
            return OptionalLong.empty();
        }
        long zero = (register.bits() == 64 ? port.wideZero() : port.narrowZero())[counter.id()];
        return OptionalLong.of(register.saturate(trueCount - zero));
    }

    @Override
    public void onLinkUp(HardwarePort end) {}

    @Override
    public void onPowerOff(HardwarePort port) {}
}
