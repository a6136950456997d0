package org.fabtally.transport.umad;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.PortChoice;
import org.fabtally.transport.io.Agent;
import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.testing.Client;
import org.fabtally.transport.testing.Request;
import org.fabtally.transport.umad.FakeDevice.Written;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Omni-Path asks of the umad device beyond InfiniBand. */
class OmniPathChannelTest {
    private static final long PREFIX = 0xFE80_0000_0000_0000L;

    private static FakeHost hostAt(int lid) {
        return new FakeHost(new HostPort(
                "hfi1_0",
                1,
                0xA,
                HostPort.ACTIVE,
                "InfiniBand",
                0,
                PREFIX,
                lid,
                1,
                0,
                List.of(0x8001, 0x7FFF, 0xFFFF)));
    }

    private static Request request(int managementClass, int tid, int lid) {
        ByteBuffer mad = ByteBuffer.allocate(40)
                .put(new byte[] {(byte) 0x80, (byte) managementClass, (byte) 0x80, 1})
                .putInt(12, tid);
        return new Request(new MadAddress().set(lid, managementClass == 4 ? 1 : 0, 0, 2), mad, Request.PATIENT_MS);
    }

    @Test
    void itsAgentsAreRegisteredOnceAtTheirFirstMadAndRepliesMayBeLong() {
        FakeHost host = hostAt(7);
        try (Client client = new Client(host.source(PortChoice.ANY))) {
            assertThat(client.awaitOpened().pkeyIndex()).isEqualTo(2);
            FakeDevice device = host.device("hfi1_0");
            assertThat(device.agents).allMatch(Agent::isBasic);

            client.send(request(0x81, 1, MadAddress.PERMISSIVE_LID), request(4, 2, 5), request(4, 3, 5));
            List<Written> written = List.of(device.nextWritten(), device.nextWritten(), device.nextWritten());

            assertThat(written)
                    .extracting(each -> device.agents.get(each.agentId()))
                    .containsExactly(
                            Agent.OMNI_PATH_DIRECTED_SMP, Agent.OMNI_PATH_PERFORMANCE, Agent.OMNI_PATH_PERFORMANCE);
            assertThat(device.agents).doesNotHaveDuplicates();
            assertThat(written)
                    .allMatch(each ->
                            each.record().capacity() == 64 + 40 && each.record().get(32) == 0);
            List<Integer> lengths = List.of(424, 2048, 240);
            for (int i = 0; i < lengths.size(); i++) {
                device.answer(written.get(i), lengths.get(i));
            }
            for (int length : lengths) {
                assertThat(client.next(Client.Reply.class).mad().capacity()).isEqualTo(length);
            }
        }
    }

    @Test
    void aTableOfLongSegmentsComesWhole() {
        FakeHost host = hostAt(7);
        try (Client client = new Client(host.source(PortChoice.ANY))) {
            client.awaitOpened();
            Request table = Request.nodeRecord(1, 1, 5);
            table.mad().put(0, (byte) 0x80);

            client.send(table);
            host.device("hfi1_0").answer(host.device("hfi1_0").nextWritten(), 100_000);

            assertThat(client.next(Client.Reply.class).mad().getInt(100_000 - 4))
                    .isOne();
        }
    }

    @Test
    void aServiceLevelThatIsNotMappedYetFailsOnlyItsRequests() {
        FakeHost host = hostAt(7);
        try (Client client = new Client(host.source(PortChoice.ANY))) {
            client.awaitOpened();
            host.device("hfi1_0").refusal = record -> Errno.EINVAL;

            client.send(request(4, 1, 5));

            assertThat(client.next(Client.Failed.class).tid()).isOne();
        }
    }

    @ParameterizedTest
    @CsvSource({"7, 0x12FFFF", "7, 0xC000", "0x10007, 5"})
    void aLongLidAtEitherEndTravelsInAGid(int localLid, int lid) {
        FakeHost host = hostAt(localLid);
        try (Client client = new Client(host.source(PortChoice.ANY))) {
            client.awaitOpened();
            client.send(request(4, 1, lid));
            Written written = host.device("hfi1_0").nextWritten();
            host.device("hfi1_0").answer(written, 240);

            assertThat(written.record().getShort(28)).isEqualTo((short) lid);
            assertThat(written.record().getInt(32))
                    .as("GRH present, GID index, hop limit, traffic class")
                    .isEqualTo(0x0100_0100);
            assertThat(written.record().getLong(36)).isEqualTo(PREFIX);
            assertThat(written.record().getLong(44)).isEqualTo(0x00066AL << 40 | lid);
            assertThat(client.next(Client.Reply.class).from().lid()).isEqualTo(lid);
        }
    }
}
