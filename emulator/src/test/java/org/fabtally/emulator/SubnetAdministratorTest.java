package org.fabtally.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.emulator.Guest.*;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.fabtally.model.PortKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubnetAdministratorTest {
    private final Guest guest = Guest.ofTwoLeaves();
    private final EmulatedFabric fabric = guest.fabric;
    private final SubnetManager manager = fabric.subnetManager();

    @ParameterizedTest
    @CsvSource({"0x11, 112, 5", "0x12, 72, 21", "0x14, 24, 2", "0x20, 8, 8", "0x33, 72, 34"})
    void aTableComesWhole(int attribute, int stride, int records) {
        ByteBuffer table = table(attribute);

        assertThat(table.get(3)).isEqualTo((byte) 0x92);
        assertThat(table.getShort(44) * 8).isEqualTo(stride);
        assertThat(table.capacity()).isEqualTo(56 + records * stride);
    }

    @Test
    void aCutTableLooksFine() {
        manager.cutTables(true);

        assertThat(status(table(0x11))).isZero();
        assertThat(table(0x11).capacity()).isEqualTo(256);
    }

    @Test
    void aGetNeedsExactlyOneMatch() {
        ByteBuffer link = guest.query(
                1, 0x20, 3, mad -> mad.putShort(56, (short) guest.lid(UPLINK)).put(58, (byte) 8));
        assertThat(link.get(59)).isEqualTo((byte) 7);
        assertThat(link.getShort(60)).isEqualTo((short) guest.lid(new PortKey(LEAF2, 0)));

        assertThat(guest.query(1, 0x11, 1 << 7, mad -> mad.putLong(56 + 16, FAR))
                        .getShort(56))
                .isEqualTo((short) guest.lid(FAR_PORT));
        assertThat(status(guest.query(1, 0x11, 0, mad -> {}))).isEqualTo(0x0400);
        assertThat(status(guest.query(1, 0x11, 1, mad -> mad.putShort(56, (short) 999))))
                .isEqualTo(0x0300);
        assertThat(status(guest.query(1, 0x35, 0x180C, mad -> mad.putLong(56 + 16, 77))))
                .isEqualTo(0x0300);
    }

    @Test
    void theTablesHoldOnlyWhatTheManagerReaches() {
        fabric.port(UPLINK).pullCable();

        assertThat(table(0x11).capacity()).isEqualTo(56 + 3 * 112);
    }

    @Test
    void onlyTheManagersPresentPlaceAnswers() {
        int oldLid = manager.lid();
        manager.moveTo(fabric.port(FAR_PORT));
        assertThat(guest.channel.localPort().smLid()).isEqualTo(guest.lid(FAR_PORT));
        assertThat(table(0x14)).isNotNull();
        assertThat(guest.ask(oldLid, 1, guest.mad(3, 0x12, 0x14, 0))).isNull();

        manager.stop();
        assertThat(table(0x14)).isNull();
        assertThat(guest.get(FAR_PORT, 0x12)).isNotNull();
    }

    @Test
    void guardedPartitionsNeedTheKey() {
        manager.guardPkeyRecords(true);

        assertThat(status(table(0x33))).isEqualTo(0x0200);
        assertThat(status(guest.query(0x12, 0x33, 0, mad -> mad.putLong(36, 1))))
                .isZero();
    }

    @Test
    void renumberingMovesEveryLidAndKeepsThemDistinct() {
        List<Integer> before = lids();
        manager.renumber();

        assertThat(lids()).containsExactlyInAnyOrderElementsOf(before);
        assertThat(lids()).zipSatisfy(before, (now, old) -> assertThat(now).isNotEqualTo(old));
    }

    @Test
    void takingALidMovesItsHolderAway() {
        int lid = guest.lid(FAR_PORT);
        manager.setLid(fabric.port(NEAR_PORT), lid);

        assertThat(guest.lid(NEAR_PORT)).isEqualTo(lid);
        assertThat(lids()).doesNotHaveDuplicates().doesNotContain(0);
    }

    private List<Integer> lids() {
        return Stream.of(fabric.localPort(), NEAR_PORT, FAR_PORT, UPLINK, new PortKey(LEAF2, 0))
                .map(guest::lid)
                .toList();
    }

    private ByteBuffer table(int attribute) {
        return guest.query(0x12, attribute, 0, mad -> {});
    }
}
