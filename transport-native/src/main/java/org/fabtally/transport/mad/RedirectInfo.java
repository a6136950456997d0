package org.fabtally.transport.mad;

import static java.nio.ByteOrder.BIG_ENDIAN;

import org.agrona.DirectBuffer;

/** The address in the ClassPortInfo that comes with a redirect status. With LID zero, the GID is to be resolved. */
public record RedirectInfo(long gidPrefix, long gidGuid, int sl, int lid, int pkey, int qp, int qkey) {
    /** The only Q_Key that the umad device can send. */
    public static final int GENERAL_SERVICES_QKEY = 0x80010000;

    public static RedirectInfo read(DirectBuffer buffer, int at) {
        return new RedirectInfo(
                Mad.u64(buffer, at + 8),
                Mad.u64(buffer, at + 16),
                Mad.u8(buffer, at + 25) >> 4,
                Mad.u16(buffer, at + 28),
                Mad.u16(buffer, at + 30),
                Mad.u24(buffer, at + 33),
                buffer.getInt(at + 36, BIG_ENDIAN));
    }

    public boolean hasGid() {
        return (gidPrefix | gidGuid) != 0;
    }
}
