package org.fabtally.transport.io;

import com.sun.jna.Native;
import io.netty.channel.epoll.Epoll;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;

/** A thread that takes turns of work and waits in epoll between them. */
public final class LoopThread implements Executor, AutoCloseable {
    private static final int TASKS_MAX = 4096;

    /** Called on the thread alone. */
    public interface Body {
        /**
         * @param isReadable whether a watched descriptor is
         * @return the nanoseconds that may pass before the next turn
         */
        long turn(boolean isReadable);

        /** The last call, however the thread ends. */
        void end();
    }

    private final String name;
    private final EpollWaiter waiter = new EpollWaiter();
    private final BlockingQueue<Runnable> tasks = new ArrayBlockingQueue<>(TASKS_MAX);
    private final CompletableFuture<Void> termination = new CompletableFuture<>();
    private volatile @Nullable Thread thread;
    private volatile boolean isStopping;

    public LoopThread(String name) {
        this.name = name;
    }

    /** Loads what Netty and JNA bring with them. */
    public static void requireNativeLibraries() {
        try {
            Epoll.ensureAvailability();
            Native.setLastError(0);
        } catch (LinkageError e) {
            throw new FabtallyException("""
                    Cannot load fabtally's native libraries: %s.
                    They need Linux with glibc on x86-64 or arm64, and a file system that is not mounted noexec.\
                    """.formatted(e.getCause() == null ? e : e.getCause()), e);
        }
    }

    public void start(Body body) {
        Thread started = new Thread(() -> run(body), name);
        started.setDaemon(true);
        thread = started;
        started.start();
    }

    /** Only on the thread. */
    public void watch(int fd) {
        waiter.watch(fd);
    }

    /** Only on the thread, and before the descriptors are closed. */
    public void unwatchAll() {
        waiter.unwatchAll();
    }

    public void wake() {
        waiter.wake();
    }

    @Override
    public void execute(Runnable task) {
        if (!tasks.offer(task)) {
            throw new RejectedExecutionException(name + " is " + TASKS_MAX + " tasks behind");
        }
        if (isStopping && tasks.remove(task)) {
            throw new RejectedExecutionException(name + " has ended");
        }
        wake();
    }

    public CompletableFuture<Void> termination() {
        return termination.copy();
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void close() {
        isStopping = true;
        wake();
        Thread running = thread;
        if (running != null && running != Thread.currentThread()) {
            try {
                running.join();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void run(Body body) {
        try {
            try {
                takeTurns(body);
            } finally {
                isStopping = true;
                try (waiter) {
                    body.end();
                }
            }
            termination.complete(null);
        } catch (RuntimeException | Error e) {
            termination.completeExceptionally(e);
        }
    }

    private void takeTurns(Body body) {
        boolean isReadable = false;
        while (true) {
            if (waiter.takeWakeUp()) {
                boolean isLastTurn = isStopping;
                runTasks();
                if (isLastTurn) {
                    return;
                }
            }
            isReadable = waiter.await(body.turn(isReadable));
        }
    }

    /** Only those there now, so that a task that queues itself again cannot starve the body. */
    private void runTasks() {
        for (int left = tasks.size(); left > 0; left--) {
            Runnable task = tasks.poll();
            if (task != null) {
                task.run();
            }
        }
    }
}
