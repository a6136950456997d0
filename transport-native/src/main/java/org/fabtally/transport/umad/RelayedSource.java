package org.fabtally.transport.umad;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.fabtally.transport.ChannelSource;
import org.fabtally.transport.OpenChannel;
import org.fabtally.transport.TimedChannel;
import org.fabtally.transport.io.LoopThread;

/**
 * An emulated fabric on the thread {@code fabtally-emulator}, at the far end of a socket pair that speaks umad
 * records. The near end is read and written by the very code that serves hardware.
 *
 * <p>A fabric that throws {@code ChannelLostException} acts as a device that went away, until its {@code localPort}
 * answers again. Anything else that it or a task throws ends this thread, and the loop with it.
 */
public final class RelayedSource implements ChannelSource, Executor {
    private final LoopThread thread = new LoopThread("fabtally-emulator");
    private final Relay relay;
    private final CompletableFuture<Void> termination = thread.termination();

    private RelayedSource(TimedChannel fabric) {
        relay = new Relay(thread, fabric);
    }

    public static RelayedSource start(TimedChannel fabric) {
        LoopThread.requireNativeLibraries();
        RelayedSource source = new RelayedSource(fabric);
        source.thread.start(source.relay);
        return source;
    }

    /** Runs a task on the fabric's thread, between MADs. To wait for it, use {@link CompletableFuture#runAsync}. */
    @Override
    public void execute(Runnable task) {
        thread.execute(() -> {
            task.run();
            relay.refreshSoon();
        });
    }

    @Override
    public OpenChannel open() {
        try {
            CompletableFuture<Attachment> attached = CompletableFuture.supplyAsync(relay::attach, thread);
            CompletableFuture.anyOf(
                            attached.handle((attachment, fault) -> true), termination.handle((none, fault) -> true))
                    .join();
            if (!attached.isDone()) {
                throw ended();
            }
            return new UmadChannel(VectorIo.SYSTEM, attached.join());
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException fault ? fault : e;
        } catch (RejectedExecutionException e) {
            throw ended();
        }
    }

    @Override
    public String description() {
        return Relay.NAME;
    }

    @Override
    public void close() {
        thread.close();
    }

    private IllegalStateException ended() {
        thread.close();
        Throwable fault = termination
                .handle((none, wrapped) -> wrapped == null ? null : wrapped.getCause())
                .join();
        return new IllegalStateException("The emulator has stopped", fault);
    }
}
