package org.fabtally.transport.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.agrona.DirectBuffer;
import org.fabtally.transport.ChannelSource;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadChannel;
import org.fabtally.transport.MadLoop;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.MadWorker;

/** A running loop that a test drives step by step, seeing each call to the worker as an event. */
public final class Client implements AutoCloseable {
    public static final long PATIENCE_SECONDS = 120;

    public record Opened(LocalPort port) {}

    public record Unavailable(String reason) {}

    public record Failed(int tid, Failure failure) {}

    public record Reply(MadAddress from, ByteBuffer mad) {
        public int tid() {
            return mad.getInt(12);
        }
    }

    private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();
    private final MadLoop loop;
    private volatile MadChannel channel;
    private volatile Runnable onWork = () -> {};

    public Client(ChannelSource source) {
        loop = MadLoop.start(source, new Recorder());
    }

    public MadLoop loop() {
        return loop;
    }

    /** The next event, which must be of this type. */
    public <T> T next(Class<T> type) {
        Object event = take();
        assertThat(event).isInstanceOf(type);
        return type.cast(event);
    }

    /** Passes over reports that the channel is unavailable. */
    public LocalPort awaitOpened() {
        Object event = take();
        while (event instanceof Unavailable) {
            event = take();
        }
        assertThat(event).isInstanceOf(Opened.class);
        return ((Opened) event).port();
    }

    /** Passes over other reasons. */
    public void awaitUnavailable(String words) {
        String reason = "";
        while (!reason.contains(words)) {
            reason = next(Unavailable.class).reason();
        }
    }

    public LocalPort awaitPort(Predicate<LocalPort> condition) {
        CompletableFuture<LocalPort> found = new CompletableFuture<>();
        onWork = () -> {
            LocalPort port = channel.localPort();
            if (condition.test(port)) {
                onWork = () -> {};
                found.complete(port);
            }
        };
        loop.wake();
        return await(found);
    }

    /** As one batch. */
    public void send(Request... requests) {
        loop.execute(() -> {
            for (Request request : requests) {
                request.sendOn(channel);
            }
        });
    }

    public Reply ask(Request request) {
        send(request);
        Reply reply = next(Reply.class);
        assertThat(reply.tid()).isEqualTo(request.mad().getInt(12));
        return reply;
    }

    public <T> T call(Function<MadChannel, T> task) {
        return await(CompletableFuture.supplyAsync(() -> task.apply(channel), loop));
    }

    /** As a collector does once a sweep. */
    public void lookAtPort() {
        loop.execute(() -> channel.localPort());
    }

    public static <T> T await(CompletableFuture<T> future) {
        return future.copy().orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    }

    @Override
    public void close() {
        loop.close();
    }

    private Object take() {
        try {
            Object event = events.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
            assertThat(event)
                    .as("an event, from a loop that is %s", loop.termination())
                    .isNotNull();
            return event;
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private final class Recorder implements MadWorker {
        @Override
        public void onOpened(MadChannel opened) {
            channel = opened;
            events.add(new Opened(opened.localPort()));
        }

        @Override
        public void onUnavailable(String reason) {
            events.add(new Unavailable(reason));
        }

        @Override
        public long work() {
            onWork.run();
            return Long.MAX_VALUE;
        }

        @Override
        public void onReply(MadAddress from, DirectBuffer buffer, int offset, int length) {
            byte[] mad = new byte[length];
            buffer.getBytes(offset, mad);
            MadAddress kept = new MadAddress().set(from.lid(), from.qp(), from.sl(), from.pkeyIndex());
            events.add(new Reply(kept, ByteBuffer.wrap(mad)));
        }

        @Override
        public void onFailure(int tid, Failure failure) {
            events.add(new Failed(tid, failure));
        }
    }
}
