package org.fabtally.agent.collect.plan;

import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.fabtally.transport.mad.PerfMgt.Attribute;

/** What a target has shown of the optional attributes since its capabilities were last read. Loop thread only. */
public final class Offers {
    /** Silence may be a lost packet, or a way of saying "not supported". Only asking again, ever more seldom, tells. */
    private static final List<Duration> PAUSES =
            List.of(Duration.ofMinutes(1), Duration.ofHours(1), Duration.ofDays(1));

    /** A pause of -1 never ends. */
    private record Block(int pause, long sinceNanos) {}

    /** Whether the node tells one attribute from another, as judged by its PortSamplesControl. */
    public enum Candour {
        UNKNOWN,
        CANDID,
        ANSWERS_ANYTHING
    }

    public Candour candour = Candour.UNKNOWN;
    private Map<Attribute, Block> blocks = Map.of();

    public boolean mayAsk(Attribute attribute, long nowNanos) {
        if (candour != Candour.UNKNOWN && attribute == Attribute.PORT_SAMPLES_CONTROL) {
            return false;
        }
        Block block = blocks.get(attribute);
        return block == null
                || (block.pause >= 0
                        && nowNanos - block.sinceNanos
                                >= PAUSES.get(block.pause).toNanos());
    }

    public void onAnswered(Attribute attribute) {
        if (blocks.containsKey(attribute)) {
            blocks.remove(attribute);
        }
    }

    public void onUnsupported(Attribute attribute) {
        block(attribute, new Block(-1, 0));
    }

    public void onUnanswered(Attribute attribute, long nowNanos) {
        Block before = blocks.get(attribute);
        block(attribute, new Block(before == null ? 0 : Math.min(before.pause + 1, PAUSES.size() - 1), nowNanos));
    }

    private void block(Attribute attribute, Block block) {
        blocks = blocks.isEmpty() ? new EnumMap<>(Attribute.class) : blocks;
        blocks.put(attribute, block);
    }
}
