package org.fabtally.storage.archive;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.model.FabtallyException;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How RocksDB is set up, and the native objects that say so. */
final class RocksOptions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RocksOptions.class);
    private static final long MIB = 1 << 20;
    private static final int NEVER = 1 << 20;

    private final List<AbstractNativeReference> owned = new ArrayList<>();

    final DBOptions database;
    final WriteOptions write;
    final FlushOptions flush;
    final ReadOptions read;
    private final ColumnFamilyOptions catalogue;
    private final ColumnFamilyOptions tier;

    RocksOptions(boolean isNew) {
        loadLibrary();
        Cache cache = own(new LRUCache(2 * MIB, 0));
        database = own(new DBOptions())
                // Where only CURRENT is missing, RocksDB would begin again and delete every table file.
                .setCreateIfMissing(isNew)
                .setCreateMissingColumnFamilies(true)
                // All tables reach the disk together, so the catalogue never names a window that is not there.
                .setAtomicFlush(true)
                .setAvoidFlushDuringShutdown(true)
                // Checksums are verified regardless. This only keeps one bad file from closing the whole history.
                .setParanoidChecks(false)
                .setSkipStatsUpdateOnDbOpen(true)
                .setMaxOpenFiles(400)
                .setTableCacheNumshardbits(0)
                .setMaxFileOpeningThreads(1)
                .setMaxBackgroundJobs(2)
                .setAllowFAllocate(false)
                .setMaxManifestFileSize(16 * MIB)
                .setStatsDumpPeriodSec(0)
                .setStatsPersistPeriodSec(0)
                .setLogger(own(new DebugLog()));
        // The journal is the write-ahead log.
        write = own(new WriteOptions()).setDisableWAL(true).setNoSlowdown(true);
        flush = own(new FlushOptions()).setWaitForFlush(false).setAllowWriteStall(true);
        read = own(new ReadOptions()).setFillCache(false);
        catalogue = table(cache)
                .setCompressionType(CompressionType.ZSTD_COMPRESSION)
                .setMaxBytesForLevelBase(16 * MIB)
                .setTargetFileSizeBase(8 * MIB);
        // Keys only ever rise, so each new file moves to the last level as it is, and is never rewritten.
        tier = table(cache)
                .setCompressionType(CompressionType.NO_COMPRESSION)
                .setNumLevels(2)
                .setLevel0FileNumCompactionTrigger(1);
    }

    /** RocksDB looks on java.library.path first, and only then unpacks the library from its jar. */
    private static void loadLibrary() {
        try {
            RocksDB.loadLibrary();
        } catch (RuntimeException | UnsatisfiedLinkError e) {
            throw new FabtallyException(
                    "Cannot load RocksDB's native library: " + e.getMessage()
                            + ". Start fabtally with its launcher, or point ROCKSDB_SHAREDLIB_DIR at a directory"
                            + " that is writable and not mounted noexec.",
                    e);
        }
    }

    private ColumnFamilyOptions table(Cache cache) {
        return own(new ColumnFamilyOptions())
                .setTableFormatConfig(new BlockBasedTableConfig()
                        .setBlockCache(cache)
                        .setBlockSize(8192)
                        // Pinned, so that a newer RocksDB does not write files that this release cannot read.
                        .setFormatVersion(6))
                .setWriteBufferSize(32 * MIB)
                .setArenaBlockSize(MIB / 8)
                .setMaxWriteBufferNumber(2)
                .setLevel0SlowdownWritesTrigger(NEVER)
                .setLevel0StopWritesTrigger(NEVER)
                .setSoftPendingCompactionBytesLimit(0)
                .setHardPendingCompactionBytesLimit(0);
    }

    ColumnFamilyOptions of(Table table) {
        return table.isCatalogue() ? catalogue : tier;
    }

    private <T extends AbstractNativeReference> T own(T object) {
        owned.add(0, object);
        return object;
    }

    @Override
    public void close() {
        owned.forEach(AbstractNativeReference::close);
    }

    private static final class DebugLog extends org.rocksdb.Logger {
        DebugLog() {
            super(LOG.isDebugEnabled() ? InfoLogLevel.WARN_LEVEL : InfoLogLevel.FATAL_LEVEL);
        }

        @Override
        protected void log(InfoLogLevel level, String message) {
            if (level != InfoLogLevel.HEADER_LEVEL) {
                LOG.debug("RocksDB: {}", message);
            }
        }
    }
}
