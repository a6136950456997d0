package org.fabtally.agent.export;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;

/**
 * A file that appears whole or not at all: it is written aside, synced and renamed. Pipes, devices and open descriptors
 * such as /dev/stdout cannot be replaced, so they are written in place.
 */
final class WholeFile implements Closeable {
    private static final int LINKS_MAX = 40;
    private static final long SYNC_EVERY_BYTES = 16 << 20;

    private final Path named;
    private final Thread onSignal = new Thread(this::discard, "discard-export");
    private @Nullable FileChannel channel;
    private @Nullable Path aside;
    private Path target;
    private boolean discarded;
    private long unsyncedBytes;
    private CompletableFuture<Void> syncing = CompletableFuture.completedFuture(null);

    private WholeFile(Path named) {
        this.named = named;
        this.target = named.toAbsolutePath();
    }

    static WholeFile open(Path named) {
        WholeFile file = new WholeFile(named);
        Runtime.getRuntime().addShutdownHook(file.onSignal);
        try {
            file.openChannel();
            return file;
        } catch (IOException e) {
            file.close();
            throw file.cannotWrite(e);
        }
    }

    /** Failures come out as advice that names the file, so that they are not mistaken for the agent's. */
    OutputStream stream() {
        OutputStream out = Channels.newOutputStream(Objects.requireNonNull(channel));
        return new BulkOutput() {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                try {
                    out.write(bytes, offset, length);
                    syncMeanwhile(length);
                } catch (IOException e) {
                    throw cannotWrite(e);
                }
            }
        };
    }

    void commit() {
        try {
            if (aside != null) {
                awaitSync();
                sync();
                moveIntoPlace();
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Keeps the disk busy beside the export, so that little is left to wait for at the end. */
    private void syncMeanwhile(int moreBytes) {
        unsyncedBytes += moreBytes;
        if (aside != null && unsyncedBytes >= SYNC_EVERY_BYTES && syncing.isDone()) {
            awaitSync();
            unsyncedBytes = 0;
            syncing = CompletableFuture.runAsync(this::sync);
        }
    }

    private void sync() {
        try {
            Objects.requireNonNull(channel).force(false);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** The kernel reports a failed write only once, so no sync's outcome may be skipped. */
    private void awaitSync() {
        try {
            syncing.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof FabtallyException failure ? failure : e;
        }
    }

    @Override
    public void close() {
        discard();
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
            if (channel != null) {
                channel.close();
            }
        } catch (IllegalStateException | IOException ignored) {
            // The process is ending, or the file is already synced or discarded.
        }
    }

    private void openChannel() throws IOException {
        boolean descriptor = false;
        for (int links = 0; Files.isSymbolicLink(target) && !descriptor; links++) {
            if (links == LINKS_MAX) {
                throw new IOException("Too many levels of symbolic links");
            }
            Path directory = target.resolveSibling(".").toRealPath();
            descriptor = directory.startsWith("/proc");
            target = descriptor ? target : directory.resolve(Files.readSymbolicLink(target));
        }
        if (descriptor || (Files.exists(target) && !Files.isRegularFile(target))) {
            channel = FileChannel.open(target, StandardOpenOption.WRITE, StandardOpenOption.APPEND);
        } else {
            openAside();
        }
    }

    private synchronized void openAside() throws IOException {
        boolean replaces = Files.exists(target);
        if (discarded || (replaces && !Files.isWritable(target))) {
            throw new AccessDeniedException(target.toString());
        }
        Path path = target.resolveSibling(
                ".fabtally-%016x.part".formatted(ThreadLocalRandom.current().nextLong()));
        channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        aside = path;
        if (replaces) {
            Files.setPosixFilePermissions(path, Files.getPosixFilePermissions(target));
        }
    }

    private synchronized void moveIntoPlace() throws IOException {
        if (aside != null) {
            Files.move(aside, target, StandardCopyOption.ATOMIC_MOVE);
            aside = null;
        }
    }

    private synchronized void discard() {
        discarded = true;
        if (aside != null) {
            try {
                Files.deleteIfExists(aside);
            } catch (IOException e) {
                System.err.println("Could not remove the unfinished file " + aside + ": " + e.getMessage());
            }
            aside = null;
        }
    }

    private FabtallyException cannotWrite(IOException cause) {
        String reason;
        if (Files.isDirectory(named)) {
            reason = "it is a directory. Name a file in it.";
        } else if (cause instanceof NoSuchFileException) {
            reason = "its directory does not exist. Create the directory, or name another file.";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission denied for user '%s', who must be able to write both the file and its directory."
                    .formatted(System.getProperty("user.name"));
        } else {
            String detail = cause instanceof FileSystemException failure ? failure.getReason() : cause.getMessage();
            reason = detail + ". Mend that, or name another file.";
        }
        return new FabtallyException("Cannot write " + named + ": " + reason, cause);
    }
}
