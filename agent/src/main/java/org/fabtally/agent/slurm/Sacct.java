package org.fabtally.agent.slurm;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.fabtally.agent.text.Durations;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.UserText;

/** Runs Slurm's sacct as the user who typed the command, with no shell. The agent never does. */
public record Sacct(Map<String, String> environment, Duration deadline) {
    public static final Duration USUAL_DEADLINE = Duration.ofSeconds(30);
    public static final String ORIGIN = "the output of sacct";

    private static final String INSTEAD = "Give the job's hosts with --from and --to, or a saved listing with --file.";

    /** Each id must pass {@link SlurmJob#isId}. */
    public String list(List<String> ids) {
        ProcessBuilder command = new ProcessBuilder(
                program().toString(),
                "--jobs=" + String.join(",", ids),
                "--duplicates",
                "--parsable2",
                "--format=JobID,JobIDRaw,State,Start,End,NodeList");
        command.environment().clear();
        command.environment().putAll(environment);
        // Unix seconds, because a local time is ambiguous in the hour when clocks go back.
        command.environment().put("SLURM_TIME_FORMAT", "%s");
        command.redirectInput(new File("/dev/null"));
        Process process;
        try {
            process = command.start();
        } catch (IOException e) {
            throw new FabtallyException("Cannot run sacct: " + e.getMessage() + ". " + INSTEAD, e);
        }
        try {
            return outputOf(process);
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private String outputOf(Process process) {
        CompletableFuture<String> out = read(process.getInputStream());
        CompletableFuture<String> err = read(process.getErrorStream());
        try {
            out.thenCompose(text -> CompletableFuture.allOf(err, process.onExit()))
                    .get(deadline.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new FabtallyException(
                    "sacct gave no answer in %s. Is slurmdbd running? %s"
                            .formatted(Durations.format(deadline), INSTEAD),
                    e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof FabtallyException tooLong
                    ? tooLong
                    : new FabtallyException("Cannot read " + ORIGIN + ". " + INSTEAD, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FabtallyException("Interrupted while waiting for sacct.", e);
        }
        if (process.exitValue() != 0) {
            String said = String.join("\n", err.join().strip().lines().limit(3).toList());
            throw new FabtallyException(
                    "sacct failed with status %d: %s\n%s".formatted(process.exitValue(), said, INSTEAD));
        }
        return out.join();
    }

    private static CompletableFuture<String> read(InputStream stream) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return UserText.read(stream, ORIGIN, JobListing.LARGEST_BYTES);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                task -> {
                    Thread reader = new Thread(task, "sacct-reader");
                    reader.setDaemon(true);
                    reader.start();
                });
    }

    private Path program() {
        return Arrays.stream(environment.getOrDefault("PATH", "").split(":", -1))
                .filter(directory -> !directory.isEmpty())
                .map(directory -> Path.of(directory, "sacct").toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(
                        () -> new FabtallyException("A job id needs Slurm's sacct, which is not on PATH. " + INSTEAD));
    }
}
