package org.fabtally.bench.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.fabtally.model.Counter;
import org.fabtally.model.history.TimeRange;

/**
 * A directory with years of hourly readings, which is made once and kept.
 *
 * @param worstPorts those with the most errors over the whole range, by the generator's own count, worst first
 */
record MadeUpYears(Path directory, int ports, int years, TimeRange range, List<String> worstPorts) {
    static final int HOURS_A_YEAR = 365 * 24;

    private static final int HOUR_SECONDS = 3600;
    private static final long HOUR_MS = 1000L * HOUR_SECONDS;

    static MadeUpYears of(int ports, int years) throws IOException, InterruptedException {
        Path directory = Folders.work().resolve("%d-ports-%d-years".formatted(ports, years));
        Path facts = directory.resolveSibling(directory.getFileName() + ".facts");
        if (!Files.exists(facts) || !Files.exists(directory)) {
            Folders.delete(directory);
            Stopwatch.seconds("Making up " + directory, () -> Files.write(facts, fill(directory, ports, years)));
        }
        List<String> lines = Files.readAllLines(facts);
        long endMs = Long.parseLong(lines.get(0));
        TimeRange range = new TimeRange(endMs - HOUR_MS * HOURS_A_YEAR * years, endMs);
        return new MadeUpYears(directory, ports, years, range, lines.subList(1, lines.size()));
    }

    long readings() {
        return (long) ports * (years * HOURS_A_YEAR + 1);
    }

    /** Returns the last time, and then the ten worst ports. */
    private static List<String> fill(Path directory, int ports, int years) {
        MadeUpFabric fabric = new MadeUpFabric(ports);
        long endMs = Instant.now().truncatedTo(ChronoUnit.HOURS).toEpochMilli();
        MadeUpStore.fill(directory, fabric, years * HOURS_A_YEAR + 1, HOUR_SECONDS, endMs);
        List<String> facts = new ArrayList<>(List.of(Long.toString(endMs)));
        IntStream.range(0, ports)
                .boxed()
                .sorted(Comparator.comparingLong(port -> -fabric.total(port, Counter.SYMBOL_ERROR.id())))
                .limit(10)
                .forEach(port -> facts.add(MadeUpFabric.keyOf(port).toString()));
        return facts;
    }
}
