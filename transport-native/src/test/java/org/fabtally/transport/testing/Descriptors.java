package org.fabtally.transport.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import org.fabtally.transport.io.LoopThread;

/** Counts what a channel could leak. Files and pipes are left out: class loading and other tests open those. */
public final class Descriptors {
    private Descriptors() {}

    public static long open() {
        // Loading them leaves one socket open in the JDK for good.
        LoopThread.requireNativeLibraries();
        return Arrays.stream(new File("/proc/self/fd").listFiles())
                .filter(Descriptors::isSocketOrEventSource)
                .count();
    }

    private static boolean isSocketOrEventSource(File descriptor) {
        try {
            return Files.readSymbolicLink(descriptor.toPath()).toString().matches("(socket|anon_inode):.*");
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
