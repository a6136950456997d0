package org.fabtally.storage.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.fabtally.model.FabtallyException;
import org.fabtally.storage.files.DirectoryLock;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.files.Layout;
import org.fabtally.storage.files.Meter;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.query.Holdings;

/** Copies a store into a directory that opens as it is. The copy shares no file with the original. */
public final class Backup {
    /** Writes a journal and an unfinished history. */
    public interface Filling {
        void into(Layout to) throws IOException;
    }

    private Backup() {}

    public static void copyFiles(Holdings holdings, Layout to, Meter meter) throws IOException {
        // The journal first: whatever leaves it meanwhile is in the archive by the time that is copied.
        for (Logged logged : holdings.contents().journal()) {
            logged.segment().copyTo(to.journal(), logged.bytes());
        }
        holdings.archive().copyTo(to.unfinishedHistory(), meter);
    }

    /** The target becomes a data directory only when it is whole. If that fails or is stopped, nothing is left. */
    public static void fill(Layout from, Path target, Filling filling) {
        Layout to = new Layout(target);
        boolean existed = Files.exists(target);
        try {
            refuseUnfit(from, target);
            Files.createDirectories(target);
            // Of two backups into one directory, only the first gets past this.
            Files.createFile(target.resolve(DirectoryLock.FILE));
        } catch (IOException e) {
            throw failure(target, e);
        }
        try {
            filling.into(to);
            to.finish();
        } catch (IOException | RuntimeException e) {
            try {
                for (Path made : List.of(
                        to.format(), to.journal(), to.unfinishedHistory(), target.resolve(DirectoryLock.FILE))) {
                    Disk.deleteTree(made);
                }
                if (!existed) {
                    Files.delete(target);
                }
            } catch (IOException notCleaned) {
                e.addSuppressed(notCleaned);
            }
            if (e instanceof RuntimeException stopped && !(e instanceof FabtallyException)) {
                throw stopped;
            }
            throw failure(target, e);
        }
    }

    private static void refuseUnfit(Layout from, Path target) throws IOException {
        if (target.toFile().getCanonicalFile().toPath().startsWith(from.root().toRealPath())) {
            throw new FabtallyException("A backup cannot go inside the data directory. Name a directory elsewhere.");
        }
        if (Files.exists(target)
                && (!Files.isDirectory(target)
                        || Disk.list(target).stream().anyMatch(entry -> !entry.endsWith("lost+found")))) {
            throw new FabtallyException(target + " already holds something. Name an empty or new directory.");
        }
    }

    private static FabtallyException failure(Path target, Exception e) {
        return new FabtallyException(
                "Cannot back up to " + target + ": " + Disk.reason(e) + ". The history itself is untouched.", e);
    }
}
