package org.fabtally.agent.api;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An address for the socket in a data directory, valid until closed. The kernel takes only about a hundred bytes of
 * path, so a deeper directory is reached through a descriptor held open on it.
 */
public final class AgentSocket implements AutoCloseable {
    public static final String FILE_NAME = "agent.sock";

    private static final int LONGEST_PATH_BYTES = 100;
    private static final int TRIES = 100;

    private final Path address;
    private final @Nullable FileChannel heldDirectory;

    private AgentSocket(Path address, @Nullable FileChannel heldDirectory) {
        this.address = address;
        this.heldDirectory = heldDirectory;
    }

    public static AgentSocket in(Path directory) throws IOException {
        Path direct = directory.toAbsolutePath().resolve(FILE_NAME);
        if (direct.toString().getBytes(StandardCharsets.UTF_8).length <= LONGEST_PATH_BYTES) {
            return new AgentSocket(direct, null);
        }
        Path real = directory.toRealPath();
        for (int i = 0; i < TRIES; i++) {
            // Java does not tell a descriptor's number. Ours is the one that is new, unless another thread interfered.
            Set<Path> before = descriptorsOn(real);
            FileChannel held = FileChannel.open(real);
            Set<Path> after = descriptorsOn(real);
            if (after.containsAll(before) && after.size() == before.size() + 1) {
                after.removeAll(before);
                return new AgentSocket(after.iterator().next().resolve(FILE_NAME), held);
            }
            held.close();
        }
        throw new IOException("the path is too long for a socket, and /proc offers no shorter one");
    }

    public Path address() {
        return address;
    }

    @Override
    public void close() throws IOException {
        if (heldDirectory != null) {
            heldDirectory.close();
        }
    }

    private static Set<Path> descriptorsOn(Path directory) throws IOException {
        Set<Path> found = new HashSet<>();
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors) {
                if (leadsTo(descriptor, directory)) {
                    found.add(descriptor);
                }
            }
        }
        return found;
    }

    private static boolean leadsTo(Path descriptor, Path directory) {
        try {
            return Files.readSymbolicLink(descriptor).equals(directory);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
