package org.fabtally.transport;

import java.util.concurrent.TimeUnit;
import org.fabtally.transport.io.LoopThread;
import org.jspecify.annotations.Nullable;

/** One turn of the fabric loop: poll, work, flush; and the changes between having a channel and not. Loop thread only. */
final class WorkerDriver implements LoopThread.Body {
    private static final long CHECK_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final LoopThread thread;
    private final Connector connector;
    private final MadWorker worker;
    private @Nullable OpenChannel channel;
    private String reasonGiven = "";
    private boolean pollIsDue;
    private long checkDueNanos;

    WorkerDriver(LoopThread thread, Connector connector, MadWorker worker) {
        this.thread = thread;
        this.connector = connector;
        this.worker = worker;
        connector.afterEachAttempt(thread::wake);
    }

    @Override
    public long turn(boolean isReadable) {
        try {
            OpenChannel open = channel != null ? channel : adopt();
            return open == null ? worker.work() : drive(open, isReadable);
        } catch (ChannelLostException e) {
            lose(e);
            return 0;
        }
    }

    void runTask(Runnable task) {
        // Tasks run before the turn, and the worker must hear of the channel before anything else.
        if (channel == null) {
            survivingLoss(this::adopt);
        }
        survivingLoss(task);
    }

    @Override
    public void end() {
        try {
            closeChannel();
        } finally {
            connector.close();
        }
    }

    private long drive(OpenChannel open, boolean isReadable) {
        long nowNanos = System.nanoTime();
        if (nowNanos - checkDueNanos >= 0) {
            checkDueNanos = nowNanos + CHECK_INTERVAL_NANOS;
            pollIsDue = true;
            open.check();
        }
        if (isReadable || pollIsDue) {
            open.poll(worker);
        }
        long waitNanos = Math.min(worker.work(), checkDueNanos - nowNanos);
        open.flush();
        pollIsDue = open.linger(waitNanos);
        return pollIsDue ? 0 : waitNanos;
    }

    private @Nullable OpenChannel adopt() {
        OpenChannel opened = connector.take();
        if (opened == null) {
            reportUnavailable(connector.reason());
            return null;
        }
        channel = opened;
        opened.descriptors().forEach(thread::watch);
        checkDueNanos = System.nanoTime();
        reasonGiven = "";
        worker.onOpened(opened);
        return opened;
    }

    private void survivingLoss(Runnable action) {
        try {
            action.run();
        } catch (ChannelLostException e) {
            lose(e);
        }
    }

    private void lose(ChannelLostException loss) {
        if (channel == null) {
            throw new IllegalStateException("The worker used a channel after it was lost", loss);
        }
        closeChannel();
        connector.reopenAfter(loss);
        reportUnavailable(connector.reason());
    }

    private void reportUnavailable(String reason) {
        if (!reason.equals(reasonGiven)) {
            reasonGiven = reason;
            worker.onUnavailable(reason);
        }
    }

    private void closeChannel() {
        OpenChannel closing = channel;
        channel = null;
        if (closing != null) {
            thread.unwatchAll();
            closing.close();
        }
    }
}
