package org.fabtally.storage.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import org.fabtally.model.FabtallyException;
import org.fabtally.storage.DirectoryInUseException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One writer, or any number of readers. The writer locks the first byte of the lock file, then waits for the second,
 * which readers share.
 *
 * <p>These locks belong to the process, and closing any descriptor of the file drops them all. So a process opens each
 * lock file once, and counts its own users.
 */
public final class DirectoryLock implements AutoCloseable {
    public static final String FILE = "lock";

    private static final int WRITER_BYTE = 0;
    private static final int READERS_BYTE = 1;
    private static final int PID_BYTES = 11;
    private static final long POLL_MS = 50;
    private static final Map<Path, Held> HELD = new HashMap<>();

    private static final class Held {
        @Nullable
        FileChannel channel;

        int readers;
        boolean writer;
    }

    private final Path directory;
    private final Held held;
    private final boolean writer;

    private DirectoryLock(Path directory, Held held, boolean writer) {
        this.directory = directory;
        this.held = held;
        this.writer = writer;
    }

    public static DirectoryLock forWriting(Path given) throws IOException {
        Path directory = given.toRealPath();
        synchronized (HELD) {
            Held held = HELD.computeIfAbsent(directory, key -> new Held());
            if (held.writer) {
                throw inUse(given, Long.toString(ProcessHandle.current().pid()));
            }
            held.writer = true;
            DirectoryLock lock = new DirectoryLock(directory, held, true);
            try {
                lock.takeAlone(given);
                return lock;
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
        }
    }

    private void takeAlone(Path given) throws IOException {
        int polls = 0;
        while (held.readers > 0) {
            waitForReaders(given, polls++);
        }
        FileChannel channel = FileChannel.open(
                directory.resolve(FILE), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        held.channel = channel;
        if (channel.tryLock(WRITER_BYTE, 1, false) == null) {
            throw inUse(given, pidIn(channel));
        }
        // Always the same length, so that writing it again needs no space.
        String pid = Long.toString(ProcessHandle.current().pid());
        String line = " ".repeat(PID_BYTES - 1 - pid.length()) + pid + "\n";
        channel.write(ByteBuffer.wrap(line.getBytes(StandardCharsets.US_ASCII)), 0);
        while (channel.tryLock(READERS_BYTE, 1, false) == null) {
            waitForReaders(given, polls++);
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Both callers loop.
    private static void waitForReaders(Path given, int polls) {
        if (polls == 0) {
            LoggerFactory.getLogger(DirectoryLock.class)
                    .warn("Waiting for the queries that are reading {} to finish", given);
        }
        try {
            HELD.wait(POLL_MS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FabtallyException("Stopped while waiting for the queries that are reading " + given + ".", e);
        }
    }

    public static DirectoryLock forReading(Path given) throws IOException {
        Path directory = given.toRealPath();
        synchronized (HELD) {
            Held held = HELD.computeIfAbsent(directory, key -> new Held());
            if (held.writer) {
                throw inUse(given, Long.toString(ProcessHandle.current().pid()));
            }
            held.readers++;
            DirectoryLock lock = new DirectoryLock(directory, held, false);
            try {
                if (held.channel == null && Files.exists(directory.resolve(FILE))) {
                    FileChannel channel = FileChannel.open(directory.resolve(FILE), StandardOpenOption.READ);
                    held.channel = channel;
                    FileLock shared = channel.tryLock(READERS_BYTE, 1, true);
                    if (shared == null) {
                        throw inUse(given, pidIn(channel));
                    }
                }
                return lock;
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
        }
    }

    private static String pidIn(FileChannel channel) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(PID_BYTES);
        channel.read(bytes, 0);
        String pid = new String(bytes.array(), 0, bytes.position(), StandardCharsets.US_ASCII).strip();
        return pid.matches("\\d+") ? pid : "unknown";
    }

    private static DirectoryInUseException inUse(Path directory, String pid) {
        return new DirectoryInUseException("The data directory " + directory + " is in use by another fabtally (pid "
                + pid + "). Stop that one first, or choose another directory with --data or --fabric.");
    }

    @Override
    public void close() throws IOException {
        synchronized (HELD) {
            if (writer) {
                held.writer = false;
            } else {
                held.readers--;
            }
            if (held.readers > 0) {
                return;
            }
            if (!held.writer) {
                HELD.remove(directory);
            }
            FileChannel channel = held.channel;
            held.channel = null;
            if (channel != null) {
                channel.close();
            }
        }
    }
}
