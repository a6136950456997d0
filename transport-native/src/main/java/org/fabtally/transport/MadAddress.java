package org.fabtally.transport;

/** Where a MAD goes, or where it came from. Reused from one MAD to the next: copy what you keep. */
public final class MadAddress {
    public static final int PERMISSIVE_LID = 0xFFFF;

    private int lid;
    private int qp;
    private int sl;
    private int pkeyIndex;

    public MadAddress set(int newLid, int newQp, int newSl, int newPkeyIndex) {
        lid = newLid;
        qp = newQp;
        sl = newSl;
        pkeyIndex = newPkeyIndex;
        return this;
    }

    public int lid() {
        return lid;
    }

    /** Zero for SMPs. */
    public int qp() {
        return qp;
    }

    public int sl() {
        return sl;
    }

    public int pkeyIndex() {
        return pkeyIndex;
    }
}
