package org.fabtally.model;

import static org.fabtally.model.Counter.Unit.BYTES;
import static org.fabtally.model.Counter.Unit.ERRORS;
import static org.fabtally.model.Counter.Unit.LEVEL;
import static org.fabtally.model.Counter.Unit.PACKETS;
import static org.fabtally.model.Counter.Unit.TICKS;
import static org.fabtally.model.InfiniBandPlace.NO;
import static org.fabtally.model.InfiniBandPlace.ib;
import static org.fabtally.model.OmniPathPlace.GAUGE;
import static org.fabtally.model.OmniPathPlace.opa;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The counter table. A row is all that the product knows of a counter: decoding, clearing, storage, export, import and
 * metrics derive from it. {@link FabricKind} lists those that each fabric has a place for.
 *
 * <p>Ids are stored, so a new row goes at the end.
 */
@SuppressWarnings("ImmutableEnumChecker") // The places are records of ints.
public enum Counter {
    // spotless:off
    //                              id  specification's name            OpenSM's name           unit     InfiniBandPlace            OmniPathPlace
    TRANSMIT_DATA_BYTES            ( 0, "PortXmitData",                 "xmit_data",            BYTES,   ib(192, 32, 12,   64, NO), opa(  8,   8, NO,   0, 8, 31)),
    RECEIVE_DATA_BYTES             ( 1, "PortRcvData",                  "rcv_data",             BYTES,   ib(224, 32, 13,  128, NO), opa( 16,  16, NO,   8, 8, 30)),
    TRANSMIT_PACKETS               ( 2, "PortXmitPkts",                 "xmit_pkts",            PACKETS, ib(256, 32, 14,  192, NO), opa( 24,  24, NO,  16, 8, 29)),
    RECEIVE_PACKETS                ( 3, "PortRcvPkts",                  "rcv_pkts",             PACKETS, ib(288, 32, 15,  256, NO), opa( 32,  32, NO,  24, 8, 28)),
    UNICAST_TRANSMIT_PACKETS       ( 4, "PortUnicastXmitPkts",          "unicast_xmit_pkts",    PACKETS, ib( NO,  0, NO,  320, NO), null),
    UNICAST_RECEIVE_PACKETS        ( 5, "PortUnicastRcvPkts",           "unicast_rcv_pkts",     PACKETS, ib( NO,  0, NO,  384, NO), null),
    MULTICAST_TRANSMIT_PACKETS     ( 6, "PortMulticastXmitPkts",        "multicast_xmit_pkts",  PACKETS, ib( NO,  0, NO,  448, NO), opa( 40,  40, NO,  NO, 8, 27)),
    MULTICAST_RECEIVE_PACKETS      ( 7, "PortMulticastRcvPkts",         "multicast_rcv_pkts",   PACKETS, ib( NO,  0, NO,  512, NO), opa( 48,  48, NO,  NO, 8, 26)),
    SYMBOL_ERROR                   ( 8, "SymbolErrorCounter",           "symbol_err_cnt",       ERRORS,  ib( 32, 16,  0,  576, NO), null),
    LINK_ERROR_RECOVERY            ( 9, "LinkErrorRecoveryCounter",     "link_err_recover",     ERRORS,  ib( 48,  8,  1,  640, NO), opa(200,  NO, 80,  NO, 4,  7)),
    LINK_DOWNED                    (10, "LinkDownedCounter",            "link_downed",          ERRORS,  ib( 56,  8,  2,  704, NO), opa(204,  NO, 84,  NO, 4,  6)),
    RECEIVE_ERRORS                 (11, "PortRcvErrors",                "rcv_err",              ERRORS,  ib( 64, 16,  3,  768, NO), opa(176,  NO, 56,  NO, 8, 10)),
    RECEIVE_REMOTE_PHYSICAL_ERRORS (12, "PortRcvRemotePhysicalErrors",  "rcv_rem_phys_err",     ERRORS,  ib( 80, 16,  4,  832, NO), opa(160,  NO, 40,  NO, 8, 12)),
    RECEIVE_SWITCH_RELAY_ERRORS    (13, "PortRcvSwitchRelayErrors",     "rcv_switch_relay_err", ERRORS,  ib( 96, 16,  5,  896, NO), opa(136,  NO, 16,  NO, 8, 15)),
    TRANSMIT_DISCARDS              (14, "PortXmitDiscards",             "xmit_discards",        ERRORS,  ib(112, 16,  6,  960, NO), opa(144,  NO, 24, 104, 8, 14)),
    TRANSMIT_CONSTRAINT_ERRORS     (15, "PortXmitConstraintErrors",     "xmit_constraint_err",  ERRORS,  ib(128,  8,  7, 1024, NO), opa(152,  NO, 32,  NO, 8, 13)),
    RECEIVE_CONSTRAINT_ERRORS      (16, "PortRcvConstraintErrors",      "rcv_constraint_err",   ERRORS,  ib(136,  8,  8, 1088, NO), opa(128,  NO,  8,  NO, 8, 16)),
    LOCAL_LINK_INTEGRITY_ERRORS    (17, "LocalLinkIntegrityErrors",     "link_integrity_err",   ERRORS,  ib(152,  4,  9, 1152, NO), opa(168,  NO, 48,  NO, 8, 11)),
    EXCESSIVE_BUFFER_OVERRUN_ERRORS(18, "ExcessiveBufferOverrunErrors", "buf_overrun_err",      ERRORS,  ib(156,  4, 10, 1216, NO), opa(184,  NO, 64,  NO, 8,  9)),
    VL15_DROPPED                   (19, "VL15Dropped",                  "vl15_dropped",         ERRORS,  ib(176, 16, 11, 1280, NO), null),
    QP1_DROPPED                    (20, "QP1Dropped",                   "qp1_dropped",          ERRORS,  ib(160, 16, 17, 1408, 15), null),
    TRANSMIT_WAIT                  (21, "PortXmitWait",                 "xmit_wait",            TICKS,   ib(320, 32, 16, 1344, 12), opa( 56,  56, NO,  32, 8, 25)),
    CONGESTION_DISCARDS            (22, "SwPortCongestion",             null,                   PACKETS, null,                      opa( 64,  64, NO,  40, 8, 24)),
    RECEIVE_FECN                   (23, "PortRcvFECN",                  null,                   PACKETS, null,                      opa( 72,  72, NO,  48, 8, 23)),
    RECEIVE_BECN                   (24, "PortRcvBECN",                  null,                   PACKETS, null,                      opa( 80,  80, NO,  56, 8, 22)),
    TRANSMIT_TIME_CONGESTION       (25, "PortXmitTimeCong",             null,                   TICKS,   null,                      opa( 88,  88, NO,  64, 8, 21)),
    TRANSMIT_WASTED_BANDWIDTH      (26, "PortXmitWastedBW",             null,                   TICKS,   null,                      opa( 96,  96, NO,  72, 8, 20)),
    TRANSMIT_WAIT_DATA             (27, "PortXmitWaitData",             null,                   TICKS,   null,                      opa(104, 104, NO,  80, 8, 19)),
    RECEIVE_BUBBLE                 (28, "PortRcvBubble",                null,                   TICKS,   null,                      opa(112, 112, NO,  88, 8, 18)),
    MARK_FECN                      (29, "PortMarkFECN",                 null,                   PACKETS, null,                      opa(120, 120, NO,  96, 8, 17)),
    FM_CONFIG_ERRORS               (30, "FMConfigErrors",               null,                   ERRORS,  null,                      opa(192,  NO, 72,  NO, 8,  8)),
    UNCORRECTABLE_ERRORS           (31, "UncorrectableErrors",          null,                   ERRORS,  null,                      opa(208,  NO, 88,  NO, 1,  5)),
    LINK_QUALITY                   (32, "LinkQualityIndicator",         null,                   LEVEL,   null,                      GAUGE),
    LANES_DOWN                     (33, "NumLanesDown",                 null,                   LEVEL,   null,                      GAUGE);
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
    private final InfiniBandPlace infiniBand;
    private final @Nullable OmniPathPlace omniPath;

    Counter(
            int id,
            String specificationName,
            @Nullable String openSmName,
            Unit unit,
            @Nullable InfiniBandPlace infiniBand,
            @Nullable OmniPathPlace omniPath) {
        this.id = checkedId(name(), id, ordinal());
        this.label = name().toLowerCase(Locale.ROOT);
        this.specificationName = specificationName;
        this.openSmName = openSmName == null ? specificationName : openSmName;
        this.unit = unit;
        this.infiniBand = infiniBand == null ? InfiniBandPlace.NOWHERE : infiniBand;
        this.omniPath = omniPath;
    }

    /** Java takes a shift modulo 64, so a 65th counter would silently share the first one's bit. */
    static int checkedId(String name, int id, int row) {
        if (id != row) {
            throw new IllegalStateException("%s is in row %d, so its id cannot be %d".formatted(name, row, id));
        }
        if (id >= Long.SIZE) {
            throw new IllegalStateException(name + " does not fit: a set of counters is a long, which holds 64");
        }
        return id;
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
        return bitsWhere(counter -> counter.unit == unit);
    }

    public static long bitsWhere(Predicate<Counter> test) {
        return bitsOf(ALL.stream().filter(test).toList());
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

    /** In InfiniBand's PortCounters. */
    public int narrowOffsetBits() {
        return infiniBand.narrowOffsetBits();
    }

    /** Zero for a counter that PortCounters lacks. */
    public int narrowWidthBits() {
        return infiniBand.narrowWidthBits();
    }

    /** In CounterSelect, or from 16 up in CounterSelect2. */
    public int narrowSelectBit() {
        return infiniBand.narrowSelectBit();
    }

    /** In InfiniBand's PortCountersExtended; negative for a counter that it lacks. */
    public int extendedOffsetBits() {
        return infiniBand.extendedOffsetBits();
    }

    /** The bit of an InfiniBand node's CapabilityMask that announces it; negative if it needs none. */
    public int capabilityBit() {
        return infiniBand.capabilityBit();
    }

    boolean isOnInfiniBand() {
        return !infiniBand.equals(InfiniBandPlace.NOWHERE);
    }

    /** Null for a counter that Omni-Path lacks. */
    public @Nullable OmniPathPlace omniPathPlace() {
        return omniPath;
    }
}
