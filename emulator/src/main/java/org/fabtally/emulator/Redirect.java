package org.fabtally.emulator;

/**
 * An address that a performance agent sends its askers to. Nothing is validated, so that invalid ones can be made:
 * QP 0, P_Key 0, another Q_Key, or LID 0 with no GID.
 *
 * @param lid {@link #OWN_LID}, a {@linkplain ManagerState#spareLid spare one}, or another port's with a QP other than 1
 * @param byGid whether the reply gives a GID and LID 0, so that the asker needs a PathRecord
 */
public record Redirect(int lid, int qp, int sl, int pkey, int qkey, boolean byGid) {
    /** Whichever LID the port has at the time. */
    public static final int OWN_LID = -1;

    public static final int MANAGEMENT_QKEY = 0x80010000;

    public static Redirect to(int lid, int qp) {
        return new Redirect(lid, qp, 0, 0xFFFF, MANAGEMENT_QKEY, false);
    }

    public static Redirect toQp(int qp) {
        return to(OWN_LID, qp);
    }

    public Redirect withSl(int other) {
        return new Redirect(lid, qp, other, pkey, qkey, byGid);
    }

    public Redirect withPkey(int other) {
        return new Redirect(lid, qp, sl, other, qkey, byGid);
    }

    public Redirect withQkey(int other) {
        return new Redirect(lid, qp, sl, pkey, other, byGid);
    }

    public Redirect namedByGid() {
        return new Redirect(lid, qp, sl, pkey, qkey, true);
    }
}
