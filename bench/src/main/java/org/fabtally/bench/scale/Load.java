package org.fabtally.bench.scale;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** An export of all that is stored, and meanwhile one query command after another. */
record Load(long exportedRows, double exportSeconds, boolean exportEnded, int queries) {
    private static final List<String> QUERIES = List.of(
            "status",
            "top --from -1m",
            "counters leaf00-00",
            "top --by errors",
            "history leaf00-00:1",
            "sweeps",
            "topology",
            "check",
            "events",
            "counters");

    /** Returns when the export has ended, or stops it after a limit. */
    static Load put(WatchedAgent agent, Duration limit) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        Process export = agent.command("export", "--format=csv")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            AtomicLong lines = new AtomicLong();
            CompletableFuture<Long> endNanos = CompletableFuture.supplyAsync(
                    () -> countLines(export.getInputStream(), lines), work -> new Thread(work).start());
            int queries = 0;
            while (!endNanos.isDone() && System.nanoTime() - startNanos < limit.toNanos()) {
                agent.timeCommand(QUERIES.get(queries++ % QUERIES.size()));
            }
            boolean ended = endNanos.isDone();
            if (ended && export.waitFor() != 0) {
                throw new IOException("The export failed.");
            }
            double seconds = (endNanos.getNow(System.nanoTime()) - startNanos) / 1e9;
            return new Load(Math.max(0, lines.get() - 1), seconds, ended, queries);
        } finally {
            export.toHandle().destroy();
        }
    }

    /** Returns when the stream ended. */
    private static long countLines(InputStream in, AtomicLong lines) {
        byte[] buffer = new byte[1 << 16];
        try (in) {
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                int found = 0;
                for (int i = 0; i < length; i++) {
                    found += buffer[i] == '\n' ? 1 : 0;
                }
                lines.addAndGet(found);
            }
            return System.nanoTime();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
