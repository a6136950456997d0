package org.fabtally.agent.collect;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Runs one stage of the pipeline for as long as it has work, and sleeps until it is woken. */
final class StageThread {
    private final Thread thread;
    private volatile boolean finishing;

    /**
     * @param step does some work, and returns whether there was any
     */
    StageThread(String name, BooleanSupplier step, Consumer<Throwable> onFault) {
        thread = new Thread(() -> run(step), name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((unused, fault) -> onFault.accept(fault));
    }

    void start() {
        thread.start();
    }

    void wake() {
        LockSupport.unpark(thread);
    }

    /** Returns once the work that is waiting has been done. */
    void finish() {
        finishing = true;
        wake();
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(BooleanSupplier step) {
        while (true) {
            boolean isLastLook = finishing;
            if (!step.getAsBoolean()) {
                if (isLastLook) {
                    return;
                }
                LockSupport.park(this);
            }
        }
    }
}
