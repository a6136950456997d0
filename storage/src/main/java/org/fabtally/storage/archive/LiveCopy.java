package org.fabtally.storage.archive;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.files.Meter;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/**
 * Copies the files that hold what has been flushed, while writing goes on. RocksDB's own checkpoint would share them
 * with the original, and cannot be stopped. No lock is held over a file, so a slow target keeps nobody from reopening
 * the database; the copy then fails.
 */
final class LiveCopy {
    private final Database database;
    private final int opening;

    private LiveCopy(Database database, int opening) {
        this.database = database;
        this.opening = opening;
    }

    static void make(Database database, Path target, Meter meter) throws IOException {
        Files.createDirectory(target);
        LiveCopy copy = database.call(rocks -> {
            if (database.changesFiles()) {
                rocks.disableFileDeletions();
            }
            return new LiveCopy(database, database.openings());
        });
        try {
            copy.copyFiles(database.call(rocks -> rocks.getLiveFiles(false)), target, meter);
        } finally {
            database.call(copy::release);
        }
        Disk.syncDirectory(target);
    }

    private boolean release(RocksDB rocks) throws RocksDBException {
        if (database.openings() == opening && database.changesFiles()) {
            rocks.enableFileDeletions();
        }
        return true;
    }

    private void copyFiles(RocksDB.LiveFiles live, Path target, Meter meter) throws IOException {
        int done = 0;
        for (String listed : live.files) {
            meter.show(done++, live.files.size());
            String name = Path.of(listed).getFileName().toString();
            Path source = database.path().resolve(name);
            if (name.startsWith("MANIFEST-")) {
                Disk.copy(source, target.resolve(name), live.manifestFileSize);
                // The live CURRENT may by now name a later manifest.
                Disk.write(target.resolve("CURRENT"), name + "\n");
            } else if (name.endsWith(".sst") && Files.exists(source)) {
                Disk.copy(source, target.resolve(name), Long.MAX_VALUE);
            }
            if (database.call(rocks -> database.openings()) != opening) {
                throw new IOException("the agent had to reopen its files meanwhile, after a write failed");
            }
        }
    }
}
