package org.fabtally.model;

/**
 * Where InfiniBand keeps a counter. Offsets are bits from the start of the attribute, as the specification prints them.
 *
 * @param narrowOffsetBits in PortCounters, where no counter crosses a 32-bit boundary
 * @param narrowWidthBits zero for a counter that PortCounters lacks
 * @param narrowSelectBit in CounterSelect, or from 16 up in CounterSelect2
 * @param extendedOffsetBits in PortCountersExtended, where each counter has 64 bits
 * @param capabilityBit of ClassPortInfo's CapabilityMask, for a counter that a node may lack
 */
record InfiniBandPlace(
        int narrowOffsetBits, int narrowWidthBits, int narrowSelectBit, int extendedOffsetBits, int capabilityBit) {
    /** In place of an offset or a bit. */
    static final int NO = -1;

    static final InfiniBandPlace NOWHERE = ib(NO, 0, NO, NO, NO);

    static InfiniBandPlace ib(int narrowAt, int width, int select, int extendedAt, int capability) {
        return new InfiniBandPlace(narrowAt, width, select, extendedAt, capability);
    }
}
