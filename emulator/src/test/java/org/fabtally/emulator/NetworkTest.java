package org.fabtally.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fabtally.emulator.Guest.*;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.emulator.Audit.Incident;
import org.fabtally.model.Counter;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.MadReceiver.Failure;
import org.junit.jupiter.api.Test;

class NetworkTest {
    private final Guest guest = Guest.ofTwoLeaves();
    private final EmulatedFabric fabric = guest.fabric;
    private final Network network = fabric.network();

    @Test
    void nothingLeavesBeforeTheFlush() {
        guest.send(guest.lid(FAR_PORT), 1, guest.perfMad(1, 0x12, 1));
        assertThat(guest.channel.poll(guest)).isZero();
        guest.channel.flush();
        assertThat(guest.channel.poll(guest)).isEqualTo(1);
    }

    @Test
    void aSetWhoseReplyIsLostHasWorkedAndOneThatIsLostHasNot() {
        fabric.add(FAR_PORT, Counter.SYMBOL_ERROR, 5);
        fabric.setCapabilities(Capabilities.NARROW);

        network.loseRequests(1);
        assertThat(clearSymbolErrors()).isEqualTo(5);
        assertThat(fabric.age()).isEqualTo(Duration.ofMillis(TIMEOUT_MS));
        network.heal().loseReplies(1);
        assertThat(clearSymbolErrors()).isZero();
    }

    @Test
    void aRequestSlowerThanItsTimeoutIsReportedOnTimeAndStillActs() {
        fabric.setCapabilities(Capabilities.NARROW);
        fabric.add(FAR_PORT, Counter.SYMBOL_ERROR, 5);
        network.delay(Duration.ofHours(1), Duration.ofHours(1));
        guest.send(guest.lid(FAR_PORT), 1, guest.perfMad(2, 0x12, 1).putShort(66, (short) 1));
        guest.channel.flush();

        guest.pass(TIMEOUT_MS / 1e3);
        guest.channel.poll(guest);
        assertThat(guest.failures).containsExactly(Failure.TIMED_OUT);
        guest.settle();
        assertThat(guest.failures).hasSize(1);
        assertThat(guest.replies).isEmpty();
        assertThat(fabric.hardwareValue(FAR_PORT, Counter.SYMBOL_ERROR)).hasValue(0);
    }

    @Test
    void aLateReplyFollowsItsTimeoutAndADuplicateItsOriginal() {
        network.lateReplies(1);
        guest.get(FAR_PORT, 0x12);
        assertThat(guest.failures).hasSize(1);
        assertThat(guest.replies).hasSize(1);
        assertThat(fabric.age()).isGreaterThan(Duration.ofMillis(TIMEOUT_MS));

        network.heal().duplicateReplies(1);
        guest.get(FAR_PORT, 0x12);
        assertThat(guest.replies).hasSize(2).containsOnly(guest.replies.get(0));
        assertThat(fabric.audit().mostInFlight()).isEqualTo(1);
    }

    @Test
    void aHiddenTimeoutIsNeverReported() {
        fabric.node(FAR).setSilence(EmulatedNode.Silence.PERFMGT);
        network.hideTimeouts(1);

        assertThat(guest.get(FAR_PORT, 0x12)).isNull();
        assertThat(guest.failures).isEmpty();
        assertThat(guest.directed(0x11, 0, 1, 8, 3)).isNotNull();
    }

    @Test
    void aBusyNodeDiscardsTheRequest() {
        fabric.node(FAR).setBusy(1);

        assertThat(status(guest.ask(guest.lid(FAR_PORT), 1, guest.perfMad(2, 0x12, 1))))
                .isEqualTo(1);
        assertThat(fabric.audit().clears()).isEmpty();
    }

    @Test
    void aSwitchThatAnswersInTurnAddsUpItsDelays() {
        network.delay(Duration.ofMillis(2), Duration.ofMillis(2)).switchesAnswerInTurn(true);
        for (int port = 1; port <= 5; port++) {
            guest.send(guest.lid(UPLINK), 1, guest.perfMad(1, 0x1D, port));
        }
        guest.send(0xFFFF, 0, guest.directedMad(1, 0x11, 0));
        guest.send(0xFFFF, 0, guest.directedMad(1, 0x10, 0));
        guest.settle();

        Audit audit = fabric.audit();
        assertThat(guest.replies).hasSize(7);
        assertThat(fabric.age()).isEqualTo(Duration.ofMillis(10));
        assertThat(audit.mostInFlight()).isEqualTo(7);
        assertThat(audit.mostInFlightPerNode()).isEqualTo(5);
        assertThat(audit.mostSmpsInFlight()).isEqualTo(2);
        assertThat(audit.mads(Request.PERFMGT, Request.PORT_COUNTERS_EXTENDED, Request.GET))
                .isEqualTo(5);
        assertThat(audit.mads(Request.DIRECTED_SMP)).isEqualTo(2);
        assertThat(audit.mads()).isEqualTo(7);
    }

    @Test
    void aFilterDropsOnlyWhatItChooses() {
        network.dropRequests(request -> request.isSmp()
                && request.attribute() == Request.PORT_INFO
                && request.nodeGuid() == LEAF1
                && request.port() == 3);

        assertThat(guest.directed(0x15, 3, 1)).isNull();
        assertThat(guest.directed(0x15, 2, 1)).isNotNull();
    }

    @Test
    void thePermissiveLidIsNoPlaceForCounters() {
        assertThat(guest.ask(0xFFFF, 1, guest.perfMad(1, 0x12, 1))).isNull();
        assertThat(fabric.audit().count(Incident.PERMISSIVE_LID)).isEqualTo(1);
    }

    @Test
    void channelsAreIndependent() {
        EmulatedChannel first = guest.channel;
        guest.channel = fabric.attach(FAR_PORT);
        first.lose();

        assertThatThrownBy(first::flush).isInstanceOf(ChannelLostException.class);
        assertThat(guest.directed(0x11, 0, 1).getLong(64 + 12)).isEqualTo(LEAF2);
    }

    @Test
    void aCounterGetAllocatesNothing() {
        network.delay(Duration.ofNanos(10), Duration.ofNanos(500));
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        var address = new MadAddress().set(guest.lid(FAR_PORT), 1, 0, 0);
        var request = new UnsafeBuffer(guest.perfMad(1, 0x1D, 1));
        var ignore = new MadReceiver() {
            @Override
            public void onReply(MadAddress from, DirectBuffer buffer, int offset, int length) {}

            @Override
            public void onFailure(int tid, Failure failure) {
                throw new AssertionError(failure);
            }
        };
        guest.get(FAR_PORT, 0x1D);
        int gets = 200_000;
        int answered = 0;

        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < gets; i++) {
            guest.channel.send(address, request, 0, 256, TIMEOUT_MS);
            guest.channel.flush();
            guest.nanos += 1000;
            answered += guest.channel.poll(ignore);
        }
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;

        assertThat(answered).isEqualTo(gets);
        assertThat(allocated).isLessThan(gets);
    }

    private long clearSymbolErrors() {
        assertThat(guest.ask(guest.lid(FAR_PORT), 1, guest.perfMad(2, 0x12, 1).putShort(66, (short) 1)))
                .isNull();
        assertThat(guest.failures).containsExactly(Failure.TIMED_OUT);
        return fabric.hardwareValue(FAR_PORT, Counter.SYMBOL_ERROR).orElseThrow();
    }
}
