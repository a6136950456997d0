package org.fabtally.transport.umad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fabtally.model.FabtallyException;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.OpenChannel;
import org.fabtally.transport.PortChoice;
import org.fabtally.transport.io.Agent;
import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.testing.Client;
import org.fabtally.transport.testing.Client.Failed;
import org.fabtally.transport.testing.Client.Reply;
import org.fabtally.transport.testing.Request;
import org.fabtally.transport.umad.FakeDevice.Written;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The discipline that the real device demands of its reader and writer. */
class UmadChannelTest {
    private final FakeHost host = new FakeHost(FakeHost.active("mlx5_0", 0xA));
    private final Client client = new Client(host.source(PortChoice.ANY));
    private final FakeDevice device = host.device("mlx5_0");

    @BeforeEach
    void open() {
        client.awaitOpened();
    }

    @AfterEach
    void close() {
        client.close();
    }

    @Test
    void aRecordHasTheKernelsLayout() {
        Request request = Request.portCounters(9, 0, 1).withTimeoutMs(250);
        request.to().set(0x1234, 0x56, 7, 2);
        ByteBuffer expected = ByteBuffer.allocate(320)
                .putInt(20, 0x56)
                .putInt(24, 0x80010000)
                .putShort(28, (short) 0x1234)
                .put(30, (byte) 7)
                .put(64, request.mad().array())
                .order(ByteOrder.nativeOrder())
                .putInt(0, device.agents.indexOf(Agent.PERFORMANCE))
                .putInt(8, 250)
                .putInt(16, 320)
                .putShort(56, (short) 2);

        client.send(request);

        assertThat(device.nextWritten().record().array()).isEqualTo(expected.array());
    }

    @Test
    void aBatchIsOneCallWithOneRecordToAVectorAndEachClassOnItsAgent() {
        client.send(Request.nodeInfo(1), Request.portCounters(2, 5, 1), Request.nodeRecord(3, 1, 5));

        List<Written> written = written(3);

        assertThat(written).allMatch(each -> each.record().capacity() == 320);
        assertThat(written)
                .extracting(each -> device.agents.get(each.agentId()))
                .containsExactly(Agent.DIRECTED_SMP, Agent.PERFORMANCE, Agent.ADMINISTRATION);
        assertThat(host.writeCalls).hasValue(1);
    }

    @Test
    void timeoutsShortRepliesAndTablesMayShareAQueue() {
        int timeout = 0;
        int[] madBytes = {256, timeout, 256, 56, 60_000, timeout, timeout, 256, 257, 2048, 256, 40_897, 256};
        client.send(IntStream.range(0, madBytes.length)
                .mapToObj(tid -> Request.nodeRecord(tid, 1, 5))
                .toArray(Request[]::new));
        List<Written> requests = written(madBytes.length);

        // On the loop's thread, so that all are queued before the first is read.
        Client.await(CompletableFuture.runAsync(
                () -> requests.forEach(request -> {
                    if (madBytes[request.tid()] == timeout) {
                        device.timeOut(request);
                    } else {
                        device.answer(request, madBytes[request.tid()]);
                    }
                }),
                client.loop()));

        for (int tid = 0; tid < madBytes.length; tid++) {
            if (madBytes[tid] == timeout) {
                assertThat(client.next(Failed.class)).isEqualTo(new Failed(tid, Failure.TIMED_OUT));
            } else {
                Reply reply = client.next(Reply.class);
                assertThat(reply.tid()).isEqualTo(tid);
                assertThat(reply.mad().capacity()).isEqualTo(madBytes[tid]);
                assertThat(reply.mad().getInt(madBytes[tid] - 4)).isEqualTo(tid);
            }
        }
    }

    @Test
    void theSystemsOwnVectorCallsCarryARecordAndItsTimeout() {
        FakeHost other = new FakeHost(FakeHost.active("mlx5_1", 0xB));
        try (Client direct = new Client(new UmadSource(PortChoice.ANY, other, VectorIo.SYSTEM))) {
            direct.awaitOpened();
            direct.send(Request.nodeInfo(4));
            other.device("mlx5_1").timeOut(other.device("mlx5_1").nextWritten());

            assertThat(direct.next(Failed.class)).isEqualTo(new Failed(4, Failure.TIMED_OUT));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {Errno.EPERM, Errno.EINVAL})
    void aWriteThatFailsInTheMiddleOfABatchFailsAlone(int errno) {
        device.refusal = record -> record.getByte(64 + 1) == (byte) 0x81 ? errno : 0;

        client.send(
                Request.portCounters(1, 5, 1),
                Request.nodeInfo(2),
                Request.nodeInfo(3),
                Request.portCounters(4, 5, 1),
                Request.nodeInfo(5));

        assertThat(written(2)).extracting(Written::tid).containsExactly(1, 4);
        for (int tid : new int[] {2, 3, 5}) {
            assertThat(client.next(Failed.class)).isEqualTo(new Failed(tid, Failure.REFUSED));
        }
    }

    @Test
    void aKernelShortOfMemoryHasNotRefusedTheRequestForGood() {
        device.refusal = record -> Errno.ENOMEM;

        client.send(Request.nodeInfo(1));

        assertThat(client.next(Failed.class)).isEqualTo(new Failed(1, Failure.TIMED_OUT));
    }

    @Test
    void anOldKernelShowsARemovedDeviceAtTheFirstRequest() {
        device.hasOldKernel = true;
        device.remove();

        client.send(Request.portCounters(1, 5, 1));

        client.awaitUnavailable("its adapter is gone");
        client.awaitOpened();
    }

    @Test
    void aPortThatRequiresAGlobalRouteHeaderEndsTheLoopAndSaysSo() {
        device.requiresGrh = true;
        client.send(Request.nodeInfo(1));
        assertThat(client.next(Failed.class)).isEqualTo(new Failed(1, Failure.REFUSED));

        client.send(Request.nodeRecord(2, 1, 5));

        assertThatThrownBy(() -> Client.await(client.loop().termination()))
                .cause()
                .isExactlyInstanceOf(FabtallyException.class)
                .hasMessageContainingAll("mlx5_0 port 1", "global route header", "physical function");
    }

    @Test
    void aTidInUseAndAPathOutOfAnotherPortFailAloneAndLeaveNoAgentBehind() {
        client.send(Request.portCounters(1, 5, 1), Request.portCounters(1, 6, 1), Request.nodeInfo(2, 2));

        assertThat(client.next(Failed.class)).isEqualTo(new Failed(1, Failure.REFUSED));
        assertThat(client.next(Failed.class)).isEqualTo(new Failed(2, Failure.REFUSED));
        device.answer(device.nextWritten(), 256);
        assertThat(client.next(Reply.class).from().lid()).isEqualTo(5);
        assertThat(device.agents).doesNotHaveDuplicates();
    }

    @Test
    void aClosedChannelNeverTouchesItsOldDescriptor() {
        OpenChannel channel = host.source(PortChoice.ANY).open();
        channel.close();
        channel.close();

        assertThatThrownBy(() -> Request.nodeInfo(1).sendOn(channel)).isInstanceOf(ChannelLostException.class);
        assertThatThrownBy(channel::flush).isInstanceOf(ChannelLostException.class);
    }

    private List<Written> written(int count) {
        return Stream.generate(device::nextWritten).limit(count).toList();
    }
}
