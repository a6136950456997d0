package org.fabtally.bench.soak;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.bench.store.Folders;

/** A JVM with the options that the launcher gives {@code fabtally run}, and native memory tracking. */
final class AgentJvm {
    private static final String SCRIPT = """
            . "$1/scripts/launcher-options"
            java_major=$2 java=$3 access=$1/config/jvm-access.options
            shift 3
            choose_options run
            set -f
            exec "$java" "@$access" $collector $options -XX:NativeMemoryTracking=summary "$@"
            """;

    private AgentJvm() {}

    static Process start(Path log, Class<?> main, String... arguments) throws IOException {
        List<String> words = new ArrayList<>(List.of(
                "sh",
                "-c",
                SCRIPT,
                "sh",
                Folders.checkout().toString(),
                Integer.toString(Runtime.version().feature()),
                System.getProperty("java.home") + "/bin/java",
                "-Djava.library.path=" + System.getProperty("java.library.path"),
                // The launcher unpacks JNA's library beforehand.
                "-Djna.nounpack=false",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        words.addAll(List.of(arguments));
        return new ProcessBuilder(words).redirectError(log.toFile()).start();
    }
}
