package org.fabtally.emulator.infiniband;

import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Speed;

/** Widths and speeds as PortInfo spells them. A port supports its best rate and all below, and enables them all. */
final class RateCodes {
    /** A port without a link still shows some rate. */
    private static final LinkRate WHILE_DOWN = new LinkRate(4, Speed.SDR);

    private RateCodes() {}

    static void writePortInfo(Packet out, int at, HardwarePort port) {
        LinkRate active = port.up ? port.rate : WHILE_DOWN;
        Speed best = port.supported.speed();
        int widths = widthsUpTo(port.supported) | widthCode(port.rate.width());
        out.put(at + 29, 1, widths);
        out.put(at + 30, 1, widths);
        out.put(at + 31, 1, widthCode(active.width()));
        out.put(at + 32, 1, out.u8(at + 32) | upTo(baseCode(best)) << 4);
        out.put(at + 35, 1, baseCode(active.speed()) << 4 | upTo(baseCode(best)));
        out.put(at + 56, 1, (active.speed() == Speed.XDR ? 1 << 5 : 0) | (best == Speed.XDR ? 1 << 3 | 1 << 1 : 0));
        out.put(at + 62, 1, extendedCode(active.speed()) << 4 | upTo(extendedCode(best)));
        out.put(at + 63, 1, upTo(extendedCode(best)));
    }

    static void writeMellanoxPortInfo(Packet out, int at, HardwarePort port) {
        int supported = port.supported.speed().compareTo(Speed.FDR10) >= 0 ? 1 : 0;
        out.put(at + 7, 1, supported);
        out.put(at + 11, 1, supported);
        out.put(at + 15, 1, port.up && port.rate.speed() == Speed.FDR10 ? 1 : 0);
    }

    /** The bits of CapabilityMask without which this rate cannot be read. */
    static int capabilityMask(LinkRate rate) {
        return (extendedCode(rate.speed()) != 0 ? 1 << 14 : 0) | (capabilityMask2(rate) != 0 ? 1 << 15 : 0);
    }

    static int capabilityMask2(LinkRate rate) {
        int twoLanes = 1 << 4;
        return switch (rate.speed()) {
            case HDR -> twoLanes | 1 << 5;
            case NDR -> twoLanes | 1 << 5 | 1 << 10;
            case XDR -> twoLanes | 1 << 5 | 1 << 10 | 1 << 11 | 1 << 12;
            default -> rate.width() == 2 ? twoLanes : 0;
        };
    }

    private static int widthCode(int lanes) {
        return switch (lanes) {
            case 1 -> 1;
            case 2 -> 16;
            case 4 -> 2;
            case 8 -> 4;
            case 12 -> 8;
            default -> throw new IllegalArgumentException("No link has " + lanes + " lanes");
        };
    }

    private static int widthsUpTo(LinkRate best) {
        if (best.width() <= 2) {
            return widthCode(1) | widthCode(best.width());
        }
        return upTo(widthCode(best.width())) | (best.speed().compareTo(Speed.HDR) >= 0 ? widthCode(2) : 0);
    }

    private static int baseCode(Speed speed) {
        return switch (speed) {
            case SDR -> 1;
            case DDR -> 2;
            default -> 4;
        };
    }

    private static int extendedCode(Speed speed) {
        return switch (speed) {
            case FDR -> 1;
            case EDR -> 2;
            case HDR -> 4;
            case NDR, XDR -> 8;
            default -> 0;
        };
    }

    private static int upTo(int code) {
        return code == 0 ? 0 : 2 * code - 1;
    }
}
