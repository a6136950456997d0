package org.fabtally.transport.umad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.testing.Client;
import org.fabtally.transport.testing.Client.Failed;
import org.fabtally.transport.testing.Client.Reply;
import org.fabtally.transport.testing.EchoFabric;
import org.fabtally.transport.testing.Flood;
import org.fabtally.transport.testing.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RelayedSourceTest {
    private final EchoFabric fabric = new EchoFabric();
    private final RelayedSource source = RelayedSource.start(fabric);
    private final Client client = new Client(source);

    @BeforeEach
    void open() {
        client.awaitOpened();
    }

    @AfterEach
    void close() {
        client.close();
    }

    @Test
    void theAddressTravelsBothWaysAndTheUpperTidIsTaken() {
        Request request = Request.portCounters(-5, 0, 1);
        request.to().set(0xBFFE, 0x123456, 15, 3);

        Reply reply = client.ask(request);

        assertThat(reply.from()).usingRecursiveComparison().isEqualTo(request.to());
        assertThat(reply.mad().getInt(8)).isNotZero();
    }

    @Test
    void silenceBecomesATimeoutAndTheLateReplyIsDropped() {
        fabric.script = (to, mad) -> {};
        client.send(Request.portCounters(1, 5, 1), Request.portCounters(2, 5, 1).withTimeoutMs(1));
        assertThat(client.next(Failed.class)).isEqualTo(new Failed(2, Failure.TIMED_OUT));

        source.execute(() -> {
            fabric.reply(new MadAddress(), Request.portCounters(2, 5, 1).mad().array());
            fabric.reply(new MadAddress(), Request.portCounters(1, 5, 1).mad().array());
        });

        assertThat(client.next(Reply.class).tid()).isEqualTo(1);
    }

    @Test
    void duplicateRepliesAreDropped() {
        fabric.script = (to, mad) -> {
            fabric.reply(to, mad);
            fabric.reply(to, mad);
        };
        client.ask(Request.nodeInfo(1));
        client.ask(Request.nodeInfo(2));
    }

    @Test
    void refusalsComeThroughAndATidInUseIsOne() {
        fabric.script = (to, mad) -> {
            if (to.qp() == 0) {
                fabric.fail(mad, Failure.REFUSED);
            }
        };
        client.send(Request.nodeInfo(1));
        assertThat(client.next(Failed.class)).isEqualTo(new Failed(1, Failure.REFUSED));

        client.send(Request.portCounters(2, 5, 1), Request.portCounters(2, 6, 1));
        assertThat(client.next(Failed.class)).isEqualTo(new Failed(2, Failure.REFUSED));
    }

    @Test
    void repliesOfAnyLengthSurviveBeingSplitByTheStream() {
        int[] lengths = IntStream.concat(new Random(1).ints(400, 24, 3000), IntStream.of(19_000_000, 57, 256))
                .toArray();
        fabric.script = (to, mad) -> {
            int tid = ByteBuffer.wrap(mad).getInt(12);
            fabric.reply(to, table(tid, lengths[tid]));
        };

        client.send(IntStream.range(0, lengths.length)
                .mapToObj(tid -> Request.nodeRecord(tid, 1, 1))
                .toArray(Request[]::new));

        for (int tid = 0; tid < lengths.length; tid++) {
            assertThat(client.next(Reply.class).mad().mismatch(ByteBuffer.wrap(table(tid, lengths[tid]))))
                    .isEqualTo(-1);
        }
    }

    @Test
    void requestsWaitInOrderWhileTheStreamIsFull() {
        CompletableFuture<Void> resume = new CompletableFuture<>();
        CompletableFuture<Void> paused = new CompletableFuture<>();
        source.execute(() -> {
            paused.complete(null);
            resume.join();
        });
        Client.await(paused);
        int count = 1000;
        client.send(
                IntStream.range(0, count).mapToObj(tid -> Request.nodeInfo(tid)).toArray(Request[]::new));
        client.call(channel -> {
            channel.flush();
            return resume.complete(null);
        });

        for (int tid = 0; tid < count; tid++) {
            assertThat(client.next(Reply.class).tid()).isEqualTo(tid);
        }
    }

    @Test
    void aTaskChangesTheFabricOnItsOwnThread() {
        assertThat(Client.await(CompletableFuture.supplyAsync(
                        () -> Thread.currentThread().getName(), source)))
                .isEqualTo("fabtally-emulator");

        source.execute(() -> fabric.lid = 9);

        assertThat(client.awaitPort(port -> port.lid() != 1).lid()).isEqualTo(9);
    }

    @Test
    void aFabricThatLosesItsAdapterIsReopened() {
        source.execute(() -> fabric.isUnplugged = true);
        client.awaitUnavailable("unplugged");

        fabric.isUnplugged = false;

        client.awaitOpened();
        client.ask(Request.nodeInfo(1));
    }

    @Test
    void aBugInTheFabricEndsTheLoopWithItsCause() {
        ArithmeticException bug = new ArithmeticException();
        fabric.script = (to, mad) -> {
            throw bug;
        };

        client.send(Request.nodeInfo(1));

        assertThatThrownBy(() -> Client.await(client.loop().termination()))
                .rootCause()
                .isSameAs(bug);
    }

    @Test
    void aFullWindowLosesNothingAndAllocatesNothingPerMad() {
        Flood.Outcome outcome =
                Flood.run(RelayedSource.start(new EchoFabric()), Request.portCounters(0, 5, 1), 400_000);

        assertThat(outcome.distinctReplies()).isEqualTo(400_000);
        assertThat(outcome.allocatedBytes()).as("bytes for 200,000 MADs").isLessThan(20_000);
    }

    private static byte[] table(int tid, int length) {
        byte[] bytes = new byte[length];
        new Random(tid).nextBytes(bytes);
        return ByteBuffer.wrap(bytes).putInt(12, tid).array();
    }
}
