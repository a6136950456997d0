package org.fabtally.transport.ibsim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fabtally.transport.testing.TwoHosts.LEFT_LID;
import static org.fabtally.transport.testing.TwoHosts.LEFT_PORT_GUID;
import static org.fabtally.transport.testing.TwoHosts.RIGHT_LID;
import static org.fabtally.transport.testing.TwoHosts.RIGHT_NODE_GUID;
import static org.fabtally.transport.testing.TwoHosts.RIGHT_PORT_GUID;
import static org.fabtally.transport.testing.TwoHosts.TOPOLOGY;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.model.FabtallyException;
import org.fabtally.peers.Preload;
import org.fabtally.peers.SimulatedFabric;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.OpenChannel;
import org.fabtally.transport.testing.Client;
import org.fabtally.transport.testing.Client.Failed;
import org.fabtally.transport.testing.Client.Reply;
import org.fabtally.transport.testing.Descriptors;
import org.fabtally.transport.testing.Flood;
import org.fabtally.transport.testing.Request;
import org.junit.jupiter.api.Test;

class IbsimSourceTest {
    @Test
    void directedRoutesWorkWithNoSubnetManager() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY);
                Client client = attach(fabric, "")) {
            LocalPort port = client.awaitOpened();

            assertThat(port.portGuid()).isEqualTo(LEFT_PORT_GUID);
            assertThat(port.number()).isEqualTo(1);
            assertThat(client.ask(Request.nodeInfo(7, 1, 2)).mad().getLong(64 + 12))
                    .isEqualTo(RIGHT_NODE_GUID);
        }
    }

    @Test
    void countersAndSaRecordsAreReadOnceOpenSmComes() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY);
                Client client = attach(fabric, "right")) {
            assertThat(client.awaitOpened().smLid()).isZero();
            fabric.startOpenSm();
            fabric.console("PerformanceSet \"left\"[1] PortCounters.SymbolErrorCounter=77");

            LocalPort port = client.awaitPort(now -> now.smLid() != 0);
            Reply counters = client.ask(Request.portCounters(1, LEFT_LID, 1));
            Reply record = client.ask(Request.nodeRecord(2, port.smLid(), RIGHT_LID));

            assertThat(port)
                    .extracting(LocalPort::portGuid, LocalPort::lid, LocalPort::smLid, LocalPort::gidPrefix)
                    .containsExactly(RIGHT_PORT_GUID, RIGHT_LID, LEFT_LID, 0xFE80L << 48);
            assertThat(port.pkeys().get(port.pkeyIndex())).isEqualTo(0xFFFF);
            assertThat(counters.from().lid()).isEqualTo(LEFT_LID);
            assertThat(counters.mad().getShort(64 + 4)).isEqualTo((short) 77);
            assertThat(record.mad().getLong(56 + 4 + 12)).isEqualTo(RIGHT_NODE_GUID);
        }
    }

    @Test
    void aRequestThatGoesNowhereFailsAlone() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY);
                Client client = attach(fabric, "leaf")) {
            assertThat(client.awaitOpened().number()).isZero();

            client.send(Request.ofUnknownClass(1), Request.nodeInfo(-2, 4), Request.nodeInfo(3, 2));

            assertThat(client.next(Failed.class)).isEqualTo(new Failed(1, Failure.REFUSED));
            assertThat(client.next(Failed.class)).isEqualTo(new Failed(-2, Failure.TIMED_OUT));
            assertThat(client.next(Reply.class).tid()).isEqualTo(3);
        }
    }

    @Test
    void aFullWindowLosesNothingAndAllocatesNothingPerMad() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY).withOpenSm()) {
            Flood.Outcome outcome =
                    Flood.run(new IbsimSource(fabric.socketName(), ""), Request.portCounters(0, RIGHT_LID, 1), 100_000);

            assertThat(outcome.distinctReplies()).isEqualTo(100_000);
            assertThat(outcome.allocatedBytes()).as("bytes for 50,000 MADs").isLessThan(50_000);
        }
    }

    @Test
    void theSimulatorIsWaitedForAndItsDeathIsNoticedWhileIdle() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY)) {
            fabric.stopIbsim();
            try (Client client = attach(fabric, "")) {
                client.awaitUnavailable("Start it with");
                fabric.startIbsim();
                client.awaitOpened();

                fabric.stopIbsim();
                client.awaitUnavailable("Lost ibsim");
                fabric.startIbsim();

                assertThat(client.awaitOpened().portGuid()).isEqualTo(LEFT_PORT_GUID);
                client.ask(Request.nodeInfo(1, 1));
            }
        }
    }

    @Test
    void aPulledLocalCableIsWaitedOut() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY);
                Client client = attach(fabric, "")) {
            client.awaitOpened();

            fabric.console("Unlink \"left\"[1]");
            client.awaitUnavailable("Waiting for a link");
            fabric.console("ReLink \"left\"[1]");

            client.awaitOpened();
            client.ask(Request.nodeInfo(1, 1));
        }
    }

    @Test
    void reopeningTakesNoOtherPort() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY)) {
            IbsimSource source = new IbsimSource(fabric.socketName(), "");
            source.open().close();
            fabric.startIbsim(TOPOLOGY.replace("0x0002c90300000010", "0x0002c90300000098"));

            assertThatThrownBy(source::open)
                    .isInstanceOf(ChannelLostException.class)
                    .hasMessageContaining("now offers port 0x0002c90300000099");
        }
    }

    @Test
    void anUnknownNodeIsRefusedAtStartAndHoldsNoSlot() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY)) {
            assertThatThrownBy(() -> attach(fabric, "middle"))
                    .isExactlyInstanceOf(FabtallyException.class)
                    .hasMessageContainingAll("no node 'middle'", "SIM_HOST");
            assertThat(fabric.console("Attached")).doesNotContain("Client ");
        }
    }

    @Test
    void namesThatIbsimCannotHoldAreRefused() {
        assertThatThrownBy(() -> new IbsimSource(Preload.uniqueSocketName(), "n".repeat(32)).open())
                .isExactlyInstanceOf(FabtallyException.class)
                .hasMessageContaining("at most 31 bytes");
        assertThatThrownBy(() -> new IbsimSource("s".repeat(120), "").open())
                .isExactlyInstanceOf(FabtallyException.class)
                .hasMessageContaining("Choose a shorter one");
    }

    @Test
    void aFullSimulatorIsWaitedFor() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY)) {
            List<OpenChannel> others = new ArrayList<>();
            for (int slot = 0; slot < 10; slot++) {
                others.add(new IbsimSource(fabric.socketName(), "").open());
            }
            try (Client client = attach(fabric, "right")) {
                client.awaitUnavailable("no room");
                others.forEach(OpenChannel::close);

                assertThat(client.awaitOpened().portGuid()).isEqualTo(RIGHT_PORT_GUID);
            }
        }
    }

    @Test
    void descriptorsAndSlotsStayLevelOverManyReopenings() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY)) {
            IbsimSource source = new IbsimSource(fabric.socketName(), "");
            IbsimSource absent = new IbsimSource(Preload.uniqueSocketName(), "");
            long before = Descriptors.open();
            for (int round = 0; round < 200; round++) {
                source.open().close();
                assertThatThrownBy(absent::open).isInstanceOf(ChannelLostException.class);
            }
            assertThat(Descriptors.open()).isEqualTo(before);
        }
    }

    private static Client attach(SimulatedFabric fabric, String node) {
        return new Client(new IbsimSource(fabric.socketName(), node));
    }
}
