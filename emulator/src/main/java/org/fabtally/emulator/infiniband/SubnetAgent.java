package org.fabtally.emulator.infiniband;

import org.fabtally.emulator.Audit;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.blueprint.NodePlan.Product;
import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwareNode;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.mad.Packet;

/** Answers SMPs for every node. It changes nothing: a Set is counted and refused. */
public final class SubnetAgent {
    private static final int M_KEY = 24;
    private static final int DATA = 64;
    private static final int DATA_BYTES = 64;

    private final NodeAttributes attributes;
    private final Audit audit;

    SubnetAgent(NodeAttributes attributes, Audit audit) {
        this.attributes = attributes;
        this.audit = audit;
    }

    /** Writes the reply's attribute over the request's, and returns the status. */
    int serve(Packet mad, HardwarePort entry) {
        HardwareNode node = entry.node;
        int status = screen(mad, entry, audit);
        if (status != 0) {
            return status;
        }
        mad.zero(DATA, DATA_BYTES);
        switch (mad.attribute()) {
            case Request.NODE_DESCRIPTION -> node.writeDescription(mad, DATA);
            case Request.NODE_INFO -> attributes.writeNodeInfo(mad, DATA, entry);
            case Request.SWITCH_INFO -> {
                if (!node.isSwitch) {
                    return Packet.ATTRIBUTE_UNSUPPORTED;
                }
                attributes.writeSwitchInfo(mad, DATA, node);
            }
            case Request.PORT_INFO, Request.MELLANOX_PORT_INFO -> {
                return servePortInfo(mad, entry, showsKey(mad, entry.endpoint()));
            }
            case Request.PKEY_TABLE -> {
                HardwarePort port = node.isSwitch ? node.portOrNull(mad.modifier() >>> 16) : entry;
                int block = mad.modifier() & 0xFFFF;
                if (port == null || block >= NodeAttributes.pkeyBlocks(port)) {
                    return Packet.BAD_FIELD;
                }
                attributes.writePkeyBlock(mad, DATA, port, block);
            }
            default -> {
                return Packet.ATTRIBUTE_UNSUPPORTED;
            }
        }
        return 0;
    }

    /** Zero for a Get that the node will look at. Omni-Path has the same rules, and its M_Key in the same place. */
    public static int screen(Packet mad, HardwarePort entry, Audit audit) {
        Endpoint endpoint = entry.endpoint();
        if (!knowsKey(mad, endpoint) && (endpoint.mKeyLevel >= 2 || mad.method() == Request.SET)) {
            audit.note(Audit.Incident.WRONG_M_KEY);
            return Packet.NO_REPLY;
        }
        if (mad.method() != Request.GET) {
            return mad.method() == Request.SET ? Packet.ATTRIBUTE_UNSUPPORTED : Packet.METHOD_UNSUPPORTED;
        }
        return entry.node.refuses(Request.LID_SMP, mad.attribute()) ? Packet.ATTRIBUTE_UNSUPPORTED : 0;
    }

    public static boolean showsKey(Packet mad, Endpoint endpoint) {
        return knowsKey(mad, endpoint) || endpoint.mKeyLevel == 0;
    }

    private static boolean knowsKey(Packet mad, Endpoint endpoint) {
        return endpoint.mKey == 0 || mad.get(M_KEY, 8) == endpoint.mKey;
    }

    private int servePortInfo(Packet mad, HardwarePort entry, boolean showsKey) {
        HardwareNode node = entry.node;
        // Bit 31 only says that the asker knows extended speeds.
        int number = mad.modifier() & Integer.MAX_VALUE;
        HardwarePort port = number == 0 && !node.isSwitch ? entry : node.portOrNull(number);
        if (port == null) {
            return Packet.BAD_FIELD;
        }
        if (mad.attribute() == Request.PORT_INFO) {
            attributes.writePortInfo(mad, DATA, port, entry.number);
            mad.put64(DATA, showsKey && port == entry.endpoint().port ? port.endpoint().mKey : 0);
        } else if (node.plan.product().vendorId() == Product.MELLANOX) {
            RateCodes.writeMellanoxPortInfo(mad, DATA, port);
        } else {
            return Packet.ATTRIBUTE_UNSUPPORTED;
        }
        return 0;
    }
}
