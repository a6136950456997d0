package org.fabtally.storage.replica;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.fabtally.model.FabtallyException;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.files.Disk;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a follower's {@link Preview} until its copy has got that far. One thread at a time. */
final class PreviewFile {
    private static final Logger LOG = LoggerFactory.getLogger(PreviewFile.class);

    private final Path directory;
    private final Path file;
    private long head;
    private long timeMs;

    PreviewFile(Path directory) {
        this.directory = directory;
        file = directory.resolve("preview");
        var unused = read();
    }

    /** The time of its sweep; zero unless it belongs to that lineage. */
    long timeMsIn(long lineageHead) {
        return head == lineageHead ? timeMs : 0;
    }

    void write(long lineageHead, byte[] preview) throws IOException {
        BitWriter out = new BitWriter();
        out.int64(lineageHead);
        out.blob(preview);
        Path unfinished = directory.resolve("preview.new");
        Files.deleteIfExists(unfinished);
        Files.write(unfinished, Parcel.seal(out), StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
        Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
        Disk.syncDirectory(directory);
        head = lineageHead;
        timeMs = Preview.sweepOf(preview).timeMs();
    }

    /** Empty if there is none, or it is damaged. */
    Optional<byte[]> read() {
        timeMs = 0;
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try {
            BitReader in = Parcel.open(Files.readAllBytes(file));
            head = in.int64();
            byte[] preview = in.blob();
            timeMs = Preview.sweepOf(preview).timeMs();
            return Optional.of(preview);
        } catch (IOException | FabtallyException e) {
            LOG.warn("{} is damaged or cannot be read, and is ignored. Check the disk.", file);
            return Optional.empty();
        }
    }

    void deleteIfUpTo(long lastMs) throws IOException {
        if (timeMs <= lastMs) {
            Files.deleteIfExists(file);
            timeMs = 0;
        }
    }
}
