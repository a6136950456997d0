package org.fabtally.agent.collect.tally;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.fabtally.agent.collect.read.Decoded;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.VirtualLanes;
import org.fabtally.transport.mad.OmniPathPerf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sizes that have to grow with the counter table. */
class RoomTest {
    /** The ring's own, and that of a decoded reading. */
    private static final int HEADER_BYTES = 8 + 24;

    @ParameterizedTest
    @EnumSource
    void aNoteFromBeforeTheNewestCounterHasRoomForIt(FabricKind kind) {
        long known = kind.columnBits() & ~Long.highestOneBit(kind.columnBits());
        long[] carried = new long[Counter.COUNT];
        carried[0] = 7;
        byte[] note = new PortNote(new Baselines(known, known, 0, carried, null), null, Map.of()).encode();

        assertThat(PortNote.decode(note).baselines().carried)
                .hasSize(kind.idLimit())
                .startsWith(7, 0);
    }

    @Test
    void theRingReservesEnoughForAReplyWithAnyNumberOfLanes() {
        for (int lanes = 0; lanes <= Integer.bitCount(VirtualLanes.COUNTED); lanes++) {
            int vls = (1 << lanes) - 1;
            int readingBytes = HEADER_BYTES + new Decoded(vls).values.length * Long.BYTES;

            assertThat(OmniPathPerf.portsPerRequest(vls) * readingBytes)
                    .as("%d lanes", lanes)
                    .isLessThanOrEqualTo(Decoded.BYTES_PER_READ_MAX);
        }
    }
}
