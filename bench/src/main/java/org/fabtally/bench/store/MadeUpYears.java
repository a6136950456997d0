package org.fabtally.bench.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.BulkLoad;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;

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
        TimeRange range = new TimeRange(endMs - years * HOURS_A_YEAR * HOUR_MS, endMs);
        return new MadeUpYears(directory, ports, years, range, lines.subList(1, lines.size()));
    }

    long readings() {
        return (long) ports * (years * HOURS_A_YEAR + 1);
    }

    /** Returns the last time, and then the ten worst ports. */
    private static List<String> fill(Path directory, int ports, int years) {
        MadeUpFabric fabric = new MadeUpFabric(ports);
        int hours = years * HOURS_A_YEAR;
        long endMs = Instant.now().truncatedTo(ChronoUnit.HOURS).toEpochMilli();
        List<SweepBlock> blocks = Collections.nCopies((ports - 1) / SweepBlock.PORTS + 1, SweepBlock.EMPTY);
        try (BulkLoad load = Store.load(directory, StoreSettings.DEFAULTS)) {
            for (int hour = 0; hour <= hours; hour++) {
                long timeMs = endMs - (hours - hour) * HOUR_MS;
                if (hour > 0) {
                    fabric.advance(HOUR_SECONDS);
                }
                blocks = read(fabric, blocks, timeMs);
                SweepInfo info = new SweepInfo(hour + 1, timeMs, HOUR_MS, 0, ports, 0, 0, SweepInfo.Latency.NONE);
                load.append(new Recording(
                        hour == 0 ? List.of(fabric.topology(timeMs)) : List.of(),
                        new Sweep(info, blocks),
                        List.of(),
                        Map.of()));
            }
            load.commit();
        }
        List<String> facts = new ArrayList<>(List.of(Long.toString(endMs)));
        IntStream.range(0, ports)
                .boxed()
                .sorted(Comparator.comparingLong(port -> -fabric.total(port, Counter.SYMBOL_ERROR.id())))
                .limit(10)
                .forEach(port -> facts.add(MadeUpFabric.keyOf(port).toString()));
        return facts;
    }

    private static List<SweepBlock> read(MadeUpFabric fabric, List<SweepBlock> before, long timeMs) {
        List<SweepBlock> blocks = new ArrayList<>();
        for (SweepBlock previous : before) {
            SweepBlock.Builder block = previous.next();
            int first = blocks.size() * SweepBlock.PORTS;
            int slots = Math.min(SweepBlock.PORTS, fabric.ports() - first);
            for (int slot = 0; slot < slots; slot++) {
                block.read(slot, timeMs, Counter.ALL_BITS, Quality.CLEAN);
            }
            for (int id = 0; id < Counter.COUNT; id++) {
                for (int slot = 0; slot < slots; slot++) {
                    block.setTotal(id, slot, fabric.total(first + slot, id));
                }
            }
            blocks.add(block.build());
        }
        return blocks;
    }
}
