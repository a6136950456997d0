package org.fabtally.bench.soak;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Every level at one moment. */
record Sample(Map<Level, Double> levels) {
    static String header() {
        return Arrays.stream(Level.values()).map(Level::column).collect(Collectors.joining(","));
    }

    static Sample parse(String line) {
        String[] cells = line.split(",", -1);
        Map<Level, Double> levels = new EnumMap<>(Level.class);
        int at = 0;
        for (Level level : Level.values()) {
            levels.put(level, Double.parseDouble(cells[at++]));
        }
        return new Sample(levels);
    }

    /** NaN if it was not measured. */
    double of(Level level) {
        return levels.getOrDefault(level, Double.NaN);
    }

    Sample with(Level level, double value) {
        Map<Level, Double> more = new EnumMap<>(levels);
        more.put(level, value);
        return new Sample(more);
    }

    String line() {
        return Arrays.stream(Level.values())
                .map(level -> String.format(Locale.ROOT, "%.3f", of(level)).replace(".000", ""))
                .collect(Collectors.joining(","));
    }
}
