package org.fabtally.bench.soak;

import static org.fabtally.bench.store.Scorecard.figure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.bench.store.Scorecard;

/** A run's samples, kept in a CSV file as they come. The first third is for settling, and the other two are compared. */
final class Samples {
    private static final double MANIFEST_CEILING_MIB = 17;

    private final List<Sample> all = new ArrayList<>();
    private final Path file;

    Samples(Path file) throws IOException {
        this.file = file;
        Files.writeString(file, "sample," + Sample.header() + "\n");
    }

    static Scorecard scorecard() {
        return new Scorecard("Level", "First third", "Second", "Last", "Highest");
    }

    static void count(Scorecard card, String what, long count, boolean met, String target) {
        card.add(met, target, what, "", "", "", figure("%,d", count));
    }

    void add(Sample sample) throws IOException {
        all.add(sample);
        Files.writeString(file, all.size() + "," + sample.line() + "\n", StandardOpenOption.APPEND);
    }

    boolean isLevel(Level level) {
        return level == Level.MANIFEST
                ? highest(level) <= MANIFEST_CEILING_MIB
                : median(level, 2) - median(level, 1) <= level.allowanceAbove(median(level, 1));
    }

    void judge(Scorecard card) {
        for (Level level : Level.values()) {
            if (Double.isNaN(highest(level))) {
                continue;
            }
            card.add(
                    isLevel(level),
                    level == Level.MANIFEST
                            ? "at most " + text(MANIFEST_CEILING_MIB)
                            : "+" + text(level.allowanceAbove(median(level, 1))),
                    level.title,
                    text(median(level, 0)),
                    text(median(level, 1)),
                    text(median(level, 2)),
                    text(highest(level)));
        }
    }

    private double median(Level level, int third) {
        double[] sorted = all.subList(all.size() * third / 3, all.size() * (third + 1) / 3).stream()
                .mapToDouble(sample -> sample.of(level))
                .sorted()
                .toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private double highest(Level level) {
        return all.stream().mapToDouble(sample -> sample.of(level)).max().orElseThrow();
    }

    private static String text(double value) {
        return figure(value == Math.rint(value) ? "%.0f" : value < 10 ? "%.2f" : "%.1f", value);
    }
}
