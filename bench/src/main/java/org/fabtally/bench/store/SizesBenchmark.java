package org.fabtally.bench.store;

import static org.fabtally.bench.store.Scorecard.figure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.StringJoiner;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.StoreStatus.Reach;

/** What each tier takes at some intervals, and what that comes to under the default retention. */
public final class SizesBenchmark {
    private static final int PORTS = 256;
    private static final int SWEEPS = 86_400;

    private SizesBenchmark() {}

    public static void main(String[] args) throws IOException {
        System.out.println("| Interval | Bytes a reading | Bytes a minute | Bytes an hour"
                + " | 1,000 ports, a day | 1,000 ports, all tiers full |\n|---|---|---|---|---|---|");
        for (int seconds : List.of(1, 10)) {
            Path directory = Files.createTempDirectory(Folders.work(), "sizes-");
            try {
                long endMs = Instant.now().truncatedTo(ChronoUnit.DAYS).toEpochMilli();
                print(
                        seconds,
                        MadeUpStore.fill(directory, new MadeUpFabric(PORTS), SWEEPS, seconds, endMs)
                                .tiers());
            } finally {
                Folders.delete(directory);
            }
        }
    }

    private static void print(int seconds, List<Reach> tiers) {
        StringJoiner cells = new StringJoiner(" | ", "| ", " |").add(seconds + " s");
        double dayBytes = 0;
        double fullBytes = 0;
        for (Reach reach : tiers) {
            double perPortAndMs = reach.bytes() / (1000.0 * seconds * SWEEPS * PORTS);
            long rowMs =
                    reach.tier() == Tier.RAW ? 1000L * seconds : reach.tier().resolutionMs();
            cells.add(figure("%.1f", perPortAndMs * (double) rowMs));
            dayBytes += 1000 * perPortAndMs * (double) Duration.ofDays(1).toMillis();
            fullBytes += 1000
                    * perPortAndMs
                    * (double) StoreSettings.DEFAULTS.retention(reach.tier()).toMillis();
        }
        System.out.println(cells.add(figure("%.0f MB", dayBytes / 1e6)).add(figure("%.1f GB", fullBytes / 1e9)));
    }
}
