package org.fabtally.analysis.change;

import java.util.Locale;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;
import org.jspecify.annotations.Nullable;

/** One way in which a later topology differs from an earlier one. */
public sealed interface Difference {
    /** Worst first. The labels are output values. */
    enum Kind {
        LOST,
        SLOWED,
        RECABLED,
        ADDED,
        FASTER,
        RENAMED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    Kind kind();

    record OfNode(Kind kind, long guid) implements Difference {}

    /**
     * A cable as seen from one port, which for a recabled one is an end that stayed.
     *
     * @param before absent when the port had no link that carried traffic
     * @param after absent when the cable is lost
     */
    record OfCable(
            Kind kind,
            PortKey port,
            @Nullable FarEnd before,
            @Nullable FarEnd after) implements Difference {}

    record FarEnd(PortKey port, LinkRate rate) {}
}
