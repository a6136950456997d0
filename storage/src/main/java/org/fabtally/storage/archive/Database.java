package org.fabtally.storage.archive;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.fabtally.model.FabtallyException;
import org.fabtally.storage.codec.DamageException;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;

/**
 * RocksDB behind calls that are short and leave no native handle outside, so it can be closed or reopened under a
 * running query. Any thread may call. A failed write is an {@link IOException}, after which only
 * {@link #reopen} helps.
 */
final class Database implements AutoCloseable {
    private static final String ERRORS = "rocksdb.background-errors";
    private static final long POLL_NANOS = 500_000;
    private static final int PAGE_BYTES = 256 << 10;
    private static final List<Status.Code> BEHIND = List.of(Status.Code.Incomplete, Status.Code.TryAgain);

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Item(byte[] key, byte[] value) {}

    interface Call<T> {
        T on(RocksDB rocks) throws RocksDBException, IOException;
    }

    interface Writes {
        void into(WriteBatch batch) throws RocksDBException;
    }

    private interface Attempt {
        void make() throws RocksDBException;
    }

    private final Path path;
    private final RocksOptions options;
    private final ReadWriteLock lifetime = new ReentrantReadWriteLock();
    private final Map<Table, ColumnFamilyHandle> handles = new EnumMap<>(Table.class);
    private @Nullable RocksDB open;
    private int openings;
    private boolean changesFiles;
    private volatile long errorsSeen;

    /** Not open yet. */
    Database(Path path, boolean isNew) {
        this.path = path;
        options = new RocksOptions(isNew);
    }

    /** How often it has been opened. Only inside a call. */
    int openings() {
        return openings;
    }

    /** Whether RocksDB may add and delete files. Only inside a call. */
    boolean changesFiles() {
        return changesFiles;
    }

    Path path() {
        return path;
    }

    /** Drops whatever was not flushed. If it cannot be opened for writing, it is still left open for reading. */
    void reopen(boolean writable) throws IOException {
        Lock lock = lifetime.writeLock();
        lock.lock();
        try {
            shut();
            start(writable);
        } catch (RocksDBException e) {
            IOException failure = new IOException(e.getMessage(), e);
            if (writable) {
                try {
                    reopen(false);
                } catch (IOException unreadable) {
                    failure.addSuppressed(unreadable);
                }
            }
            throw failure;
        } finally {
            lock.unlock();
        }
    }

    private void start(boolean writable) throws RocksDBException {
        List<Table> tables = new ArrayList<>(List.of(Table.values()));
        if (!writable) {
            // A repair that was cut short leaves one copy of the catalogue missing.
            try (Options plain = new Options()) {
                List<byte[]> present = RocksDB.listColumnFamilies(plain, path.toString());
                tables.removeIf(table ->
                        table.isCatalogue() && present.stream().noneMatch(n -> Arrays.equals(n, table.storedName())));
            }
        }
        List<ColumnFamilyDescriptor> descriptors =
                tables.stream().map(this::describe).toList();
        List<ColumnFamilyHandle> opened = new ArrayList<>();
        open = writable
                ? RocksDB.open(options.database, path.toString(), descriptors, opened)
                : RocksDB.openReadOnly(options.database, path.toString(), descriptors, opened);
        for (int i = 0; i < tables.size(); i++) {
            handles.put(tables.get(i), opened.get(i));
        }
        errorsSeen = 0;
        openings++;
        changesFiles = writable;
    }

    private ColumnFamilyDescriptor describe(Table table) {
        return new ColumnFamilyDescriptor(table.storedName(), options.of(table));
    }

    /** Only inside a call. */
    ColumnFamilyHandle handle(Table table) {
        ColumnFamilyHandle handle = handles.get(table);
        if (handle == null) {
            throw new DamageException("the table " + table.label + " is missing");
        }
        return handle;
    }

    <T> T call(Call<T> call) throws IOException {
        return locked(lifetime.readLock(), call);
    }

    private <T> T locked(Lock lock, Call<T> call) throws IOException {
        lock.lock();
        try {
            if (open == null) {
                throw new FabtallyException("The history in " + path.getParent() + " has been closed.");
            }
            return call.on(open);
        } catch (RocksDBException e) {
            throw new IOException(e.getMessage(), e);
        } finally {
            lock.unlock();
        }
    }

    private <T> T read(Call<T> call) {
        try {
            return call(call);
        } catch (IOException e) {
            String cause = String.valueOf(e.getMessage());
            if (cause.contains("Too many open files") || cause.contains("Permission denied")) {
                throw new FabtallyException("Cannot read the history: " + cause + ". Mend that and try again.", e);
            }
            throw new DamageException(cause, e);
        }
    }

    byte[] require(Table table, byte[] key) {
        return read(rocks -> {
            byte[] value = rocks.get(handle(table), options.read, key);
            if (value == null) {
                throw new DamageException("a record is missing from the table " + table.label);
            }
            return value;
        });
    }

    /** None or one. */
    List<Item> find(Table table, byte[] key) {
        return read(rocks -> {
            byte[] value = rocks.get(handle(table), key);
            return value == null ? List.of() : List.of(new Item(key, value));
        });
    }

    /** The next items from one key up to, but not including, another; none at the end. */
    List<Item> page(Table table, byte[] from, byte[] to) {
        return read(rocks -> {
            List<Item> items = new ArrayList<>();
            try (RocksIterator cursor = rocks.newIterator(handle(table), options.read)) {
                int bytes = 0;
                for (cursor.seek(from); cursor.isValid() && bytes < PAGE_BYTES; cursor.next()) {
                    byte[] key = cursor.key();
                    if (Arrays.compareUnsigned(key, to) >= 0) {
                        break;
                    }
                    byte[] value = cursor.value();
                    items.add(new Item(key, value));
                    bytes += key.length + value.length;
                }
                cursor.status();
            }
            return items;
        });
    }

    /** The last key at or before the given one that begins with the same byte; empty if there is none. */
    byte[] floorKey(Table table, byte[] key) {
        return read(rocks -> {
            try (RocksIterator cursor = rocks.newIterator(handle(table), options.read)) {
                cursor.seekForPrev(key);
                cursor.status();
                return cursor.isValid() && cursor.key()[0] == key[0] ? cursor.key() : new byte[0];
            }
        });
    }

    void put(Table table, byte[] key, byte[] value) throws IOException {
        write(batch -> batch.put(handle(table), key, value));
    }

    void write(Writes writes) throws IOException {
        call(rocks -> {
            try (WriteBatch batch = new WriteBatch()) {
                writes.into(batch);
                whenNotBehind(rocks, () -> rocks.write(options.write, batch));
            }
            return true;
        });
    }

    /** While two flushes are outstanding, RocksDB turns away a write as incomplete, and a flush with "try again". */
    private void whenNotBehind(RocksDB rocks, Attempt attempt) throws RocksDBException, IOException {
        long errorsBefore = errorsSeen;
        while (true) {
            try {
                attempt.make();
                return;
            } catch (RocksDBException e) {
                if (e.getStatus() == null || !BEHIND.contains(e.getStatus().getCode())) {
                    throw e;
                }
            }
            pause(rocks, errorsBefore);
        }
    }

    /** Makes all that was written durable. RocksDB's own wait would last as long as the disk stays full. */
    void flush() throws IOException {
        call(rocks -> {
            long errorsBefore = errorsSeen;
            List<ColumnFamilyHandle> all = new ArrayList<>(handles.values());
            whenNotBehind(rocks, () -> rocks.flush(options.flush, all));
            while (rocks.getAggregatedLongProperty("rocksdb.num-immutable-mem-table") > 0) {
                pause(rocks, errorsBefore);
            }
            return true;
        });
    }

    private static void pause(RocksDB rocks, long errorsBefore) throws RocksDBException, IOException {
        if (rocks.getLongProperty(ERRORS) > errorsBefore) {
            throw new IOException("RocksDB could not write a table file");
        }
        LockSupport.parkNanos(POLL_NANOS);
    }

    /** Whether a flush or a compaction has failed since this was last asked. */
    boolean hasNewErrors(RocksDB rocks) throws RocksDBException {
        long before = errorsSeen;
        errorsSeen = rocks.getLongProperty(ERRORS);
        return errorsSeen > before;
    }

    /** Deletes the files that hold nothing but keys below the given one. */
    void deleteFilesBelow(Table table, byte[] key) throws IOException {
        call(rocks -> {
            rocks.deleteFilesInRanges(handle(table), List.of(new byte[1], key), false);
            return true;
        });
    }

    /** Rewrites the files of a key range as one. */
    void merge(Table table, byte[] from, byte[] to) throws IOException {
        call(rocks -> {
            try (CompactRangeOptions force = new CompactRangeOptions()) {
                force.setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForceOptimized);
                rocks.compactRange(handle(table), from, to, force);
            }
            return true;
        });
    }

    /** Deletes a key range, and gives its space back. */
    void erase(Table table, byte[] from, byte[] to) throws IOException {
        write(batch -> batch.deleteRange(handle(table), from, to));
        flush();
        merge(table, from, to);
    }

    void recreate(Table table) throws IOException {
        locked(lifetime.writeLock(), rocks -> {
            try (ColumnFamilyHandle old = handle(table)) {
                handles.remove(table);
                rocks.dropColumnFamily(old);
            }
            handles.put(table, rocks.createColumnFamily(describe(table)));
            return true;
        });
    }

    private void shut() {
        handles.values().forEach(ColumnFamilyHandle::close);
        handles.clear();
        if (open != null) {
            open.close();
            open = null;
        }
    }

    @Override
    public void close() {
        lifetime.writeLock().lock();
        try {
            shut();
            options.close();
        } finally {
            lifetime.writeLock().unlock();
        }
    }
}
