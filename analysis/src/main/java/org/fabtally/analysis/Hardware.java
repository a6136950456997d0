package org.fabtally.analysis;

import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.Port;
import org.jspecify.annotations.Nullable;

/** Where what a device says of itself is not to be taken at its word. Findings, scores and groups agree on this. */
public final class Hardware {
    /** Ports may claim 8 or 12 lanes, but cables have four. */
    private static final int LANES_MAX = 4;

    private Hardware() {}

    /** The best that a cable between two ports could do. */
    public static LinkRate possibleBetween(Port one, Port other) {
        LinkRate a = one.supported();
        LinkRate b = other.supported();
        return new LinkRate(
                Math.min(LANES_MAX, Math.min(a.width(), b.width())),
                a.speed().compareTo(b.speed()) <= 0 ? a.speed() : b.speed());
    }

    /** A switch's built-in engine for reductions shows as an adapter, but has no cable and no host. */
    public static boolean isAggregationNode(@Nullable Node node) {
        return node != null && !node.isSwitch() && node.description().contains("Aggregation Node");
    }
}
