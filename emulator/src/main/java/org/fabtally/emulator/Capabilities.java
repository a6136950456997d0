package org.fabtally.emulator;

import java.util.List;
import java.util.random.RandomGenerator;

/**
 * What a node's performance agent offers.
 *
 * @param wideErrors whether PortCountersExtended has the error counters too
 * @param sharedRegisters whether clearing a counter in one attribute clears it in the other
 */
public record Capabilities(
        Traffic traffic, boolean wideErrors, boolean transmitWait, boolean qp1Dropped, boolean sharedRegisters) {
    /** Which traffic counters have 64 bits. */
    public enum Traffic {
        NARROW,
        EXTENDED_WITHOUT_UNICAST,
        EXTENDED
    }

    /** The default: all 22 counters have 64 bits, in one MAD. */
    public static final Capabilities WIDE = new Capabilities(Traffic.EXTENDED, true, true, true, false);

    /** 64 bits for traffic; errors and waits only in PortCounters. */
    public static final Capabilities EXTENDED = new Capabilities(Traffic.EXTENDED, false, true, true, false);

    public static final Capabilities EXTENDED_WITHOUT_UNICAST =
            new Capabilities(Traffic.EXTENDED_WITHOUT_UNICAST, false, true, true, false);

    /** PortCounters alone. */
    public static final Capabilities NARROW = new Capabilities(Traffic.NARROW, false, true, true, false);

    public Capabilities {
        if (wideErrors && traffic == Traffic.NARROW) {
            throw new IllegalArgumentException("64-bit error counters need PortCountersExtended");
        }
    }

    public Capabilities withoutTransmitWait() {
        return new Capabilities(traffic, wideErrors, false, qp1Dropped, sharedRegisters);
    }

    public Capabilities withoutQp1Dropped() {
        return new Capabilities(traffic, wideErrors, transmitWait, false, sharedRegisters);
    }

    public Capabilities withSharedRegisters() {
        return new Capabilities(traffic, wideErrors, transmitWait, qp1Dropped, true);
    }

    static Capabilities anyOf(RandomGenerator random) {
        List<Capabilities> kinds = List.of(WIDE, WIDE, EXTENDED, EXTENDED, EXTENDED_WITHOUT_UNICAST, NARROW);
        Capabilities kind = kinds.get(random.nextInt(kinds.size()));
        return new Capabilities(
                kind.traffic, kind.wideErrors, random.nextInt(5) > 0, random.nextBoolean(), random.nextInt(3) == 0);
    }
}
