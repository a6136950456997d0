package org.fabtally.agent.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** What the JDK lacks for whole directories. */
public final class Directories {
    private Directories() {}

    /** False too for what cannot be listed. */
    static boolean isAbsentOrEmpty(Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.findAny().isEmpty();
        } catch (IOException e) {
            return Files.notExists(directory);
        }
    }

    /** Only for one that this process made for itself. With all that it holds; links are not followed. */
    public static void remove(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
