package org.fabtally.emulator.omnipath;

import org.fabtally.emulator.Audit;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.hardware.HardwareNode;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.ManagerState;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.emulator.infiniband.NodeAttributes;
import org.fabtally.emulator.infiniband.SubnetAgent;
import org.fabtally.emulator.mad.Packet;

/** Answers Omni-Path's SMPs for every node. It changes nothing: a Set is counted and refused. */
final class OmniPathSubnetAgent {
    private static final int LID_ROUTED_DATA = 32;
    private static final int DIRECTED_DATA = 176;
    private static final int INFINIBAND_DATA = 64;
    private static final int DESCRIPTION_BYTES = 64;
    private static final int SEGMENT_HEADER_BYTES = 8;
    private static final int SEGMENTS_MAX = 117;
    private static final int SEGMENT_FAILED = 0x8000;

    private final OmniPathAttributes attributes;
    private final NodeAttributes infiniBandAttributes;
    private final Audit audit;

    OmniPathSubnetAgent(Subnet subnet, ManagerState manager, Audit audit) {
        this.attributes = new OmniPathAttributes(subnet, manager);
        this.infiniBandAttributes = new NodeAttributes(subnet, manager);
        this.audit = audit;
    }

    /** Writes the reply over the request, and returns the status. */
    int serve(Packet mad, HardwarePort entry) {
        int status = SubnetAgent.screen(mad, entry, audit);
        if (status != 0) {
            return status;
        }
        int data = mad.managementClass() == Request.DIRECTED_SMP ? DIRECTED_DATA : LID_ROUTED_DATA;
        if (mad.attribute() == Request.AGGREGATE) {
            return serveAggregate(mad, data, entry);
        }
        int bytes = write(mad, data, OmniPathDialect.MAD_BYTES_MAX - data, mad.attribute(), mad.modifier(), entry);
        if (bytes < 0) {
            return -bytes;
        }
        mad.length = data + bytes;
        return 0;
    }

    /** An adapter answers NodeInfo alone, with the versions that give it away. */
    int serveInfiniBandFormat(Packet mad, HardwarePort entry) {
        if (entry.node.isSwitch || mad.method() != Request.GET || mad.attribute() != Request.NODE_INFO) {
            return Packet.ATTRIBUTE_UNSUPPORTED;
        }
        mad.zero(INFINIBAND_DATA, 64);
        infiniBandAttributes.writeNodeInfo(mad, INFINIBAND_DATA, entry);
        OmniPathAttributes.writeVersions(mad, INFINIBAND_DATA);
        return 0;
    }

    /** Each segment is answered in the room that the request left for it. The first that fails is marked, and is the last. */
    private int serveAggregate(Packet mad, int data, HardwarePort entry) {
        int segments = mad.modifier() & 0xFF;
        if (segments < 1 || segments > SEGMENTS_MAX) {
            return Packet.BAD_FIELD;
        }
        int at = data;
        for (int i = 0; i < segments; i++) {
            int body = at + SEGMENT_HEADER_BYTES;
            int room = body > mad.length ? 0 : Long.BYTES * (mad.u8(at + 3) & 0x7F);
            if (body + room > mad.length) {
                return Packet.BAD_FIELD;
            }
            mad.zero(body, room);
            int bytes = write(mad, body, room, mad.u16(at), (int) mad.get(at + 4, 4), entry);
            if (bytes < 0) {
                mad.put(at + 2, 2, SEGMENT_FAILED | mad.u16(at + 2));
                return -bytes;
            }
            at = body + room;
        }
        return 0;
    }

    /** Returns the bytes written, a multiple of 8, or else the status negated. */
    private int write(Packet mad, int at, int room, int attribute, int modifier, HardwarePort entry) {
        HardwareNode node = entry.node;
        int each = node.refuses(Request.LID_SMP, attribute) ? 0 : sizeOf(attribute, entry);
        if (each == 0) {
            return -Packet.ATTRIBUTE_UNSUPPORTED;
        }
        int stride = (each + 7) & ~7;
        boolean byPort = attribute == Request.PORT_INFO || attribute == Request.PORT_STATE_INFO;
        int count = byPort ? modifier >>> 24 : 1;
        int first = !node.isSwitch ? entry.number : (byPort ? modifier : modifier >>> 16) & 0xFF;
        boolean valid = switch (attribute) {
            case Request.PORT_INFO, Request.PORT_STATE_INFO -> node.isSwitch ? count > 0 : count == 1;
            // The whole table is one block.
            case Request.PKEY_TABLE -> (modifier & 0xFF00_07FF) == 1 << 24;
            default -> modifier == 0;
        };
        if (!valid || count * stride > room || node.portOrNull(first + count - 1) == null) {
            return -Packet.BAD_FIELD;
        }
        mad.zero(at, count * stride);
        for (int i = 0; i < count; i++) {
            writeOne(mad, at + i * stride, attribute, node.port(first + i), entry);
        }
        return count * stride;
    }

    /** Zero if the node lacks the attribute. */
    private int sizeOf(int attribute, HardwarePort entry) {
        return switch (attribute) {
            case Request.NODE_DESCRIPTION -> DESCRIPTION_BYTES;
            case Request.NODE_INFO -> OmniPathAttributes.NODE_INFO_BYTES;
            case Request.SWITCH_INFO -> entry.node.isSwitch ? OmniPathAttributes.SWITCH_INFO_BYTES : 0;
            case Request.PORT_INFO -> OmniPathAttributes.PORT_INFO_BYTES;
            case Request.PORT_STATE_INFO -> OmniPathAttributes.PORT_STATE_BYTES;
            case Request.PKEY_TABLE -> 2 * OmniPathAttributes.PKEYS;
            case Request.SM_INFO -> attributes.runsManager(entry.endpoint()) ? OmniPathAttributes.SM_INFO_BYTES : 0;
            default -> 0;
        };
    }

    private void writeOne(Packet mad, int at, int attribute, HardwarePort port, HardwarePort entry) {
        switch (attribute) {
            case Request.NODE_DESCRIPTION -> entry.node.writeDescription(mad, at);
            case Request.NODE_INFO -> attributes.writeNodeInfo(mad, at, entry);
            case Request.SWITCH_INFO -> attributes.writeSwitchInfo(mad, at, entry.node);
            case Request.PORT_INFO ->
                attributes.writePortInfo(mad, at, port, entry.number, SubnetAgent.showsKey(mad, entry.endpoint()));
            case Request.PORT_STATE_INFO -> attributes.writePortState(mad, at, port);
            case Request.PKEY_TABLE -> attributes.writePkeys(mad, at, port);
            default -> attributes.writeSmInfo(mad, at);
        }
    }
}
