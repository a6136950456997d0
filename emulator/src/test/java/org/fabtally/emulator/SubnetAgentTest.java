package org.fabtally.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.emulator.Guest.*;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import org.fabtally.emulator.Audit.Incident;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.model.LinkRate;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.fabtally.transport.MadReceiver.Failure;
import org.junit.jupiter.api.Test;

class SubnetAgentTest {
    private final Guest guest = Guest.ofTwoLeaves();
    private final EmulatedFabric fabric = guest.fabric;

    @Test
    void aDirectedRouteEndsAtItsNodeAndTellsTheEntryPort() {
        ByteBuffer reply = guest.directed(0x11, 0, 1, 8);

        assertThat(reply.get(3)).isEqualTo((byte) 0x81);
        assertThat(reply.getShort(4)).isEqualTo((short) 0x8000);
        assertThat(reply.getLong(64 + 12)).isEqualTo(LEAF2);
        assertThat(reply.get(64 + 36)).isEqualTo((byte) 7);
    }

    @Test
    void adaptersAndEmptyPortsPassNothingOn() {
        assertThat(guest.directed(0x11, 0, 1, 2, 1)).isNull();
        assertThat(guest.directed(0x11, 0, 1, 5)).isNull();
        assertThat(guest.failures).containsExactly(Failure.TIMED_OUT);
    }

    @Test
    void aPathOutOfAnotherLocalPortIsRefusedAsIsAnySmpWithoutQp0() {
        guest.directed(0x11, 0, 2);
        assertThat(guest.failures).containsExactly(Failure.REFUSED);

        guest.channel = fabric.attach().withoutQp0();
        guest.directed(0x11, 0);
        assertThat(guest.failures).containsExactly(Failure.REFUSED);
        assertThat(guest.get(FAR_PORT, 0x1D)).isNotNull();
    }

    @Test
    void onlyPortZeroOfASwitchCarriesItsLidAndMasks() {
        ByteBuffer zero = guest.directed(0x15, 0, 1);
        ByteBuffer other = guest.directed(0x15, 8, 1);

        assertThat(zero.getShort(64 + 16)).isEqualTo((short) guest.lid(UPLINK));
        assertThat(zero.getInt(64 + 20) & 0xC000).isEqualTo(0xC000);
        assertThat(other.getLong(64 + 16)).isZero();
        assertThat(other.getShort(64 + 60)).isZero();
        assertThat(other.get(64 + 62) >> 4).isEqualTo(4);
    }

    @Test
    void xdrOnTwoLanesUsesTheSecondExtensionAndItsMaskBits() {
        fabric.port(NEAR_PORT).setLinkRate(new LinkRate(2, Speed.XDR));
        ByteBuffer reply = guest.directed(0x15, 1, 1, 2);

        assertThat(reply.get(64 + 31)).isEqualTo((byte) 16);
        assertThat(reply.get(64 + 56) >> 5 & 3).isEqualTo(1);
        assertThat(reply.getShort(64 + 60) & 0x1810).isEqualTo(0x1810);
    }

    @Test
    void aDegradedLinkStillSupportsItsOldRate() {
        fabric.port(NEAR_PORT).setLinkRate(new LinkRate(1, Speed.EDR));
        ByteBuffer reply = guest.directed(0x15, 2, 1);

        assertThat(reply.get(64 + 30) & 2).isEqualTo(2);
        assertThat(reply.get(64 + 31)).isEqualTo((byte) 1);
        assertThat(reply.get(64 + 62)).isEqualTo((byte) 0x27);
    }

    @Test
    void aGetWithoutTheMKeyIsIgnored() {
        fabric.setMKey(0x1234);
        fabric.port(FAR_PORT).setMKey(0x99, 2);
        assertThat(guest.directed(0x11, 0, 1)).isNull();

        guest.mKey = 0x1234;
        assertThat(guest.directed(0x15, 0, 1).getLong(64)).isEqualTo(0x1234);
        assertThat(guest.directed(0x11, 0, 1, 8, 3)).isNull();
        assertThat(fabric.audit().count(Incident.WRONG_M_KEY)).isEqualTo(2);
    }

    @Test
    void aSetIsRefusedAndAudited() {
        assertThat(status(guest.ask(0xFFFF, 0, guest.directedMad(2, 0x15, 1, 1))))
                .isEqualTo(0x0C);
        assertThat(fabric.audit().count(Incident.SMP_SET)).isEqualTo(1);
    }

    @Test
    void aRebootedHostHasItsFactoryNameFirst() {
        fabric.node(NEAR).reboot(Duration.ofSeconds(60), Duration.ofSeconds(30));
        assertThat(guest.directed(0x10, 0, 1, 2)).isNull();
        guest.pass(61);
        assertThat(nameOfNear()).startsWith("MT4123");
        guest.pass(30);
        assertThat(nameOfNear()).startsWith("near\0");
    }

    @Test
    void aDescriptionMayFillAllItsBytes() {
        byte[] name = new byte[70];
        Arrays.fill(name, (byte) 0xFE);
        fabric.node(NEAR).rename(name);

        assertThat(nameOfNear()).isEqualTo("\u00FE".repeat(64));
    }

    @Test
    void withoutAManagerALinkStaysInInitAndAnswersOnlyDirectedRoutes() {
        int lid = guest.lid(NEAR_PORT);
        fabric.subnetManager().stop();
        fabric.node(NEAR).reboot(Duration.ZERO);

        ByteBuffer info = guest.directed(0x15, 1, 1, 2);
        assertThat(info.get(64 + 32) & 15).isEqualTo(2);
        assertThat(info.getShort(64 + 16)).isZero();
        assertThat(guest.ask(lid, 1, guest.perfMad(1, 0x12, 1))).isNull();

        fabric.subnetManager().start();
        assertThat(guest.ask(lid, 1, guest.perfMad(1, 0x12, 1))).isNotNull();
    }

    @Test
    void aMovedCableLeadsToItsNewNeighbour() {
        fabric.addNode(NodePlan.of(NodeType.ROUTER, 0xC100, "router", 2));
        fabric.connect(new PortKey(0xC100, 2), new PortKey(LEAF1, 2), Blueprint.HDR_4X);
        assertThat(guest.directed(0x11, 0, 1, 2).get(64 + 2)).isEqualTo((byte) 3);
        assertThat(fabric.port(NEAR_PORT).isUp()).isFalse();

        fabric.node(0xC100).claimGuid(FAR);
        assertThat(guest.directed(0x11, 0, 1, 2).getLong(64 + 12)).isEqualTo(FAR);

        fabric.removeNode(0xC100);
        assertThat(guest.directed(0x11, 0, 1, 2)).isNull();
    }

    @Test
    void aSwitchPortHasThePartitionsOfTheAdapterThatItFaces() {
        fabric.port(NEAR_PORT).setPkeys(0x7FFF, 0x8012);

        assertThat(guest.directed(0x16, 0, 1, 2).getInt(64)).isEqualTo(0x7FFF8012);
        assertThat(guest.directed(0x16, 2 << 16, 1).getInt(64)).isEqualTo(0x7FFF8012);
        assertThat(status(guest.directed(0x16, 4, 1, 2))).isEqualTo(0x1C);
    }

    @Test
    void aHungSwitchBlocksDirectedRoutesButNotLidRoutes() {
        fabric.node(LEAF2).setSilence(EmulatedNode.Silence.ALL);
        assertThat(guest.directed(0x11, 0, 1, 8)).isNull();
        assertThat(guest.directed(0x11, 0, 1, 8, 3)).isNotNull();

        fabric.node(LEAF2).setSilence(EmulatedNode.Silence.HUNG);
        assertThat(guest.directed(0x11, 0, 1, 8, 3)).isNull();
        assertThat(guest.ask(guest.lid(FAR_PORT), 0, guest.mad(1, 1, 0x11, 0)).getLong(64 + 12))
                .isEqualTo(FAR);
    }

    private String nameOfNear() {
        return StandardCharsets.ISO_8859_1
                .decode(guest.directed(0x10, 0, 1, 2).slice(64, 64))
                .toString();
    }
}
