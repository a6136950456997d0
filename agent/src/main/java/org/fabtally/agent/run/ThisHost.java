package org.fabtally.agent.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The name of this host, from the kernel: a look-up could hang on the very name service that is being diagnosed. */
final class ThisHost {
    private ThisHost() {}

    static String name() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException e) {
            return "localhost";
        }
    }

    static String shortName() {
        return name().split("\\.", -1)[0];
    }
}
