package org.fabtally.transport.io;

import io.netty.channel.IoEvent;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoRegistration;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollIoOps;
import io.netty.channel.unix.FileDescriptor;
import io.netty.util.concurrent.ThreadAwareExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Netty's epoll handler, driven without its executor, whose timers allocate a task for each deadline. One thread only,
 * but for {@link #wake}.
 */
final class EpollWaiter implements AutoCloseable {
    private static final long WAIT_NANOS_MAX = TimeUnit.HOURS.toNanos(1);

    private final IoHandler handler = EpollIoHandler.newFactory().newHandler(new CallingThread());
    private final Wait wait = new Wait();
    private final List<IoRegistration> registrations = new ArrayList<>();
    private final AtomicBoolean isWoken = new AtomicBoolean();
    private boolean isReadable;

    void watch(int fd) {
        try {
            IoRegistration registration = handler.register(new Watched(new FileDescriptor(fd)));
            registrations.add(registration);
            registration.submit(EpollIoOps.EPOLLIN);
        } catch (Exception e) {
            throw new IllegalStateException("epoll refuses descriptor " + fd, e);
        }
    }

    void unwatchAll() {
        registrations.forEach(IoRegistration::cancel);
        registrations.clear();
    }

    /** Returns whether a descriptor is readable, or has failed. It may return early. */
    boolean await(long nanos) {
        isReadable = false;
        wait.limitTo(nanos);
        handler.run(wait);
        return isReadable;
    }

    void wake() {
        if (!isWoken.getAndSet(true)) {
            handler.wakeup();
        }
    }

    boolean takeWakeUp() {
        return isWoken.get() && isWoken.getAndSet(false);
    }

    @Override
    public void close() {
        handler.destroy();
    }

    private final class Wait implements IoHandlerContext {
        private boolean mayBlock;
        private long deadlineNanos = System.nanoTime();

        /** An earlier deadline is kept while it lasts: setting the kernel's timer anew costs more than waking early. */
        void limitTo(long nanos) {
            mayBlock = nanos > 0;
            if (mayBlock) {
                long nowNanos = System.nanoTime();
                long keptNanos = deadlineNanos - nowNanos;
                if (keptNanos <= 0 || keptNanos > nanos) {
                    deadlineNanos = nowNanos + Math.min(nanos, WAIT_NANOS_MAX);
                }
            }
        }

        @Override
        public boolean canBlock() {
            return mayBlock && !isWoken.get();
        }

        @Override
        public long delayNanos(long nowNanos) {
            return Math.max(1, deadlineNanos - nowNanos);
        }

        @Override
        public long deadlineNanos() {
            return deadlineNanos;
        }
    }

    private final class Watched implements EpollIoHandle {
        private final FileDescriptor fd;

        Watched(FileDescriptor fd) {
            this.fd = fd;
        }

        @Override
        public FileDescriptor fd() {
            return fd;
        }

        @Override
        public void handle(IoRegistration registration, IoEvent event) {
            isReadable = true;
        }

        @Override
        public void close() {
            // The descriptor belongs to its channel.
        }
    }

    /** Disowns every thread, so that a wake-up is never skipped, and runs the handler's own tasks in place. */
    private static final class CallingThread implements ThreadAwareExecutor {
        @Override
        public boolean isExecutorThread(Thread thread) {
            return false;
        }

        @Override
        public void execute(Runnable task) {
            task.run();
        }
    }
}
