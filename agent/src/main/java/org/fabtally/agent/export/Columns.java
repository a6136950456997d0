package org.fabtally.agent.export;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.history.Readings;

/** The columns of an export, and what each holds for a row. The same for every format. */
public final class Columns {
    public static final String TIME = "time";
    public static final String GUID = "guid";
    public static final String PORT = "port";
    public static final String NODE = "node";
    public static final String PEER_GUID = "peer_guid";
    public static final String PEER_PORT = "peer_port";
    public static final String OFFSET_MS = "offset_ms";
    public static final String QUALITY = "quality";
    /** Only beside increases and rates, which is how import tells those from totals. */
    public static final String ELAPSED_MS = "elapsed_ms";

    private final Counter[] counters;
    private final long counterBits;
    private final Values values;

    public Columns(long counterBits, Values values) {
        this.counters = Counter.in(counterBits).toArray(Counter[]::new);
        this.counterBits = counterBits;
        this.values = values;
    }

    List<String> names() {
        List<String> names = new ArrayList<>(List.of(TIME, GUID, PORT, NODE, PEER_GUID, PEER_PORT));
        for (Counter counter : counters) {
            names.add(counter.label());
        }
        names.addAll(List.of(OFFSET_MS, QUALITY));
        if (hasElapsed()) {
            names.add(ELAPSED_MS);
        }
        return names;
    }

    /** Shared, for the loop over each row: never write to it. */
    Counter[] counters() {
        return counters;
    }

    long counterBits() {
        return counterBits;
    }

    boolean areRates() {
        return values == Values.RATE;
    }

    boolean hasElapsed() {
        return values != Values.TOTAL;
    }

    /** False for an unsupported counter, and for the increase or rate of a baseline. */
    boolean has(Readings row, Counter counter) {
        return switch (values) {
            case TOTAL -> row.has(counter);
            case DELTA -> row.has(counter) && row.hasIncrease(counter);
            case RATE -> row.has(counter) && row.hasIncrease(counter) && row.elapsedMs() > 0;
        };
    }

    /** Unsigned. */
    long count(Readings row, Counter counter) {
        return values == Values.TOTAL ? row.total(counter) : row.increase(counter);
    }

    double perSecond(Readings row, Counter counter) {
        long increase = row.increase(counter);
        return (increase >= 0 ? (double) increase : (increase >>> 1) * 2.0) * 1000 / row.elapsedMs();
    }

    long offsetMs(Readings row) {
        return row.readAtMs() - row.timeMs();
    }

    /** Empty when clean. Flags of counters that are not exported are left out. */
    String quality(Readings row) {
        Quality quality = row.quality();
        return quality.isClean() ? "" : quality.about(counterBits).words();
    }
}
