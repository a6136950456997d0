package org.fabtally.emulator;

import java.util.OptionalLong;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;

final class InfiniBandDialect implements Dialect {
    private static final int[] USUAL_PKEYS = {Endpoint.MANAGEMENT_PKEY};

    private record InfiniBandAgents(
            SubnetAgent subnetAgent, PerformanceAgent performanceAgent, SubnetAdministrator administrator)
            implements Agents {
        @Override
        public boolean admit(Exchange exchange, EmulatedPort target) {
            return exchange.mad.baseVersion() == 1;
        }

        @Override
        public int serve(Exchange exchange, EmulatedPort target, long now) {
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
    public Agents agents(Subnet subnet, SubnetManager manager, SubnetAdministrator administrator, Audit audit) {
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
    public int bytesPerTick(EmulatedPort port) {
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
    public OptionalLong registerValue(EmulatedPort port, Counter counter, long trueCount) {
        Register register = port.node.registers.widest(counter);
        if (register == null) {
            return OptionalLong.empty();
        }
        Ledger ledger = port.ledger;
        long zero = ledger == null ? 0 : (register.bits() == 64 ? ledger.wideZero : ledger.narrowZero)[counter.id()];
        return OptionalLong.of(register.saturate(trueCount - zero));
    }

    @Override
    public void onLinkUp(EmulatedPort end) {}

    @Override
    public void onPowerOff(EmulatedPort port) {}
}
