package org.fabtally.emulator.omnipath;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.fabtally.emulator.Exchange;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.ManagerState;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.emulator.mad.Packet;

/** Answers SA queries in Omni-Path's own format: InfiniBand's header behind other versions, and 32-bit LIDs. */
final class OmniPathAdministrator {
    private static final int RMPP = 24;
    private static final int RMPP_BYTES = 12;
    private static final int ATTRIBUTE_OFFSET = 44;
    private static final int COMPONENT_MASK = 48;
    private static final int DATA = 56;
    private static final int SEGMENT_BYTES = OmniPathDialect.MAD_BYTES_MAX - DATA;
    private static final long BY_LID = 1;

    private static final int NODE = 0x11;
    private static final int PORT_INFO = 0x12;
    private static final int SWITCH_INFO = 0x14;
    private static final int SM_INFO = 0x18;
    private static final int LINK = 0x20;

    private static final int INVALID_REQUEST = 0x0200;
    private static final int NO_RECORDS = 0x0300;
    private static final int TOO_MANY_RECORDS = 0x0400;

    private final Subnet subnet;
    private final ManagerState manager;
    private final OmniPathAttributes attributes;

    OmniPathAdministrator(Subnet subnet, ManagerState manager) {
        this.subnet = subnet;
        this.manager = manager;
        this.attributes = new OmniPathAttributes(subnet, manager);
    }

    boolean listens(Exchange exchange, Endpoint at) {
        return attributes.runsManager(at) && exchange.carries(manager.sl, Endpoint.MANAGEMENT_PKEY);
    }

    /** Puts the reply in the exchange, and returns the status. Records can be selected by LID alone. */
    int serve(Exchange exchange) {
        Packet mad = exchange.mad;
        boolean isGet = mad.method() == Request.GET;
        if (mad.attribute() == Request.CLASS_PORT_INFO && isGet) {
            OmniPathAgents.writeClassPortInfo(mad, DATA);
            return 0;
        }
        int stride = strideOf(mad.attribute());
        if (stride == 0 || (!isGet && mad.method() != Request.GET_TABLE)) {
            return Packet.ATTRIBUTE_UNSUPPORTED;
        }
        if ((mad.get64(COMPONENT_MASK) & ~BY_LID) != 0) {
            return INVALID_REQUEST;
        }
        List<HardwarePort> ports = select(mad);
        if (isGet && ports.size() != 1) {
            return ports.isEmpty() ? NO_RECORDS : TOO_MANY_RECORDS;
        }
        Packet table = new Packet(DATA + ports.size() * stride);
        System.arraycopy(mad.bytes, 0, table.bytes, 0, RMPP);
        table.put(ATTRIBUTE_OFFSET, 2, ports.isEmpty() ? 0 : stride / Long.BYTES);
        table.put64(COMPONENT_MASK, mad.get64(COMPONENT_MASK));
        for (int i = 0; i < ports.size(); i++) {
            writeRecord(table, DATA + i * stride, ports.get(i));
        }
        if (!isGet) {
            // The header of the first segment, behind which the kernel puts the records of all.
            int segments = Math.max(1, (table.length - DATA + SEGMENT_BYTES - 1) / SEGMENT_BYTES);
            table.put(RMPP, 3, segments == 1 ? 0x010107 : 0x010103);
            table.put(RMPP + 4, 4, 1);
            table.put(RMPP + 8, 4, table.length - DATA + (long) segments * (DATA - RMPP - RMPP_BYTES));
        }
        exchange.longReply = table;
        return 0;
    }

    private static int strideOf(int attribute) {
        return switch (attribute) {
            case NODE -> 120;
            case PORT_INFO -> 384;
            case SWITCH_INFO -> 96;
            case SM_INFO -> 40;
            case LINK -> 16;
            default -> 0;
        };
    }

    /** The ports that have a record of the kind that is asked for. */
    private List<HardwarePort> select(Packet request) {
        boolean byLid = request.get64(COMPONENT_MASK) == BY_LID;
        List<HardwarePort> ports = new ArrayList<>();
        subnet.forEachPort(port -> {
            Endpoint endpoint = port.endpoint();
            boolean hasRecord = switch (request.attribute()) {
                case NODE -> port.ownsLid();
                case SWITCH_INFO -> port.number == 0;
                case SM_INFO -> port.ownsLid() && attributes.runsManager(endpoint);
                case LINK -> port.active && port.peer != null;
                default -> port.active;
            };
            if (hasRecord
                    && (!byLid || endpoint.holds((int) request.get(DATA, 4)))
                    && subnet.connects(manager.home, endpoint)) {
                ports.add(port);
            }
        });
        return ports;
    }

    private void writeRecord(Packet table, int at, HardwarePort port) {
        table.put(at, 4, port.endpoint().lid);
        switch (table.attribute()) {
            case NODE -> {
                attributes.writeNodeInfo(table, at + 8, port);
                port.node.writeDescription(table, at + 8 + OmniPathAttributes.NODE_INFO_BYTES);
            }
            case PORT_INFO -> {
                table.put(at + 4, 1, port.number);
                attributes.writePortInfo(table, at + 8, port, port.number, false);
            }
            case SWITCH_INFO -> attributes.writeSwitchInfo(table, at + 8, port.node);
            case SM_INFO -> attributes.writeSmInfo(table, at + 8);
            default -> {
                HardwarePort peer = Objects.requireNonNull(port.peer);
                table.put(at + 4, 1, port.number);
                table.put(at + 5, 1, peer.number);
                table.put(at + 8, 4, peer.endpoint().lid);
            }
        }
    }
}
