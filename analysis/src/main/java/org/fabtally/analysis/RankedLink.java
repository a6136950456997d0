package org.fabtally.analysis;

import java.util.List;
import org.fabtally.model.Port;
import org.fabtally.model.Quality;
import org.jspecify.annotations.Nullable;

/** A cable in a ranking. The end that counted more comes first; a port with no cable has one end. */
public record RankedLink(List<End> ends) {
    /**
     * @param increase unsigned; absent when this end has no two readings of the counters, which is not zero
     * @param elapsedMs the time that really passed between its two readings
     * @param quality its flags over the range that concern the counters
     */
    public record End(int portId, Port port, @Nullable Long increase, long elapsedMs, Quality quality) {}

    /** Unsigned: the increase at the first end. */
    public long value() {
        Long increase = ends.get(0).increase();
        return increase == null ? 0 : increase;
    }
}
