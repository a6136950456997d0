package org.fabtally.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.agrona.DirectBuffer;
import org.fabtally.model.FabtallyException;
import org.fabtally.transport.source.ChannelSources;
import org.fabtally.transport.testing.Client;
import org.fabtally.transport.testing.Descriptors;
import org.fabtally.transport.testing.EchoFabric;
import org.fabtally.transport.testing.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MadLoopTest {
    private final FaultySource source = new FaultySource();
    private final List<String> calls = new CopyOnWriteArrayList<>();

    @Test
    void theWorkerRunsOnItsDeadlinesWithNoChannel() {
        source.fault = new ChannelLostException("not yet");
        CompletableFuture<String> thread = new CompletableFuture<>();
        AtomicInteger turns = new AtomicInteger();

        try (MadLoop unused = start(() -> {
            // More turns than attempts to open could cause within the test's patience.
            if (turns.incrementAndGet() == 200) {
                thread.complete(Thread.currentThread().getName());
            }
            return turns.get() % 2 == 0 ? 0 : 50_000;
        })) {
            assertThat(Client.await(thread)).isEqualTo("fabtally-fabric");
        }
        assertThat(calls).containsExactly("unavailable: not yet");
    }

    @Test
    void noWakeUpIsLost() throws InterruptedException {
        AtomicInteger asked = new AtomicInteger();
        AtomicInteger seen = new AtomicInteger();
        Semaphore noticed = new Semaphore(0);
        // With the second attempt hanging there is no channel to check, so nothing else wakes the loop.
        source.hangsAfterFirstAttempt = true;
        source.fault = new ChannelLostException("not yet");
        try (MadLoop loop = start(() -> {
            int now = asked.get();
            noticed.release(now - seen.getAndSet(now));
            return Long.MAX_VALUE;
        })) {
            for (int round = 0; round < 5000; round++) {
                asked.incrementAndGet();
                loop.wake();
                assertThat(noticed.tryAcquire(Client.PATIENCE_SECONDS, TimeUnit.SECONDS))
                        .isTrue();
            }
        }
    }

    @Test
    void closingRunsTheTasksGivenAndThenClosesTheSource() {
        MadLoop loop = start(() -> Long.MAX_VALUE);
        loop.execute(() -> calls.add("task"));

        loop.close();
        loop.close();
        loop.wake();

        assertThat(calls).containsExactly("opened", "task");
        assertThat(source.isClosed).isTrue();
        assertThat(loop.termination()).isCompleted();
        assertThatThrownBy(() -> loop.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void theLoopCanBeClosedFromItsOwnThread() {
        MadLoop loop = start(() -> Long.MAX_VALUE);

        loop.execute(loop::close);

        Client.await(loop.termination());
        assertThat(source.isClosed).isTrue();
    }

    @Test
    void aWorkerThatThrowsFailsTheFutureAfterAllIsClosed() {
        ArithmeticException bug = new ArithmeticException();
        MadLoop loop = start(() -> {
            throw bug;
        });

        assertThatThrownBy(() -> Client.await(loop.termination())).cause().isSameAs(bug);
        assertThat(source.isClosed).isTrue();
    }

    @Test
    void aLastingFaultIsThrownFromStartAndTheWorkerNeverRuns() {
        source.fault = new FabtallyException("no such port");

        assertThatThrownBy(() -> start(() -> 0)).isSameAs(source.fault);
        assertThat(calls).isEmpty();
        assertThat(source.isClosed).isTrue();
    }

    @Test
    void aLastingFaultThatShowsWhileWaitingEndsTheLoop() {
        source.fault = new ChannelLostException("not yet");
        MadLoop loop = start(() -> Long.MAX_VALUE);

        source.fault = new FabtallyException("several ports came up");

        assertThatThrownBy(() -> Client.await(loop.termination())).cause().isSameAs(source.fault);
    }

    @Test
    void descriptorsStayLevelOverLosses() {
        long before = Descriptors.open();
        try (Client client = new Client(new FaultySource())) {
            for (int round = 0; round < 4; round++) {
                client.awaitOpened();
                client.ask(Request.nodeInfo(round));
                client.loop().execute(() -> {
                    throw new ChannelLostException("gone");
                });
                client.awaitUnavailable("gone");
            }
        }
        assertThat(Descriptors.open()).isEqualTo(before);
    }

    @AfterEach
    void closeSource() {
        source.close();
    }

    private MadLoop start(LongSupplier work) {
        return MadLoop.start(source, new MadWorker() {
            @Override
            public void onOpened(MadChannel channel) {
                calls.add("opened");
            }

            @Override
            public void onUnavailable(String reason) {
                calls.add("unavailable: " + reason);
            }

            @Override
            public long work() {
                return work.getAsLong();
            }

            @Override
            public void onReply(MadAddress from, DirectBuffer buffer, int offset, int length) {
                calls.add("reply");
            }

            @Override
            public void onFailure(int tid, Failure failure) {
                calls.add("failure");
            }
        });
    }

    private static final class FaultySource implements ChannelSource {
        private final ChannelSource working = ChannelSources.relayed(new EchoFabric());
        private int attempts;
        volatile RuntimeException fault;
        volatile boolean hangsAfterFirstAttempt;
        volatile boolean isClosed;

        @Override
        public OpenChannel open() {
            if (attempts++ > 0 && hangsAfterFirstAttempt) {
                try {
                    new Semaphore(0).acquire();
                } catch (InterruptedException closing) {
                    Thread.currentThread().interrupt();
                }
            }
            if (fault != null) {
                throw fault;
            }
            return working.open();
        }

        @Override
        public String description() {
            return "a faulty source";
        }

        @Override
        public void close() {
            working.close();
            isClosed = true;
        }
    }
}
