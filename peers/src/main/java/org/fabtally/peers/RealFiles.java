package org.fabtally.peers;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.tukaani.xz.XZInputStream;

/** Files from real clusters. They are not ours to ship, so {@code FABTALLY_REAL_FILES} names their folder. */
public final class RealFiles {
    private static final String VARIABLE = "FABTALLY_REAL_FILES";

    private RealFiles() {}

    /** Skips the calling test when the variable is unset. A file missing from the folder is a failure. */
    public static Path path(String name) {
        String folder = System.getenv().getOrDefault(VARIABLE, "");
        if (folder.isEmpty()) {
            throw Skip.because("it reads " + name + ", and " + VARIABLE + " is not set.");
        }
        Path file = Path.of(folder, name).toAbsolutePath();
        if (!Files.exists(file)) {
            throw new IllegalStateException(file + " does not exist. Correct " + VARIABLE + ", or unset it.");
        }
        return file;
    }

    /** Unpacks a name that ends in {@code .xz}. */
    public static String text(String name) {
        return read(path(name));
    }

    static String read(Path file) {
        try (InputStream stored = Files.newInputStream(file);
                InputStream plain = file.toString().endsWith(".xz") ? new XZInputStream(stored) : stored) {
            return new String(plain.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
