package org.fabtally.model;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The counter table. Decoding, saturation checks, export and the reference page all derive from it.
 *
 * <p>Ids are stored: never reuse one. Positions are bits from the start of InfiniBand's attribute. A select bit from 16 up is in
 * CounterSelect2. {@link FabricKind} says which counters a fabric has.
 */
public enum Counter {
    // spotless:off
    //                               id  specification's name            OpenSM's name           unit          PortCounters: at, width, select  extended: at
    TRANSMIT_DATA_BYTES             ( 0, "PortXmitData",                 "xmit_data",            Unit.BYTES,   192, 32, 12,   64),
    RECEIVE_DATA_BYTES              ( 1, "PortRcvData",                  "rcv_data",             Unit.BYTES,   224, 32, 13,  128),
    TRANSMIT_PACKETS                ( 2, "PortXmitPkts",                 "xmit_pkts",            Unit.PACKETS, 256, 32, 14,  192),
    RECEIVE_PACKETS                 ( 3, "PortRcvPkts",                  "rcv_pkts",             Unit.PACKETS, 288, 32, 15,  256),
    UNICAST_TRANSMIT_PACKETS        ( 4, "PortUnicastXmitPkts",          "unicast_xmit_pkts",    Unit.PACKETS,   0,  0,  0,  320),
    UNICAST_RECEIVE_PACKETS         ( 5, "PortUnicastRcvPkts",           "unicast_rcv_pkts",     Unit.PACKETS,   0,  0,  0,  384),
    MULTICAST_TRANSMIT_PACKETS      ( 6, "PortMulticastXmitPkts",        "multicast_xmit_pkts",  Unit.PACKETS,   0,  0,  0,  448),
    MULTICAST_RECEIVE_PACKETS       ( 7, "PortMulticastRcvPkts",         "multicast_rcv_pkts",   Unit.PACKETS,   0,  0,  0,  512),
    SYMBOL_ERROR                    ( 8, "SymbolErrorCounter",           "symbol_err_cnt",       Unit.ERRORS,   32, 16,  0,  576),
    LINK_ERROR_RECOVERY             ( 9, "LinkErrorRecoveryCounter",     "link_err_recover",     Unit.ERRORS,   48,  8,  1,  640),
    LINK_DOWNED                     (10, "LinkDownedCounter",            "link_downed",          Unit.ERRORS,   56,  8,  2,  704),
    RECEIVE_ERRORS                  (11, "PortRcvErrors",                "rcv_err",              Unit.ERRORS,   64, 16,  3,  768),
    RECEIVE_REMOTE_PHYSICAL_ERRORS  (12, "PortRcvRemotePhysicalErrors",  "rcv_rem_phys_err",     Unit.ERRORS,   80, 16,  4,  832),
    RECEIVE_SWITCH_RELAY_ERRORS     (13, "PortRcvSwitchRelayErrors",     "rcv_switch_relay_err", Unit.ERRORS,   96, 16,  5,  896),
    TRANSMIT_DISCARDS               (14, "PortXmitDiscards",             "xmit_discards",        Unit.ERRORS,  112, 16,  6,  960),
    TRANSMIT_CONSTRAINT_ERRORS      (15, "PortXmitConstraintErrors",     "xmit_constraint_err",  Unit.ERRORS,  128,  8,  7, 1024),
    RECEIVE_CONSTRAINT_ERRORS       (16, "PortRcvConstraintErrors",      "rcv_constraint_err",   Unit.ERRORS,  136,  8,  8, 1088),
    LOCAL_LINK_INTEGRITY_ERRORS     (17, "LocalLinkIntegrityErrors",     "link_integrity_err",   Unit.ERRORS,  152,  4,  9, 1152),
    EXCESSIVE_BUFFER_OVERRUN_ERRORS (18, "ExcessiveBufferOverrunErrors", "buf_overrun_err",      Unit.ERRORS,  156,  4, 10, 1216),
    VL15_DROPPED                    (19, "VL15Dropped",                  "vl15_dropped",         Unit.ERRORS,  176, 16, 11, 1280),
    QP1_DROPPED                     (20, "QP1Dropped",                   "qp1_dropped",          Unit.ERRORS,  160, 16, 17, 1408),
    TRANSMIT_WAIT                   (21, "PortXmitWait",                 "xmit_wait",            Unit.TICKS,   320, 32, 16, 1344),

    // Omni-Path alone has these.
    CONGESTION_DISCARDS             (22, "SwPortCongestion",             Unit.PACKETS),
    RECEIVE_FECN                    (23, "PortRcvFECN",                  Unit.PACKETS),
    RECEIVE_BECN                    (24, "PortRcvBECN",                  Unit.PACKETS),
    TRANSMIT_TIME_CONGESTION        (25, "PortXmitTimeCong",             Unit.TICKS),
    TRANSMIT_WASTED_BANDWIDTH       (26, "PortXmitWastedBW",             Unit.TICKS),
    TRANSMIT_WAIT_DATA              (27, "PortXmitWaitData",             Unit.TICKS),
    RECEIVE_BUBBLE                  (28, "PortRcvBubble",                Unit.TICKS),
    MARK_FECN                       (29, "PortMarkFECN",                 Unit.PACKETS),
    FM_CONFIG_ERRORS                (30, "FMConfigErrors",               Unit.ERRORS),
    UNCORRECTABLE_ERRORS            (31, "UncorrectableErrors",          Unit.ERRORS),
    LINK_QUALITY                    (32, "LinkQualityIndicator",         Unit.LEVEL),
    LANES_DOWN                      (33, "NumLanesDown",                 Unit.LEVEL);
    // spotless:on

    /** What a counter counts. */
    public enum Unit {
        BYTES,
        PACKETS,
        ERRORS,
        TICKS,
        /** Not a count but a gauge: its "total" is its value at that time, and it has no increase. */
        LEVEL
    }

    /** The counters and gauges of every kind of fabric, in the order of their ids. */
    public static final List<Counter> ALL = List.of(values());

    /** The length of an array that any id can index. */
    public static final int COUNT = ALL.size();

    public static final long ALL_BITS = bitsOf(ALL);

    public static final long GAUGE_BITS = bitsOf(Unit.LEVEL);

    /**
     * The 22 lowest ids, which every stored block has room for. Part of the stored formats, so it never grows. For what a
     * fabric counts, ask {@link FabricKind#counters}.
     */
    public static final List<Counter> FIRST_SET = ALL.subList(0, TRANSMIT_WAIT.id + 1);

    public static final int FIRST_SET_COUNT = FIRST_SET.size();

    public static final long FIRST_SET_BITS = -1L >>> (Long.SIZE - FIRST_SET_COUNT);

    private static final Map<String, Counter> BY_SPELLING = new HashMap<>();

    static {
        for (Counter counter : ALL) {
            for (String name : List.of(counter.label, counter.specificationName, counter.openSmName)) {
                BY_SPELLING.put(fold(name), counter);
            }
        }
        // OpenSM's machine-readable dump spells this one differently from its other output.
        BY_SPELLING.put(fold("link_int_err"), LOCAL_LINK_INTEGRITY_ERRORS);
        // And Omni-Path's tools this one.
        BY_SPELLING.put(fold("ExcessiveBufferOverruns"), EXCESSIVE_BUFFER_OVERRUN_ERRORS);
    }

    private final int id;
    private final String label;
    private final String specificationName;
    private final String openSmName;
    private final Unit unit;
    private final int narrowOffsetBits;
    private final int narrowWidthBits;
    private final int narrowSelectBit;
    private final int extendedOffsetBits;

    Counter(int id, String specificationName, Unit unit) {
        this(id, specificationName, specificationName, unit, 0, 0, 0, 0);
    }

    Counter(
            int id,
            String specificationName,
            String openSmName,
            Unit unit,
            int narrowOffsetBits,
            int narrowWidthBits,
            int narrowSelectBit,
            int extendedOffsetBits) {
        this.id = id;
        this.label = name().toLowerCase(Locale.ROOT);
        this.specificationName = specificationName;
        this.openSmName = openSmName;
        this.unit = unit;
        this.narrowOffsetBits = narrowOffsetBits;
        this.narrowWidthBits = narrowWidthBits;
        this.narrowSelectBit = narrowSelectBit;
        this.extendedOffsetBits = extendedOffsetBits;
    }

    /** Accepts our name, the specification's or OpenSM's, in any letter case and with any separators. */
    public static Optional<Counter> named(String name) {
        return Optional.ofNullable(BY_SPELLING.get(fold(name)));
    }

    /** Cheap enough to call for each port. */
    public static List<Counter> in(long bits) {
        Counter[] chosen = new Counter[Long.bitCount(bits & ALL_BITS)];
        long rest = bits;
        for (int i = 0; i < chosen.length; i++, rest &= rest - 1) {
            chosen[i] = ALL.get(Long.numberOfTrailingZeros(rest));
        }
        return List.of(chosen);
    }

    public static long bitsOf(Iterable<Counter> counters) {
        long bits = 0;
        for (Counter counter : counters) {
            bits |= counter.bit();
        }
        return bits;
    }

    public static long bitsOf(Unit unit) {
        return bitsOf(ALL.stream().filter(counter -> counter.unit == unit).toList());
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[\\s_-]", "");
    }

    /** Permanent, dense and below 64, so it indexes arrays and sets of counters fit a long. */
    public int id() {
        return id;
    }

    public long bit() {
        return 1L << id;
    }

    /** The one name that commands, CSV, JSON and metrics use. */
    public String label() {
        return label;
    }

    public String specificationName() {
        return specificationName;
    }

    public String openSmName() {
        return openSmName;
    }

    public Unit unit() {
        return unit;
    }

    public boolean isGauge() {
        return unit == Unit.LEVEL;
    }

    public int narrowOffsetBits() {
        return narrowOffsetBits;
    }

    /** Zero for a counter that PortCounters lacks. */
    public int narrowWidthBits() {
        return narrowWidthBits;
    }

    public int narrowSelectBit() {
        return narrowSelectBit;
    }

    public int extendedOffsetBits() {
        return extendedOffsetBits;
    }
}
