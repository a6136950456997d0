package org.fabtally.analysis.wait;

import java.util.Map;
import java.util.Optional;
import org.fabtally.analysis.Dialect;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.Topology;

/**
 * Turns transmit_wait, which counts in ticks of a length that each device chooses, into a share of link time.
 *
 * @param tickByNode the Tick field of PortSamplesControl, by node GUID, for the nodes that gave it
 * @param assumedBytesPerTick how much a link could have sent in one tick, for all other nodes
 * @param topology tells the kind of fabric and of node, where those fix the tick
 */
public record WaitTicks(Map<Long, Integer> tickByNode, int assumedBytesPerTick, Topology topology) {
    private static final int FLIT_BYTES = 8;
    private static final int FULL_WIDTH = 4;

    /** One data word. No device is known to have a shorter tick, so shares that rest on it err on the low side. */
    public static final int DEFAULT_BYTES_PER_TICK = 4;

    public static final WaitTicks UNKNOWN = new WaitTicks(Map.of(), DEFAULT_BYTES_PER_TICK);

    /** NVIDIA's Quantum switches report this, and count in bytes of the whole link rather than of one lane. */
    private static final int WHOLE_LINK_TICK = 7;

    public WaitTicks(Map<Long, Integer> tickByNode, int assumedBytesPerTick) {
        this(tickByNode, assumedBytesPerTick, Topology.EMPTY);
    }

    public WaitTicks on(Topology fabric) {
        return new WaitTicks(tickByNode, assumedBytesPerTick, fabric);
    }

    /**
     * @param value from 0 to 1: the part of the time in which the port had data and could send none
     * @param isApproximate whether the length of a tick is only assumed
     */
    public record Share(double value, boolean isApproximate) {}

    /**
     * Empty when the link's rate is not known or no time passed.
     *
     * @param ticks the increase of transmit_wait, unsigned
     */
    public Optional<Share> share(long nodeGuid, LinkRate rate, long ticks, long elapsedMs) {
        if (!rate.isKnown() || elapsedMs <= 0) {
            return Optional.empty();
        }
        double count = ticks >= 0 ? (double) ticks : ticks + 0x1p64;
        double value = shareOf(count * bytesPerTick(nodeGuid, rate), rate.bytesPerSecond(), elapsedMs);
        return Optional.of(new Share(value, isAssumed(nodeGuid)));
    }

    /** What a port could have sent while it waited, against what it could have sent in all. NaN with no capacity. */
    public static double shareOf(double bytesWaited, double bytesPerSecond, long elapsedMs) {
        return bytesPerSecond > 0 ? Math.min(1, bytesWaited * 1000 / (bytesPerSecond * elapsedMs)) : Double.NaN;
    }

    /** How much the link could have sent in one tick. */
    public int bytesPerTick(long nodeGuid, LinkRate rate) {
        if (inFlits()) {
            // An adapter counts flit times, and a switch its own cycles.
            Node node = topology.node(nodeGuid);
            int lanes = rate.width() == 0 ? FULL_WIDTH : Math.min(FULL_WIDTH, rate.width());
            return FLIT_BYTES * (node != null && node.isSwitch() ? 2 * (FULL_WIDTH / lanes) : 1);
        }
        Integer tick = tickByNode.get(nodeGuid);
        if (tick == null) {
            return assumedBytesPerTick;
        }
        return (tick + 1) * (tick == WHOLE_LINK_TICK ? 1 : Math.max(1, rate.width()));
    }

    /** Whether the length of this node's tick comes from the setting, since the node does not tell it. */
    public boolean isAssumed(long nodeGuid) {
        return !inFlits() && !tickByNode.containsKey(nodeGuid);
    }

    private boolean inFlits() {
        return Dialect.of(topology.fabric()).waitsInFlits();
    }
}
