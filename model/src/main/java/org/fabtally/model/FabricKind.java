package org.fabtally.model;

import static org.fabtally.model.Counter.GAUGE_BITS;
import static org.fabtally.model.Counter.bitsOf;
import static org.fabtally.model.Counter.in;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * The kinds of fabric, and what each one counts. Code that serves both asks this table, and never which kind it has.
 *
 * <p>Stored by position: add new kinds at the end.
 */
public enum FabricKind {
    INFINIBAND(
            "InfiniBand",
            Counter.bitsWhere(Counter::isOnInfiniBand),
            0,
            0,
            List.of(
                    Speed.SDR,
                    Speed.DDR,
                    Speed.QDR,
                    Speed.FDR10,
                    Speed.FDR,
                    Speed.EDR,
                    Speed.HDR,
                    Speed.NDR,
                    Speed.XDR)),
    OMNI_PATH(
            "Omni-Path",
            Counter.bitsWhere(counter -> counter.omniPathPlace() != null),
            Counter.bitsWhere(counter ->
                    counter.omniPathPlace() != null && counter.omniPathPlace().inVl() >= 0),
            bitsOf(List.of(
                    Counter.RECEIVE_ERRORS,
                    Counter.LINK_ERROR_RECOVERY,
                    Counter.LOCAL_LINK_INTEGRITY_ERRORS,
                    Counter.EXCESSIVE_BUFFER_OVERRUN_ERRORS)),
            List.of(Speed.OPA_12G, Speed.OPA_25G, Speed.OPA_50G, Speed.OPA_100G));

    private final String title;
    private final long columnBits;
    private final long errorBits;
    private final long vlCounterBits;
    private final long zeroedAtLinkUp;

    @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list.
    private final List<Speed> speeds;

    FabricKind(String title, long columnBits, long vlCounterBits, long zeroedAtLinkUp, List<Speed> speeds) {
        this.title = title;
        this.columnBits = columnBits;
        this.errorBits = columnBits & bitsOf(Counter.Unit.ERRORS);
        this.vlCounterBits = vlCounterBits;
        this.zeroedAtLinkUp = zeroedAtLinkUp;
        this.speeds = speeds;
    }

    /** The first of the kinds that have the most of these counters and gauges, and virtual lanes if those are wanted. */
    public static FabricKind having(long bits, boolean vls) {
        return Arrays.stream(values())
                .filter(kind -> !vls || kind.vlCounterBits != 0)
                .min(Comparator.comparingInt(kind -> Long.bitCount(bits & ~kind.columnBits)))
                .orElseThrow();
    }

    /** For machine output. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** For people. */
    public String title() {
        return title;
    }

    /** The counters and then the gauges, in the order of their ids. */
    public List<Counter> columns() {
        return in(columnBits);
    }

    public long columnBits() {
        return columnBits;
    }

    /** The length of an array that the id of each of its columns can index. */
    public int idLimit() {
        return Long.SIZE - Long.numberOfLeadingZeros(columnBits);
    }

    /** Those that are running totals. */
    public List<Counter> counters() {
        return in(counterBits());
    }

    public long counterBits() {
        return columnBits & ~GAUGE_BITS;
    }

    public List<Counter> gauges() {
        return in(columnBits & GAUGE_BITS);
    }

    public long errorBits() {
        return errorBits;
    }

    /** The counters that can be recorded for each virtual lane too. */
    public List<Counter> vlCounters() {
        return in(vlCounterBits);
    }

    public long vlCounterBits() {
        return vlCounterBits;
    }

    /** The counters that hardware sets to zero whenever a link comes up. The next reading flags them all as reset. */
    public long zeroedAtLinkUp() {
        return zeroedAtLinkUp;
    }

    /** Whether these flags tell of a restart or of someone else's clear, and not just of a link that came up. */
    public boolean isUnexpectedClear(Quality flags) {
        return flags.reset() != 0 && flags.reset() != zeroedAtLinkUp;
    }

    /** Slowest first. */
    public List<Speed> speeds() {
        return speeds;
    }
}
