package org.fabtally.bench.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Where benchmarks keep their data, which outlasts a run. */
public final class Folders {
    private Folders() {}

    public static Path checkout() {
        return Path.of(System.getProperty("fabtally.checkout", "")).toAbsolutePath();
    }

    public static Path work() throws IOException {
        String chosen = System.getenv().getOrDefault("BENCH_DATA", "");
        return Files.createDirectories(chosen.isEmpty() ? checkout().resolve("bench/data") : Path.of(chosen));
    }

    /** The sum of the files' lengths. */
    public static long bytesIn(Path folder) throws IOException {
        try (Stream<Path> tree = Files.walk(folder)) {
            return tree.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    public static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> tree = Files.walk(folder)) {
                for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
