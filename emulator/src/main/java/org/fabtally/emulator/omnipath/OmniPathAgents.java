package org.fabtally.emulator.omnipath;

import org.fabtally.emulator.Audit;
import org.fabtally.emulator.Audit.Incident;
import org.fabtally.emulator.Exchange;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.hardware.Dialect;
import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.ManagerState;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.emulator.infiniband.SubnetAdministrator;
import org.fabtally.emulator.mad.Packet;

/** Checks a request's P_Key and versions as an Omni-Path node does, and hands it to the agent of its class. */
final class OmniPathAgents implements Dialect.Agents {

    private static final int SA_NODE_RECORD = 0x11;
    private static final int SA_SERVICE_RECORD = 0x31;
    private static final int SA_PATH_RECORD = 0x35;
    private static final int CLASS_PORT_INFO_BYTES = 80;
    private static final int RESPONSE_TIME = 18;

    private final OmniPathAdministrator nativeAdministrator;
    private final SubnetAdministrator administrator;
    private final Audit audit;
    private final OmniPathSubnetAgent subnetAgent;
    private final OmniPathPerformanceAgent performanceAgent;

    OmniPathAgents(Subnet subnet, ManagerState manager, SubnetAdministrator administrator, Audit audit) {
        this.nativeAdministrator = new OmniPathAdministrator(subnet, manager);
        this.administrator = administrator;
        this.audit = audit;
        this.subnetAgent = new OmniPathSubnetAgent(subnet, manager, audit);
        this.performanceAgent = new OmniPathPerformanceAgent(subnet, audit);
    }

    /** Only a full member of the management partition may ask another port's agents. Any member may ask the SA. */
    @Override
    public boolean admit(Exchange exchange, HardwarePort target) {
        Packet mad = exchange.mad;
        if (mad.baseVersion() != 1 && mad.baseVersion() != OmniPathDialect.VERSION) {
            return false;
        }
        Endpoint endpoint = target.endpoint();
        int pkey = exchange.pkey();
        boolean limitedWillDo = endpoint == exchange.channel.local || mad.managementClass() == Request.SA;
        boolean admitted = !exchange.channel.carriesSlAndPkey
                || (pkey == Endpoint.MANAGEMENT_PKEY && endpoint.accepts(pkey))
                || (pkey == Endpoint.MEMBER_BITS && limitedWillDo);
        if (!admitted) {
            audit.note(Incident.WRONG_P_KEY);
        }
        return admitted;
    }

    @Override
    public int serve(Exchange exchange, HardwarePort target, long now) {
        Packet mad = exchange.mad;
        boolean forAdministrator = mad.managementClass() == Request.SA;
        if ((!mad.isSmp() && exchange.address.qp() != 1)
                || (forAdministrator && !nativeAdministrator.listens(exchange, target.endpoint()))) {
            return Packet.NO_REPLY;
        }
        if (mad.baseVersion() == 1) {
            return serveInfiniBandFormat(exchange, target);
        }
        if (mad.classVersion() != OmniPathDialect.VERSION) {
            return Packet.BAD_VERSION;
        }
        return switch (mad.managementClass()) {
            case Request.PERFMGT -> performanceAgent.serve(mad, target.endpoint(), now);
            case Request.DIRECTED_SMP, Request.LID_SMP -> subnetAgent.serve(mad, target);
            case Request.SA -> nativeAdministrator.serve(exchange);
            default -> Packet.ATTRIBUTE_UNSUPPORTED;
        };
    }

    private int serveInfiniBandFormat(Exchange exchange, HardwarePort target) {
        Packet mad = exchange.mad;
        if (mad.classVersion() != (mad.managementClass() == Request.SA ? 2 : 1)) {
            return Packet.BAD_VERSION;
        }
        if (mad.isSmp()) {
            return subnetAgent.serveInfiniBandFormat(mad, target);
        }
        if (mad.managementClass() != Request.SA) {
            return Packet.ATTRIBUTE_UNSUPPORTED;
        }
        return switch (mad.attribute()) {
            case Request.CLASS_PORT_INFO, SA_NODE_RECORD, SA_SERVICE_RECORD, SA_PATH_RECORD ->
                administrator.serve(exchange, target.endpoint());
            default -> Packet.BAD_VERSION;
        };
    }

    static void writeClassPortInfo(Packet mad, int at) {
        mad.endWithZeros(at, CLASS_PORT_INFO_BYTES);
        mad.put(at, 1, OmniPathDialect.VERSION);
        mad.put(at + 1, 1, OmniPathDialect.VERSION);
        mad.put(at + 4, 4, RESPONSE_TIME);
    }
}
