package org.fabtally.agent.run;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.fabtally.agent.collect.Collector;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.logging.Logging;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.History;
import org.fabtally.model.memory.MemoryHistory;
import org.fabtally.transport.ChannelSource;

/** A few sweeps of a fabric, kept on the heap. */
public record Scan(History history, DetailBook details, Sweep lastSweep, long discoveryMs) {
    /** An agent waits for its fabric for ever. Someone is waiting for a scan. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);

    public static Scan take(Settings settings, long sweeps) {
        CollectorSettings collecting = Configuration.collector(settings);
        Way way = Way.chosenBy(settings);
        MemoryHistory history = new MemoryHistory();
        Logging logging = Logging.start(Optional.of(settings.text(Setting.LOG_LEVEL)), Optional.empty());
        try (logging;
                ChannelSource source = way.open(settings);
                Collector collector = Collector.start(collecting, source, history, sweeps)) {
            await(collector);
            return new Scan(
                    history,
                    collector.details(),
                    Objects.requireNonNull(history.resumption().lastSweep()),
                    collector.status().discoveryMs());
        }
    }

    private static void await(Collector collector) {
        CompletableFuture<Void> end = CompletableFuture.runAsync(collector::awaitEnd, Waiting.aside("await-end"));
        long clearNanos = System.nanoTime();
        while (!hasEnded(end)) {
            CollectorStatus status = collector.status();
            if (status.state() == CollectorStatus.State.COLLECTING
                    || status.detail().isEmpty()) {
                clearNanos = System.nanoTime();
            } else if (System.nanoTime() - clearNanos > PATIENCE.toNanos()) {
                throw new FabtallyException("The fabric cannot be read: " + status.detail());
            }
        }
    }

    private static boolean hasEnded(CompletableFuture<Void> end) {
        try {
            return Waiting.hasEnded(end, BETWEEN_LOOKS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FabtallyException("The scan was interrupted.", e);
        }
    }
}
