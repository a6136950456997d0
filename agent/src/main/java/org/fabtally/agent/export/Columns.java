package org.fabtally.agent.export;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.VirtualLanes;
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

    private final Column[] counts;
    private final List<VlRows> lanes;
    private final long counterBits;
    private final Values values;

    /** The lanes' columns follow the ports', lane by lane. */
    public Columns(long counterBits, int vls, long vlCounterBits, Values values) {
        lanes = VirtualLanes.in(vlCounterBits == 0 ? 0 : vls).stream()
                .map(VlRows::new)
                .toList();
        List<Column> all = new ArrayList<>();
        Counter.in(counterBits).forEach(counter -> all.add(new Column(counter, values, null)));
        lanes.forEach(lane -> Counter.in(vlCounterBits).forEach(counter -> all.add(new Column(counter, values, lane))));
        this.counts = all.toArray(Column[]::new);
        this.counterBits = counterBits;
        this.values = values;
    }

    /** Of a virtual lane's counter. */
    public static String nameOf(int vl, Counter counter) {
        return "vl" + vl + "_" + counter.label();
    }

    List<String> names() {
        List<String> names = new ArrayList<>(List.of(TIME, GUID, PORT, NODE, PEER_GUID, PEER_PORT));
        for (Column column : counts) {
            names.add(column.name());
        }
        names.addAll(List.of(OFFSET_MS, QUALITY));
        if (hasElapsed()) {
            names.add(ELAPSED_MS);
        }
        return names;
    }

    /** Shared, for the loop over each row: never write to it. */
    Column[] counts() {
        return counts;
    }

    List<VlRows> lanes() {
        return lanes;
    }

    long counterBits() {
        return counterBits;
    }

    boolean hasElapsed() {
        return values != Values.TOTAL;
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
