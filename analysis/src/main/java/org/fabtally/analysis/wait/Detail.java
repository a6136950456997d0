package org.fabtally.analysis.wait;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** The optional counters that say why a port's main counters rose. Stored by position: add new ones at the end. */
public enum Detail {
    // spotless:off
    LOCAL_PHYSICAL_ERRORS(Group.RECEIVE_ERRORS), MALFORMED_PACKET_ERRORS(Group.RECEIVE_ERRORS),
    BUFFER_OVERRUN_ERRORS(Group.RECEIVE_ERRORS), DLID_MAPPING_ERRORS(Group.RECEIVE_ERRORS),
    VL_MAPPING_ERRORS(Group.RECEIVE_ERRORS),     LOOPING_ERRORS(Group.RECEIVE_ERRORS),

    INACTIVE_DISCARDS(Group.DISCARDS),           NEIGHBOR_MTU_DISCARDS(Group.DISCARDS),
    SWITCH_LIFETIME_DISCARDS(Group.DISCARDS),    HEAD_OF_QUEUE_LIFETIME_DISCARDS(Group.DISCARDS),

    SYNC_HEADER_ERRORS(Group.FEC),               UNKNOWN_BLOCKS(Group.FEC),
    FEC_CORRECTED_BLOCKS(Group.FEC),             FEC_UNCORRECTABLE_BLOCKS(Group.FEC),
    FEC_CORRECTED_SYMBOLS(Group.FEC),

    VL0_WAIT(Group.VL_WAIT),  VL1_WAIT(Group.VL_WAIT),  VL2_WAIT(Group.VL_WAIT),  VL3_WAIT(Group.VL_WAIT),
    VL4_WAIT(Group.VL_WAIT),  VL5_WAIT(Group.VL_WAIT),  VL6_WAIT(Group.VL_WAIT),  VL7_WAIT(Group.VL_WAIT),
    VL8_WAIT(Group.VL_WAIT),  VL9_WAIT(Group.VL_WAIT),  VL10_WAIT(Group.VL_WAIT), VL11_WAIT(Group.VL_WAIT),
    VL12_WAIT(Group.VL_WAIT), VL13_WAIT(Group.VL_WAIT), VL14_WAIT(Group.VL_WAIT), VL15_WAIT(Group.VL_WAIT);
    // spotless:on

    /** The details that one attribute holds, in the order in which it holds them. */
    public enum Group {
        RECEIVE_ERRORS(0x15),
        DISCARDS(0x16),
        FEC(0x1F),
        VL_WAIT(0x1C);

        private final int attributeId;

        Group(int attributeId) {
            this.attributeId = attributeId;
        }

        public int attributeId() {
            return attributeId;
        }

        public List<Detail> details() {
            return Arrays.stream(Detail.values())
                    .filter(detail -> detail.group == this)
                    .toList();
        }
    }

    private final Group group;

    Detail(Group group) {
        if (ordinal() >= Long.SIZE) {
            throw new IllegalStateException(
                    name() + " does not fit: a stored set of details is a long, which holds 64");
        }
        this.group = group;
    }

    public Group group() {
        return group;
    }

    long bit() {
        return 1L << ordinal();
    }

    static long bitsOf(Collection<Detail> details) {
        return details.stream().mapToLong(Detail::bit).sum();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
