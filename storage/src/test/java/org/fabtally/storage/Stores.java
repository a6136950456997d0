package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.fabtally.model.history.Recording;

/** What the store's tests share. */
final class Stores {
    /** Many more rounds, with -Dfabtally.long=true. */
    static final boolean LONG = Boolean.getBoolean("fabtally.long");

    /** The clock is far ahead, so age counts from the newest sweep. */
    static final StoreSettings SETTINGS = StoreSettings.DEFAULTS
            .withFreeFloorBytes(0)
            .withClock(InstantSource.fixed(Instant.parse("2100-01-01T00:00:00Z")));

    private Stores() {}

    static void store(Store store, Recording recording) {
        assertThat(offer(store, recording)).isTrue();
    }

    static boolean offer(Store store, Recording recording) {
        return store.append(recording, () -> recording.sweep().info().durationMicros());
    }

    static void record(Store store, RandomFabric fabric, Truth truth, int sweeps, long intervalMs) {
        for (int i = 0; i < sweeps; i++) {
            store(store, truth.add(fabric.next(intervalMs)));
        }
    }

    static List<Path> files(Path root, String ending) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(
                            path -> Files.isRegularFile(path) && path.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    /** The lock file is made anew: reading it would drop this process's locks. */
    static Path copy(Path from, Path to) throws IOException {
        for (Path file : files(from, "")) {
            Path target = to.resolve(from.relativize(file));
            Files.createDirectories(target.getParent());
            Files.write(target, file.endsWith("lock") ? new byte[0] : Files.readAllBytes(file));
        }
        return to;
    }

    /** Changes if any file or directory under the root does. */
    static Map<Path, String> fingerprint(Path root) throws IOException {
        Map<Path, String> prints = new TreeMap<>();
        try (Stream<Path> all = Files.walk(root)) {
            for (Path path : all.toList()) {
                int content = Files.isRegularFile(path) ? Arrays.hashCode(Files.readAllBytes(path)) : 0;
                prints.put(path, Files.getLastModifiedTime(path) + " " + content);
            }
        }
        return prints;
    }
}
