package org.fabtally.peers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** A running program whose output can be waited on. It does not outlive this JVM, even one that is killed. */
public final class PeerProcess implements AutoCloseable {
    /** The kernel sends the parent-death signal when the starting thread ends, so one lasting thread starts all. */
    private static final ExecutorService STARTER = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "peer-starter");
        thread.setDaemon(true);
        return thread;
    });

    private final String name;
    private final Process process;
    private final Transcript out;
    private final Transcript err;

    public record Result(int exitStatus, String out, String err) {
        /** The standard output of a run that must have succeeded. */
        public String successfulOut() {
            if (exitStatus != 0) {
                throw new IllegalStateException("Exit status " + exitStatus + ":\n" + out + err);
            }
            return out;
        }
    }

    private PeerProcess(String name, Process process) {
        this.name = name;
        this.process = process;
        out = Transcript.of(name + "'s output", process.getInputStream());
        err = Transcript.of(name + "'s error output", process.getErrorStream());
    }

    public static PeerProcess start(ProcessBuilder command) {
        List<String> words = command.command();
        List<String> guarded = new ArrayList<>();
        Peers.find("setpriv").ifPresent(setpriv -> guarded.addAll(List.of(setpriv.toString(), "--pdeathsig", "KILL")));
        guarded.addAll(words);
        try {
            Process process = CompletableFuture.supplyAsync(() -> spawn(command.command(guarded)), STARTER)
                    .join();
            return new PeerProcess(String.valueOf(Path.of(words.get(0)).getFileName()), process);
        } finally {
            command.command(words);
        }
    }

    /** Runs a program to its end, with no input. */
    public static Result run(ProcessBuilder command) {
        try (PeerProcess running = start(command)) {
            return running.finish();
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public Transcript out() {
        return out;
    }

    public Transcript err() {
        return err;
    }

    public void send(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(name + " takes no more input. It last said:\n" + err.tail(), e);
        }
    }

    /** Closes the program's input and waits for it to end. */
    public Result finish() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Result(awaitExit(), out.awaitEnd(), err.awaitEnd());
    }

    /** Sends SIGTERM and waits for the program to end. */
    public Result terminate() {
        // Process.destroy would close the streams, and lose the program's last words.
        process.toHandle().destroy();
        return new Result(awaitExit(), out.awaitEnd(), err.awaitEnd());
    }

    /** Sends SIGKILL to the program and its descendants, and waits until it is gone. */
    @Override
    public void close() {
        if (process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.toHandle().destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
            awaitExit();
        }
    }

    private int awaitExit() {
        try {
            if (!process.waitFor(Transcript.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                throw new IllegalStateException(name + " does not end. It last said:\n" + out.tail() + err.tail());
            }
            return process.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for " + name, e);
        }
    }

    private static Process spawn(ProcessBuilder command) {
        try {
            return command.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
