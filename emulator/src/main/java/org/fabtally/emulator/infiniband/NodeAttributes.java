package org.fabtally.emulator.infiniband;

import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwareNode;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.Lids;
import org.fabtally.emulator.hardware.ManagerState;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.emulator.mad.Packet;

/** Lays out the attributes that SMPs and SA records share. Each writes into bytes that are zero. */
public final class NodeAttributes {
    private static final int PKEYS_PER_BLOCK = 32;
    private static final int ADAPTER_PKEYS = 128;

    private static final int IS_SM = 1 << 1;
    private static final int HAS_SYSTEM_IMAGE_GUID = 1 << 11;

    private final Subnet subnet;
    private final ManagerState manager;

    public NodeAttributes(Subnet subnet, ManagerState manager) {
        this.subnet = subnet;
        this.manager = manager;
    }

    public void writeNodeInfo(Packet out, int at, HardwarePort entry) {
        HardwareNode node = entry.node;
        int type = switch (node.plan.type()) {
            case ADAPTER -> 1;
            case SWITCH -> 2;
            case ROUTER -> 3;
        };
        out.put(at, 2, 0x0101);
        out.put(at + 2, 1, type);
        out.put(at + 3, 1, node.plan.portCount());
        out.put64(at + 4, node.plan.systemGuid());
        out.put64(at + 12, node.shownGuid);
        out.put64(at + 20, entry.portGuid());
        out.put(at + 28, 2, (long) pkeyBlocks(entry.endpoint().port) * PKEYS_PER_BLOCK);
        out.put(at + 30, 2, node.plan.product().deviceId());
        out.put(at + 36, 1, entry.number);
        out.put(at + 37, 3, node.plan.product().vendorId());
    }

    void writeSwitchInfo(Packet out, int at, HardwareNode node) {

        out.put(at, 2, Lids.LAST + 1);
        out.put(at + 6, 2, subnet.lids.highest());
        out.put(at + 11, 1, node.showsStateChange() ? 1 << 2 : 0);
        out.put(at + 14, 2, ADAPTER_PKEYS);
        out.put(at + 16, 1, node.plan.enhancedPort0() ? 1 << 3 : 0);
    }

    /** All but the M_Key, which only some askers may see. */
    public void writePortInfo(Packet out, int at, HardwarePort port, int entryPort) {
        boolean readsUp = port.up && !(port.number == 0 && port.node.portZeroReadsDown);
        out.put(at + 28, 1, entryPort);
        out.put(at + 32, 1, !readsUp ? 1 : port.active ? 4 : 2);
        out.put(at + 33, 1, (readsUp ? 5 : port.disabled ? 3 : 2) << 4 | 2);
        // An MTU of 4,096 bytes, active and possible; four data VLs, possible and in use.
        out.put(at + 36, 1, 5 << 4);
        out.put(at + 41, 1, 5);
        out.put(at + 37, 1, 3 << 4);
        out.put(at + 43, 1, 3 << 4);
        RateCodes.writePortInfo(out, at, port);
        if (port.ownsLid()) {
            writeAddressFields(out, at, port.endpoint());
        }
    }

    private void writeAddressFields(Packet out, int at, Endpoint endpoint) {
        int mask = HAS_SYSTEM_IMAGE_GUID | (endpoint == manager.home && subnet.managerPresent ? IS_SM : 0);
        int mask2 = 0;
        for (int number = 1; number <= endpoint.node.plan.portCount(); number++) {
            HardwarePort port = endpoint.node.port(number);
            if (port.endpoint() == endpoint) {
                mask |= RateCodes.capabilityMask(port.supported) | RateCodes.capabilityMask(port.rate);
                mask2 |= RateCodes.capabilityMask2(port.supported) | RateCodes.capabilityMask2(port.rate);
            }
        }
        out.put64(at + 8, Endpoint.GID_PREFIX);
        out.put(at + 16, 2, endpoint.visibleLid());
        out.put(at + 18, 2, endpoint.configured ? manager.home.lid : 0);
        out.put(at + 20, 4, mask);
        out.put(at + 34, 1, endpoint.mKeyLevel << 6 | (endpoint.configured ? endpoint.lmc : 0));
        out.put(at + 36, 1, out.u8(at + 36) | manager.sl);
        out.put(at + 50, 1, 1);
        out.put(at + 51, 1, 18);
        out.put(at + 60, 2, mask2);
    }

    static int pkeyBlocks(HardwarePort port) {
        return port.number == 0 ? 1 : ADAPTER_PKEYS / PKEYS_PER_BLOCK;
    }

    /** A switch port that faces an adapter has the adapter's table. */
    public void writePkeyBlock(Packet out, int at, HardwarePort port, int block) {
        boolean facesAdapter = port.node.isSwitch && port.peer != null && !port.peer.node.isSwitch;
        int[] pkeys = (facesAdapter && port.peer != null ? port.peer : port).endpoint().pkeys;
        int first = block * PKEYS_PER_BLOCK;
        for (int i = first; i < Math.min(pkeys.length, first + PKEYS_PER_BLOCK); i++) {
            out.put(at + 2 * (i - first), 2, pkeys[i]);
        }
    }
}
