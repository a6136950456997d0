package org.fabtally.emulator.omnipath;

import org.fabtally.emulator.hardware.Endpoint;
import org.fabtally.emulator.hardware.HardwareNode;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.Lids;
import org.fabtally.emulator.hardware.ManagerState;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.model.LinkRate;

/** Lays out the attributes that describe an Omni-Path node. Each writes into bytes that are zero. */
final class OmniPathAttributes {
    static final int NODE_INFO_BYTES = 44;
    static final int PORT_INFO_BYTES = 242;
    static final int PORT_STATE_BYTES = 8;
    static final int SWITCH_INFO_BYTES = 84;
    static final int SM_INFO_BYTES = 26;
    static final int PKEYS = 32;

    private static final int IS_SM = 1 << 1;
    private static final int MTU_2048 = 4;
    private static final int MTU_10240 = 7;
    private static final int DATA_VLS = 8;
    private static final double SLOWEST_LANE_BITS_PER_SECOND = 12.5e9;

    private final Subnet subnet;
    private final ManagerState manager;

    OmniPathAttributes(Subnet subnet, ManagerState manager) {
        this.subnet = subnet;
        this.manager = manager;
    }

    void writeNodeInfo(Packet out, int at, HardwarePort entry) {
        HardwareNode node = entry.node;
        writeVersions(out, at);
        out.put(at + 2, 1, node.isSwitch ? 2 : 1);
        out.put(at + 3, 1, node.plan.portCount());
        out.put64(at + 8, node.plan.systemGuid());
        out.put64(at + 16, node.shownGuid);
        out.put64(at + 24, entry.portGuid());
        out.put(at + 32, 2, PKEYS);
        out.put(at + 34, 2, node.plan.product().deviceId());
        out.put(at + 40, 1, entry.number);
        out.put(at + 41, 3, node.plan.product().vendorId());
    }

    static void writeVersions(Packet out, int at) {
        out.put(at, 1, OmniPathDialect.VERSION);
        out.put(at + 1, 1, OmniPathDialect.VERSION);
    }

    void writeSwitchInfo(Packet out, int at, HardwareNode node) {
        out.put(at, 4, Lids.LAST + 1);
        out.put(at + 12, 4, subnet.lids.highest());
        out.put(at + 67, 1, node.showsStateChange() ? 1 << 2 : 0);
        out.put(at + 76, 1, node.plan.enhancedPort0() ? 1 << 3 : 0);
    }

    /** The master's, at priority 0. */
    void writeSmInfo(Packet out, int at) {
        out.put64(at, manager.home.port.portGuid());
        out.put(at + 16, 4, subnet.timeline.now() / 1_000_000_000);
        out.put(at + 24, 2, 3);
    }

    boolean runsManager(Endpoint endpoint) {
        return endpoint == manager.home && subnet.managerPresent;
    }

    void writePortState(Packet out, int at, HardwarePort port) {
        out.put(at, 4, states(port));
        out.put(at + 4, 2, port.up ? widthCode(port.sendingLanes()) : 0);
        out.put(at + 6, 2, port.up ? widthCode(port.receivingLanes()) : 0);
    }

    void writePortInfo(Packet out, int at, HardwarePort port, int entryPort, boolean showsKey) {
        out.put(at + 16, 4, states(port));
        out.put(at + 20, 1, port.number == 0 ? 2 : 4);
        out.put(at + 25, 1, DATA_VLS);
        writeRates(out, at, port);
        out.put(at + 128, 4, MTU_10240 * 0x1111_1111L);
        out.put(at + 135, 1, MTU_2048);
        out.put(at + 237, 1, MTU_10240);
        out.put(at + 239, 1, entryPort);
        HardwarePort peer = port.up ? port.peer : null;
        boolean mayManage = port.number == 0 || facedEndpoint(port).accepts(Endpoint.MEMBER_BITS);
        out.put(at + 236, 1, (mayManage && port.up ? 1 << 3 : 0) | (peer != null && peer.node.isSwitch ? 1 : 0));
        if (peer != null) {
            out.put(at, 4, peer.endpoint().visibleLid());
            out.put(at + 44, 1, peer.number);
            out.put64(at + 208, peer.node.shownGuid);
        }
        if (port.ownsLid()) {
            writeAddressFields(out, at, port.endpoint(), showsKey);
        }
    }

    void writePkeys(Packet out, int at, HardwarePort port) {
        int[] pkeys = facedEndpoint(port).pkeys;
        for (int i = 0; i < Math.min(pkeys.length, PKEYS); i++) {
            out.put(at + 2 * i, 2, pkeys[i]);
        }
    }

    /** A switch port that faces an adapter has the adapter's partitions. */
    private static Endpoint facedEndpoint(HardwarePort port) {
        HardwarePort peer = port.peer;
        return (port.node.isSwitch && peer != null && !peer.node.isSwitch ? peer : port).endpoint();
    }

    private void writeAddressFields(Packet out, int at, Endpoint endpoint, boolean showsKey) {
        out.put(at, 4, endpoint.visibleLid());
        out.put(at + 22, 1, endpoint.mKeyLevel << 6 | (endpoint.configured ? endpoint.lmc : 0));
        out.put(at + 23, 1, manager.sl);
        out.put(at + 108, 4, endpoint.configured ? manager.home.lid : 0);
        out.put64(at + 112, showsKey ? endpoint.mKey : 0);
        out.put64(at + 120, Endpoint.GID_PREFIX);
        out.put(at + 216, 4, runsManager(endpoint) ? IS_SM : 0);
    }

    /** A port supports its best rate and all below, and enables them all. */
    private static void writeRates(Packet out, int at, HardwarePort port) {
        int speeds = 2 * speedCode(port.supported) - 1;
        int widths = 2 * widthCode(port.supported.width()) - 1;
        out.put(at + 48, 2, speeds);
        out.put(at + 50, 2, speeds);
        out.put(at + 54, 2, widths);
        out.put(at + 56, 2, widths);
        out.put(at + 60, 2, widths);
        out.put(at + 62, 2, widths);
        if (port.up) {
            out.put(at + 52, 2, speedCode(port.rate));
            out.put(at + 58, 2, widthCode(port.rate.width()));
            out.put(at + 64, 2, widthCode(port.sendingLanes()));
            out.put(at + 66, 2, widthCode(port.receivingLanes()));
        }
    }

    /** A port without a cable is offline, for want of local media. One whose far end is gone polls. */
    private static int states(HardwarePort port) {
        if (port.up && !(port.number == 0 && port.node.portZeroReadsDown)) {
            int neighbourNormalAndConfigured = 3 << 20;
            return 5 << 4 | (port.active ? neighbourNormalAndConfigured | 4 : 2);
        }
        int noLocalMedia = 2 << 16;
        return 1 | (port.disabled ? 3 << 4 : port.peer == null ? noLocalMedia | 9 << 4 : 2 << 4);
    }

    private static int widthCode(int lanes) {
        return 1 << (lanes - 1);
    }

    /** Each speed is twice the one before, and so is its code. */
    private static int speedCode(LinkRate rate) {
        return (int) Math.round(rate.speed().dataBitsPerSecond() / SLOWEST_LANE_BITS_PER_SECOND);
    }
}
