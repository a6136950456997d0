package org.fabtally.emulator.hardware;

import org.jspecify.annotations.Nullable;

/** What only Omni-Path keeps of a port. Most ports never need one. */
public final class OmniPathState {
    private static final int EXCELLENT = 5;

    public final ErrorLatches latches = new ErrorLatches();

    public @Nullable VirtualLanes lanes;

    public int linkQuality = EXCELLENT;

    public static int linkQualityOf(HardwarePort port) {
        return !port.up ? 0 : port.omniPath == null ? EXCELLENT : port.omniPath.linkQuality;
    }
}
