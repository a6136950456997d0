package org.fabtally.transport.umad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fabtally.transport.PortChoice.ANY;
import static org.fabtally.transport.umad.FakeHost.active;
import static org.fabtally.transport.umad.FakeHost.down;
import static org.fabtally.transport.umad.FakeHost.infiniBand;
import static org.fabtally.transport.umad.FakeHost.withoutQp0;

import java.util.List;
import org.fabtally.model.FabtallyException;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadChannel;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.OpenChannel;
import org.fabtally.transport.PortChoice;
import org.fabtally.transport.io.Agent;
import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.testing.Client;
import org.fabtally.transport.testing.Client.Failed;
import org.fabtally.transport.testing.Client.Reply;
import org.fabtally.transport.testing.Descriptors;
import org.fabtally.transport.testing.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UmadSourceTest {
    @ParameterizedTest
    @CsvSource({
        Errno.EOPNOTSUPP + ", modprobe ib_umad",
        Errno.EACCES + ", /dev/infiniband/umad0 (mlx5_0 port 1): permission denied",
        Errno.EPERM + ", udev rule",
        Errno.EPERM + ", DeviceAllow=",
        Errno.EACCES + ", GROUP=\"fabtally-umad\"",
        Errno.ENOENT + ", --device",
        Errno.ENOMEM + ", dmesg"
    })
    void aFaultThatWaitingCannotMendIsThrownFromStartEvenWithTheLinkDown(int errno, String remedy) {
        for (HostPort port : List.of(active("mlx5_0", 0xA), down("mlx5_0", 0xA))) {
            FakeHost host = new FakeHost(port);
            host.openErrno = errno;

            assertThatThrownBy(() -> new Client(host.source(ANY)))
                    .isExactlyInstanceOf(FabtallyException.class)
                    .hasMessageContaining(remedy);
        }
    }

    @Test
    void eachClassUsesItsOwnDeviceOnAMultiPlaneAdapter() {
        FakeHost host = new FakeHost(withoutQp0("mlx5_0", 0xA), active("smi0", 0xA));
        host.registers = (port, agent) -> agent.isSmp() == port.device().equals("smi0");
        try (Client client = new Client(host.source(ANY))) {
            assertThat(client.awaitOpened().device()).isEqualTo("mlx5_0");

            assertRoundTrip(client, host.device("smi0"), Request.nodeInfo(1), Agent.DIRECTED_SMP);
            assertRoundTrip(client, host.device("mlx5_0"), Request.portCounters(2, 5, 1), Agent.PERFORMANCE);
            assertRoundTrip(client, host.device("mlx5_0"), Request.nodeRecord(3, 1, 5), Agent.ADMINISTRATION);
        }
        assertThat(host.openDevices).isEmpty();
    }

    @Test
    void anEthernetPortOrOneWithNoGuidBesideTheRightOneCausesNoError() {
        assertSecondPortWorks(FakeHost.ethernet("mlx5_0", 0xA), ANY);
        assertSecondPortWorks(active("mlx5_0", 0), new PortChoice("mlx5_1", null, null, null, 0));
    }

    private static void assertSecondPortWorks(HostPort first, PortChoice choice) {
        FakeHost host = new FakeHost(first, active("mlx5_1", 0xB));
        try (Client client = new Client(host.source(choice))) {
            assertThat(client.next(Client.Opened.class).port().device()).isEqualTo("mlx5_1");
            assertRoundTrip(client, host.device("mlx5_1"), Request.portCounters(1, 5, 1), Agent.PERFORMANCE);
            assertThat(host.openDevices).hasSize(1);
        }
    }

    @Test
    void aPortWithNoQp0OpensAndRefusesOnlySmps() {
        FakeHost host = new FakeHost(withoutQp0("mlx5_0", 0xA));
        host.registers = (port, agent) -> !agent.isSmp();
        try (Client client = new Client(host.source(ANY))) {
            client.awaitOpened();

            client.send(Request.nodeInfo(1));

            assertThat(client.next(Failed.class)).isEqualTo(new Failed(1, Failure.REFUSED));
            assertRoundTrip(client, host.device("mlx5_0"), Request.nodeRecord(2, 1, 5), Agent.ADMINISTRATION);
        }
    }

    @Test
    void aPortThatTakesOnlySmpsIsRefusedAndClosed() {
        FakeHost host = new FakeHost(active("smi0", 0xA));
        host.registers = (port, agent) -> agent.isSmp();

        assertThatThrownBy(host.source(ANY)::open).hasMessageContaining("smi0 port 1 takes no performance");
        assertThat(host.openDevices).isEmpty();
    }

    @Test
    void theManagementPKeyIsFoundOrCanBeSet() {
        assertThat(pkeyIndex(null, 0x8001, 0xFFFF)).isEqualTo(1);
        assertThat(pkeyIndex(null, 0x8001, 0x7FFF, 0xFFFF)).isEqualTo(2);
        assertThat(pkeyIndex(null, 0x8001, 0x7FFF, 0)).isEqualTo(1);
        assertThat(pkeyIndex(null, 0x8000, 0x8002)).isEqualTo(1);
        assertThat(pkeyIndex(0, 0x8001, 0xFFFF)).isZero();
        for (int wrong : new int[] {-1, 0, 2}) {
            assertThatThrownBy(() -> pkeyIndex(wrong, 0, 0xFFFF))
                    .hasMessageContainingAll("no P_Key at index " + wrong, "and 1 is used");
        }
    }

    @Test
    void thePortIsWaitedForAndThenReadAfresh() {
        FakeHost host = new FakeHost(down("mlx5_0", 0xA));
        try (Client client = new Client(host.source(ANY))) {
            client.awaitUnavailable("Waiting for a link on mlx5_0 port 1");
            host.ports = List.of(infiniBand("mlx5_0", 1, 0xA, HostPort.INITIALIZING));
            assertThat(client.awaitOpened().pkeyIndex()).isZero();

            host.ports = List.of(infiniBand("mlx5_0", 1, 0xA, HostPort.ACTIVE, 0x8001, 0xFFFF));
            assertThat(client.call(MadChannel::localPort).pkeyIndex()).isOne();

            host.ports = List.of(down("mlx5_0", 0xA));
            client.lookAtPort();
            client.awaitUnavailable("Waiting for a link");
        }
        assertThat(host.openDevices).isEmpty();
    }

    @Test
    void afterADriverReloadTheSameGuidIsOpenedWhateverItsName() {
        FakeHost host = new FakeHost(active("mlx5_0", 0xA));
        try (Client client = new Client(host.source(ANY))) {
            client.awaitOpened();

            host.ports = List.of(active("mlx5_0", 0xB));
            host.device("mlx5_0").remove();
            client.awaitUnavailable("Lost mlx5_0 port 1");
            client.awaitUnavailable("is gone");
            host.openErrno = Errno.EACCES;
            host.ports = List.of(active("mlx5_0", 0xB), active("mlx5_1", 0xA));
            client.awaitUnavailable("permission denied");
            host.openErrno = 0;

            assertThat(client.awaitOpened())
                    .extracting(LocalPort::device, LocalPort::portGuid)
                    .containsExactly("mlx5_1", 0xAL);
            assertRoundTrip(client, host.device("mlx5_1"), Request.nodeInfo(1), Agent.DIRECTED_SMP);
        }
    }

    @Test
    void descriptorsStayLevelOverManyReopenings() {
        FakeHost host = new FakeHost(withoutQp0("mlx5_0", 0xA), active("smi0", 0xA));
        long before = Descriptors.open();

        for (int round = 0; round < 200; round++) {
            try (Client client = new Client(host.source(ANY))) {
                client.awaitOpened();
            }
        }

        assertThat(Descriptors.open()).isEqualTo(before);
    }

    private static int pkeyIndex(Integer chosen, Integer... pkeys) {
        FakeHost host = new FakeHost(infiniBand("mlx5_0", 1, 0xA, HostPort.ACTIVE, pkeys));
        try (OpenChannel channel =
                host.source(new PortChoice(null, null, chosen, null, 0)).open()) {
            return channel.localPort().pkeyIndex();
        }
    }

    private static void assertRoundTrip(Client client, FakeDevice device, Request request, Agent agent) {
        client.send(request);
        FakeDevice.Written written = device.nextWritten();
        assertThat(device.agents.get(written.agentId())).isEqualTo(agent);
        device.answer(written, 256);
        assertThat(client.next(Reply.class).tid()).isEqualTo(written.tid());
    }
}
