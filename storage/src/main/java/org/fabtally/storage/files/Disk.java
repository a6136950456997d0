package org.fabtally.storage.files;

import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** File operations whose results survive a power cut. */
public final class Disk {
    public static final String UNFINISHED = ".new";
    /** What any write to the archive needs besides its own bytes. */
    public static final long WORKING_BYTES = 1 << 20;

    private Disk() {}

    public static void syncDirectory(Path directory) throws IOException {
        // Unlike the usual channel, this kind is not closed by an interrupt. Forcing it starts no thread.
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(directory)) {
            channel.force(true);
        }
    }

    /** The file appears whole or not at all. */
    public static void write(Path file, String text) throws IOException {
        Path aside = file.resolveSibling(file.getFileName() + UNFINISHED);
        Files.writeString(
                aside,
                text,
                StandardCharsets.UTF_8,
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                StandardOpenOption.SYNC);
        rename(aside, file);
    }

    public static void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        syncDirectory(to.resolveSibling("."));
    }

    public static void copy(Path from, Path to, long bytesMax) throws IOException {
        try (FileChannel source = FileChannel.open(from);
                FileChannel target = FileChannel.open(to, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            long length = Math.min(bytesMax, source.size());
            for (long done = 0; done < length; ) {
                long moved = source.transferTo(done, length - done, target);
                if (moved == 0) {
                    throw new IOException(from + " shrank while it was being copied");
                }
                done += moved;
            }
            target.force(true);
        }
    }

    /** Sorted; empty if the directory does not exist. */
    public static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    public static void deleteTree(Path root) throws IOException {
        if (Files.isDirectory(root) && !Files.isSymbolicLink(root)) {
            for (Path entry : list(root)) {
                deleteTree(entry);
            }
        }
        Files.deleteIfExists(root);
    }

    /** Files that vanish meanwhile are passed over. */
    public static long sizeOf(Path root) throws IOException {
        long[] bytes = {0};
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                bytes[0] += attributes.size();
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) {
                return FileVisitResult.CONTINUE;
            }
        });
        return bytes[0];
    }

    public static long freeBytes(Path directory) {
        return directory.toFile().getUsableSpace();
    }

    /** Fails early, where the write itself would leave RocksDB in need of reopening. */
    public static void requireSpace(Path directory, long bytes) throws IOException {
        long freeBytes = freeBytes(directory);
        if (freeBytes < bytes + WORKING_BYTES) {
            throw new IOException("only " + format(freeBytes) + " are free");
        }
    }

    public static String format(long bytes) {
        return bytes >= 1L << 30
                ? String.format(Locale.ROOT, "%.1f GiB", (double) bytes / (1 << 30))
                : String.format(Locale.ROOT, "%.1f MiB", (double) bytes / (1 << 20));
    }

    /** Java leaves the reason out of some messages. */
    public static String reason(Throwable e) {
        if (e instanceof AccessDeniedException) {
            return "permission denied for user '" + System.getProperty("user.name") + "' on " + e.getMessage();
        }
        if (e instanceof NoSuchFileException) {
            return e.getMessage() + " does not exist";
        }
        if (e instanceof FileAlreadyExistsException) {
            return e.getMessage() + " is in the way";
        }
        return e.getMessage() == null ? e.toString() : e.getMessage();
    }
}
