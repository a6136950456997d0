package org.fabtally.emulator.hardware;

import org.jspecify.annotations.Nullable;

/** The addressable side of a port that owns a LID: port 0 of a switch, or any port of another node. */
public final class Endpoint {
    public static final long GID_PREFIX = 0xFE80_0000_0000_0000L;
    public static final int MEMBER_BITS = 0x7FFF;
    static final int FULL_MEMBER = 0x8000;
    public static final int MANAGEMENT_PKEY = 0xFFFF;

    public final HardwarePort port;
    public final HardwareNode node;
    public int lid;
    public int lmc;

    /** Whether a subnet manager has given the port its LID since power came on. */
    public boolean configured;

    /** Endpoints reach each other by LID when they are on the same island. */
    public int island;

    public int[] pkeys;
    public long mKey;
    public int mKeyLevel;
    public Redirections.@Nullable Chain redirection;

    Endpoint(HardwareNode node, HardwarePort port) {
        this.node = node;
        this.port = port;
        this.pkeys = node.subnet.dialect.usualPkeys();
    }

    public int visibleLid() {
        return configured ? lid : 0;
    }

    public boolean holds(int anyLid) {
        return anyLid >= lid && anyLid < lid + (1 << lmc);
    }

    /** Two limited members of a partition cannot talk. */
    public boolean accepts(int pkey) {
        for (int own : pkeys) {
            if ((own & MEMBER_BITS) == (pkey & MEMBER_BITS) && ((own | pkey) & FULL_MEMBER) != 0) {
                return true;
            }
        }
        return false;
    }

    public int managementPkeyIndex() {
        int limited = 0;
        for (int i = 0; i < pkeys.length; i++) {
            if (pkeys[i] == MANAGEMENT_PKEY) {
                return i;
            }
            limited = pkeys[i] == MEMBER_BITS ? i : limited;
        }
        return limited;
    }
}
