package org.fabtally.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.emulator.Guest.*;

import java.nio.ByteBuffer;
import java.time.Duration;
import org.fabtally.emulator.Audit.Incident;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.junit.jupiter.api.Test;

class PerformanceAgentTest {
    private final Guest guest = Guest.ofTwoLeaves();
    private final EmulatedFabric fabric = guest.fabric;

    @Test
    void dataIsInWordsOnTheWireAndInBytesInTheTruth() {
        fabric.port(FAR_PORT).setTraffic(4000);
        guest.pass(10);

        assertThat(guest.get(FAR_PORT, 0x1D).getLong(64 + 8)).isEqualTo(10_000);
        assertThat(guest.get(new PortKey(LEAF2, 3), 0x12).getInt(64 + 28)).isEqualTo(10_000);
        guest.pass(1);
        assertThat(fabric.trueCount(FAR_PORT, Counter.TRANSMIT_DATA_BYTES)).isEqualTo(44_000);
        assertThat(fabric.trueCountAtLastRead(FAR_PORT, Counter.TRANSMIT_DATA_BYTES))
                .isEqualTo(40_000);
    }

    @Test
    void narrowCountersStopAtAllOnesAndLeaveTheirNeighboursAlone() {
        fabric.add(FAR_PORT, Counter.SYMBOL_ERROR, 70_000);
        fabric.add(FAR_PORT, Counter.LOCAL_LINK_INTEGRITY_ERRORS, 99);
        fabric.add(FAR_PORT, Counter.EXCESSIVE_BUFFER_OVERRUN_ERRORS, 3);

        fabric.add(FAR_PORT, Counter.QP1_DROPPED, 6);

        ByteBuffer narrow = guest.get(FAR_PORT, 0x12);
        assertThat(narrow.getInt(64 + 20)).isEqualTo(0x00060000);
        assertThat(narrow.getInt(64 + 4)).isEqualTo(0xFFFF0000);
        assertThat(narrow.get(64 + 19)).isEqualTo((byte) 0xF3);
        assertThat(guest.get(FAR_PORT, 0x1D).getLong(64 + 72)).isEqualTo(70_000);
    }

    @Test
    void aWideCounterStopsAtAllOnesToo() {
        fabric.add(FAR_PORT, Counter.SYMBOL_ERROR, -5);
        fabric.add(FAR_PORT, Counter.SYMBOL_ERROR, 9);

        assertThat(guest.get(FAR_PORT, 0x1D).getLong(64 + 72)).isEqualTo(-1);
    }

    @Test
    void aSetClearsWhatItSelectsAndTheTruthCarriesOn() {
        fabric.setCapabilities(Capabilities.EXTENDED);
        fabric.add(FAR_PORT, Counter.SYMBOL_ERROR, 7);
        fabric.add(FAR_PORT, Counter.RECEIVE_ERRORS, 8);
        fabric.add(FAR_PORT, Counter.TRANSMIT_WAIT, 9);

        ByteBuffer set = guest.perfMad(2, 0x12, 1).putShort(64 + 2, (short) 1).put(64 + 18, (byte) 1);
        ByteBuffer after = guest.ask(guest.lid(FAR_PORT), 1, set);

        assertThat(after.getShort(64 + 4)).isZero();
        assertThat(after.getShort(64 + 8)).isEqualTo((short) 8);
        assertThat(fabric.hardwareValue(FAR_PORT, Counter.TRANSMIT_WAIT)).hasValue(0);
        assertThat(fabric.trueCount(FAR_PORT, Counter.SYMBOL_ERROR)).isEqualTo(7);
        assertThat(fabric.audit().clears()).singleElement().satisfies(clear -> {
            assertThat(clear.port()).isEqualTo(FAR_PORT);
            assertThat(clear.counters()).containsExactlyInAnyOrder(Counter.SYMBOL_ERROR, Counter.TRANSMIT_WAIT);
        });
    }

    @Test
    void clearingNarrowTrafficClearsTheWideOnlyWhereRegistersAreShared() {
        fabric.node(FAR).setCapabilities(Capabilities.EXTENDED.withSharedRegisters());
        for (PortKey port : new PortKey[] {NEAR_PORT, FAR_PORT}) {
            fabric.add(port, Counter.TRANSMIT_DATA_BYTES, 400);
            guest.ask(guest.lid(port), 1, guest.perfMad(2, 0x12, 1).putShort(64 + 2, (short) 0x1000));
        }

        assertThat(fabric.hardwareValue(NEAR_PORT, Counter.TRANSMIT_DATA_BYTES)).hasValue(400);
        assertThat(fabric.hardwareValue(FAR_PORT, Counter.TRANSMIT_DATA_BYTES)).hasValue(0);
    }

    @Test
    void classPortInfoSaysWhatIsServed() {
        assertThat(guest.get(FAR_PORT, 1).getShort(64 + 2)).isEqualTo((short) 0x9200);
        assertThat(guest.get(FAR_PORT, 1).getInt(64 + 4) >> 5).isEqualTo(2);

        fabric.node(FAR).setCapabilities(Capabilities.EXTENDED_WITHOUT_UNICAST.withoutQp1Dropped());
        assertThat(guest.get(FAR_PORT, 1).getShort(64 + 2)).isEqualTo((short) 0x1400);
        assertThat(fabric.hardwareValue(FAR_PORT, Counter.UNICAST_RECEIVE_PACKETS))
                .isEmpty();

        fabric.node(FAR).setCapabilities(Capabilities.NARROW);
        assertThat(status(guest.get(FAR_PORT, 0x1D))).isEqualTo(0x0C);
    }

    @Test
    void whatANodeLacksGetsAStatus() {
        fabric.port(UPLINK).refuseCounters(true);
        fabric.node(FAR).refuseAttribute(Request.PERFMGT, Request.CLASS_PORT_INFO);

        assertThat(status(guest.get(UPLINK, 0x12))).isEqualTo(0x0C);
        assertThat(status(guest.get(new PortKey(LEAF1, 7), 0x12))).isZero();
        assertThat(status(guest.get(FAR_PORT, 1))).isEqualTo(0x0C);
        assertThat(status(guest.get(FAR_PORT, 0x30))).isEqualTo(0x0C);
        assertThat(status(guest.get(new PortKey(LEAF1, 0), 0x12))).isEqualTo(0x1C);
        assertThat(status(guest.ask(guest.lid(NEAR_PORT), 1, guest.perfMad(1, 0x12, 2))))
                .isEqualTo(0x1C);
    }

    @Test
    void aWaitShareIsInTheTicksThatThePortDeclares() {
        fabric.port(UPLINK).setTraffic(0);
        fabric.port(UPLINK).setWaitShare(0.5);
        guest.pass(2);

        assertThat(guest.get(UPLINK, 0x10).get(64 + 2)).isEqualTo((byte) 7);
        assertThat(fabric.trueCount(UPLINK, Counter.TRANSMIT_WAIT) * 8).isEqualTo(25_000_000_000L);
    }

    @Test
    void aRebootZeroesItsOwnCountersAndTheSwitchCountsTheLinkGoingDown() {
        fabric.add(FAR_PORT, Counter.SYMBOL_ERROR, 5);
        fabric.node(FAR).reboot(Duration.ofSeconds(1));
        guest.pass(2);

        assertThat(fabric.hardwareValue(FAR_PORT, Counter.SYMBOL_ERROR)).hasValue(0);
        assertThat(fabric.trueCount(FAR_PORT, Counter.SYMBOL_ERROR)).isEqualTo(5);
        assertThat(fabric.trueCount(FAR_PORT, Counter.LINK_DOWNED)).isZero();
        assertThat(fabric.trueCount(new PortKey(LEAF2, 3), Counter.LINK_DOWNED)).isEqualTo(1);
    }

    @Test
    void aLidReachesWhoeverHoldsItNowAndOnlyIfConnected() {
        int lid = guest.lid(NEAR_PORT);
        fabric.add(FAR_PORT, Counter.SYMBOL_ERROR, 5);
        fabric.subnetManager().swapLids(fabric.port(NEAR_PORT), fabric.port(FAR_PORT));
        assertThat(guest.ask(lid, 1, guest.perfMad(1, 0x12, 1)).getShort(64 + 4))
                .isEqualTo((short) 5);

        fabric.port(UPLINK).pullCable();
        assertThat(guest.get(FAR_PORT, 0x12)).isNull();
        fabric.port(new PortKey(LEAF2, 7)).restoreCable();
        assertThat(guest.get(FAR_PORT, 0x12)).isNotNull();
    }

    @Test
    void requestsNeedTheIndexOfTheManagementKey() {
        fabric.port(fabric.localPort()).setPkeys(0x8001, 0xFFFF);
        assertThat(guest.get(FAR_PORT, 0x12)).isNull();
        assertThat(fabric.audit().count(Incident.WRONG_P_KEY)).isEqualTo(1);

        guest.pkeyIndex = guest.channel.localPort().pkeyIndex();
        assertThat(guest.get(FAR_PORT, 0x12)).isNotNull();
    }

    @Test
    void onlyTheEndOfAChainOfRedirectionsServes() {
        int spare = fabric.subnetManager().spareLid();
        fabric.port(fabric.localPort()).setPkeys(0xFFFF, 0x8005);
        fabric.port(FAR_PORT)
                .redirect(Redirect.toQp(5), Redirect.to(spare, 9).withSl(3).withPkey(0x8005));

        ByteBuffer first = guest.get(FAR_PORT, 0x12);
        assertThat(status(first)).isEqualTo(2);
        assertThat(first.getInt(64 + 32)).isEqualTo(5);
        ByteBuffer second = guest.ask(first.getShort(64 + 28), 5, guest.perfMad(1, 0x12, 1));
        assertThat(second.getInt(64 + 28)).isEqualTo(spare << 16 | 0x8005);
        assertThat(second.get(64 + 25)).isEqualTo((byte) 0x30);
        assertThat(guest.ask(spare, 9, guest.perfMad(1, 0x12, 1))).isNull();
        guest.sl = 3;
        guest.pkeyIndex = 1;
        assertThat(status(guest.ask(spare, 9, guest.perfMad(1, 0x12, 1)))).isZero();

        fabric.port(FAR_PORT).withdrawRedirect();
        assertThat(guest.ask(spare, 9, guest.perfMad(1, 0x12, 1))).isNull();
    }

    @Test
    void aRemovedNodeFallsSilentAtItsRedirectedAddressToo() {
        int spare = fabric.subnetManager().spareLid();
        fabric.port(FAR_PORT).redirect(Redirect.to(spare, 1));
        assertThat(guest.ask(spare, 1, guest.perfMad(1, 0x12, 1))).isNotNull();

        fabric.removeNode(FAR);
        assertThat(guest.ask(spare, 1, guest.perfMad(1, 0x12, 1))).isNull();
    }

    @Test
    void aLoopOfRedirectionsNeverServes() {
        fabric.port(FAR_PORT).redirectInLoop(Redirect.toQp(5), Redirect.toQp(6));

        ByteBuffer reply = guest.ask(guest.lid(FAR_PORT), 6, guest.perfMad(2, 0x12, 1));
        assertThat(status(reply)).isEqualTo(2);
        assertThat(reply.getInt(64 + 32)).isEqualTo(5);
        assertThat(fabric.audit().clears()).isEmpty();
    }

    @Test
    void aRedirectionByGidResolvesThroughAPathRecord() {
        int spare = fabric.subnetManager().spareLid();
        fabric.port(FAR_PORT).redirect(Redirect.to(spare, 1).namedByGid());

        ByteBuffer redirect = guest.get(FAR_PORT, 0x1D);
        ByteBuffer path = guest.query(1, 0x35, 0x180C, mad -> mad.put(56 + 8, redirect, 64 + 8, 16));

        assertThat(redirect.getShort(64 + 28)).isZero();
        assertThat(path.getShort(56 + 40)).isEqualTo((short) spare);
        assertThat(status(guest.ask(spare, 1, guest.perfMad(1, 0x1D, 1)))).isZero();
    }
}
