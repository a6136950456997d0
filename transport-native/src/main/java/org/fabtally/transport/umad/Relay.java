package org.fabtally.transport.umad;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.TimedChannel;
import org.fabtally.transport.io.Agent;
import org.fabtally.transport.io.LoopThread;
import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.libc.Libc;
import org.jspecify.annotations.Nullable;

/** The emulator thread's work: it makes a socket pair for each opening, and serves the latest. That thread only. */
final class Relay implements LoopThread.Body {
    static final String NAME = "the emulator";

    /** As many requests as fit in a socket's default buffer with room to spare. */
    private static final int WINDOW_MAX = 512;

    private static final long REFRESH_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final LoopThread thread;
    private final TimedChannel fabric;
    private @Nullable KernelStandIn kernel;
    private long refreshDueNanos = System.nanoTime();
    /** A copy for the loop's thread, which may not touch the fabric. */
    private volatile @Nullable LocalPort localPort;

    Relay(LoopThread thread, TimedChannel fabric) {
        this.thread = thread;
        this.fabric = fabric;
    }

    Attachment attach() {
        detach();
        localPort = fabric.localPort();
        int windowMax = Math.min(fabric.windowMax(), WINDOW_MAX);
        int[] pair = new int[2];
        if (Libc.socketpair(Libc.AF_UNIX, Libc.SOCK_STREAM | Libc.NONBLOCK | Libc.CLOEXEC, 0, pair) < 0) {
            throw new ChannelLostException(
                    "Cannot make a socket pair for the emulator: " + Errno.describe(Errno.last()));
        }
        kernel = new KernelStandIn(endpoint(pair[0]), fabric);
        thread.watch(pair[0]);
        return new NearEnd(endpoint(pair[1]), windowMax);
    }

    void refreshSoon() {
        refreshDueNanos = System.nanoTime();
    }

    @Override
    public long turn(boolean isReadable) {
        if (kernel == null) {
            return Long.MAX_VALUE;
        }
        try {
            long nowNanos = System.nanoTime();
            if (nowNanos - refreshDueNanos >= 0) {
                refreshDueNanos = nowNanos + REFRESH_INTERVAL_NANOS;
                localPort = fabric.localPort();
            }
            return Math.min(kernel.turn(isReadable, nowNanos), refreshDueNanos - nowNanos);
        } catch (ChannelLostException e) {
            // Either end may have gone. Closing tells the loop, and its next attempt to open learns why.
            detach();
            return 0;
        }
    }

    @Override
    public void end() {
        detach();
    }

    private void detach() {
        if (kernel != null) {
            KernelStandIn closing = kernel;
            kernel = null;
            thread.unwatchAll();
            closing.close();
        }
    }

    private static Endpoint endpoint(int fd) {
        return new Endpoint(
                NAME, fd, Arrays.stream(Agent.values()).collect(Collectors.toMap(agent -> agent, Agent::ordinal)));
    }

    private final class NearEnd implements Attachment {
        private final Endpoint endpoint;
        private final int windowMax;

        NearEnd(Endpoint endpoint, int windowMax) {
            this.endpoint = endpoint;
            this.windowMax = windowMax;
        }

        @Override
        public List<Endpoint> endpoints() {
            return List.of(endpoint);
        }

        @Override
        public LocalPort localPort() {
            return Objects.requireNonNull(localPort);
        }

        @Override
        public int windowMax() {
            return windowMax;
        }

        @Override
        public void close() {
            Libc.close(endpoint.fd());
        }
    }
}
