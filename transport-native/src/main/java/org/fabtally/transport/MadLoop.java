package org.fabtally.transport;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.fabtally.transport.io.LoopThread;

/** Drives a worker and its channel on the thread {@code fabtally-fabric}. Any thread may call these methods. */
public final class MadLoop implements Executor, AutoCloseable {
    private final LoopThread thread;
    private final WorkerDriver driver;

    private MadLoop(LoopThread thread, WorkerDriver driver) {
        this.thread = thread;
        this.driver = driver;
    }

    /**
     * Returns after the first attempt to open the channel. The worker may be called before that.
     *
     * @throws org.fabtally.model.FabtallyException for a fault that waiting cannot mend; the source is then closed
     */
    public static MadLoop start(ChannelSource source, MadWorker worker) {
        Connector connector = new Connector(source);
        try {
            LoopThread.requireNativeLibraries();
            connector.makeFirstAttempt();
            LoopThread thread = new LoopThread("fabtally-fabric");
            WorkerDriver driver = new WorkerDriver(thread, connector, worker);
            thread.start(driver);
            return new MadLoop(thread, driver);
        } catch (RuntimeException | Error e) {
            connector.close();
            throw e;
        }
    }

    /** Has the worker called again soon. It allocates nothing, and costs a system call only if the loop is waiting. */
    public void wake() {
        thread.wake();
    }

    /**
     * Runs a task on the loop's thread, and the worker after it. A task that throws ends the loop.
     *
     * @throws java.util.concurrent.RejectedExecutionException if the loop has ended, or is thousands of tasks behind
     */
    @Override
    public void execute(Runnable task) {
        thread.execute(() -> driver.runTask(task));
    }

    /** Completes once all is closed: normally after {@link #close}, or else with what ended the loop. */
    public CompletableFuture<Void> termination() {
        return thread.termination();
    }

    /** Runs the tasks already given, closes the channel and its source, and waits for that unless on the loop. */
    @Override
    public void close() {
        thread.close();
    }
}
