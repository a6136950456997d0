package org.fabtally.storage;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.history.Recorder.Resumption;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.Shelf;
import org.fabtally.storage.archive.Archive;
import org.fabtally.storage.archive.Checkpoint;
import org.fabtally.storage.backup.Backup;
import org.fabtally.storage.backup.Retiming;
import org.fabtally.storage.files.DirectoryLock;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.files.Layout;
import org.fabtally.storage.files.Meter;
import org.fabtally.storage.inspect.Survey;
import org.fabtally.storage.inspect.Verifier;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.query.Holdings;
import org.fabtally.storage.query.Opened;
import org.fabtally.storage.query.StoredHistory;
import org.fabtally.storage.query.View;
import org.fabtally.storage.recording.LastState;
import org.fabtally.storage.recording.Writer;
import org.fabtally.storage.replica.Feed;
import org.fabtally.storage.replica.Follower;
import org.jspecify.annotations.Nullable;

/**
 * One fabric's history in a data directory. A sweep is encoded once and journalled; a full window of the journal moves
 * to RocksDB as it is; minutes and hours are summed from there. Any thread may call.
 */
public final class Store extends StoredHistory implements Recorder, AutoCloseable {
    private final Layout layout;
    private final StoreSettings settings;
    private final DirectoryLock lock;
    private final Opened opened;
    private final Holdings holdings;
    private final @Nullable Writer writer;
    private volatile boolean closed;

    private Store(Layout layout, StoreSettings settings, DirectoryLock lock, Opened opened, @Nullable Writer writer) {
        super(opened.holdings());
        this.layout = layout;
        this.settings = settings;
        this.lock = lock;
        this.opened = opened;
        this.holdings = opened.holdings();
        this.writer = writer;
    }

    /**
     * Opens a directory for recording, and creates it if need be. Waits for those who have it open to read.
     *
     * @throws DirectoryInUseException if another agent has it
     */
    public static Store open(Path directory, StoreSettings settings) {
        Layout layout = new Layout(directory);
        DirectoryLock lock = null;
        Archive archive = null;
        try {
            layout.refuseNetworkFileSystem();
            layout.holdsHistory();
            Files.createDirectories(directory);
            lock = DirectoryLock.forWriting(directory);
            long freeBytes = Disk.freeBytes(directory);
            if (!layout.holdsHistory()) {
                Disk.deleteTree(layout.unfinishedHistory());
                Archive.create(layout.unfinishedHistory(), Checkpoint.START).close();
                layout.finish();
            }
            // On a full disk it starts paused, and can still answer.
            archive = Archive.open(layout.history(), freeBytes >= Disk.WORKING_BYTES);
            Opened opened = Opened.read(archive, layout, settings);
            return new Store(layout, settings, lock, opened, Writer.start(opened, layout, settings, freeBytes));
        } catch (IOException | RuntimeException e) {
            throw abandon(directory, e, archive, lock);
        }
    }

    /**
     * Opens the directory of a stopped or killed agent, or a backup. Nothing is created or changed.
     *
     * @throws DirectoryInUseException if an agent has it
     */
    public static Store openReadOnly(Path directory) {
        return openReadOnly(directory, StoreSettings.DEFAULTS);
    }

    /** The settings only colour {@link #status()}. */
    public static Store openReadOnly(Path directory, StoreSettings settings) {
        Layout layout = new Layout(directory);
        DirectoryLock lock = null;
        Archive archive = null;
        try {
            lock = Files.isDirectory(directory) ? DirectoryLock.forReading(directory) : null;
            if (lock == null || !layout.holdsHistory()) {
                throw new FabtallyException("There is no history in " + directory + ". Record one with 'fabtally run',"
                        + " or name another directory with --data or --fabric.");
            }
            archive = Archive.open(layout.history(), false);
            return new Store(layout, settings, lock, Opened.read(archive, layout, settings), null);
        } catch (IOException | RuntimeException e) {
            throw abandon(directory, e, archive, lock);
        }
    }

    /** Starts filling an empty or new directory. */
    public static BulkLoad load(Path emptyDirectory, StoreSettings settings) {
        return BulkLoad.begin(new Layout(emptyDirectory), settings);
    }

    static RuntimeException abandon(
            Path directory, Exception cause, @Nullable Archive archive, @Nullable DirectoryLock lock) {
        try (lock;
                archive) {
            return cause instanceof RuntimeException unchecked
                    ? unchecked
                    : new FabtallyException(
                            "Cannot open the history in " + directory + ": " + Disk.reason(cause) + ". "
                                    + remedy(cause),
                            cause);
        } catch (IOException e) {
            return new FabtallyException("Cannot open the history in " + directory + ": " + Disk.reason(cause), e);
        }
    }

    private static String remedy(Exception cause) {
        return cause instanceof AccessDeniedException
                ? "To read it, join the group that owns it and log in again, or use --server. To write, be its owner."
                : "Check the directory's permissions and free space; if it is damaged, restore a backup.";
    }

    @Override
    public Resumption resumption() {
        return writer != null
                ? writer.resumption()
                : LastState.resumption(opened, !opened.journalDamage().isEmpty());
    }

    /** Waits if the store's own threads are several windows behind. */
    @Override
    public boolean append(Recording recording, LongSupplier durationMicros) {
        return writer().append(recording, durationMicros);
    }

    @Override
    public boolean sync() {
        return writer().sync();
    }

    /** Waits until every full window has left the journal, and tiers and retention have caught up. */
    public void settle() {
        writer().settle();
    }

    /** False while recording is paused, or would be at once for lack of space. */
    public boolean canRecord() {
        return writer().canRecord();
    }

    /** For those who follow this store. */
    public Feed feed() {
        return new Feed(holdings, writer());
    }

    /**
     * For following another store. From now on this directory keeps a lineage, whoever records into it.
     *
     * @param dropLimit the most of its own readings that may go without the other having any in their place
     */
    public Follower follower(Duration dropLimit) {
        return Follower.of(this, holdings, writer(), layout, dropLimit);
    }

    private Writer writer() {
        if (writer == null || closed) {
            throw new IllegalStateException(layout.root() + " is not open for recording");
        }
        return writer;
    }

    /** Read-only if the store is. */
    public Shelf shelf() {
        return holdings.archive().shelf();
    }

    public StoreStatus status() {
        try (View view = holdings.view()) {
            String paused = writer == null ? null : writer.pausedBecause();
            return Survey.of(view, settings, layout, paused);
        } catch (IOException e) {
            throw new FabtallyException("Cannot measure " + layout.root() + ": " + Disk.reason(e) + ".", e);
        }
    }

    /** Copies all that is stored by now into an empty or new directory, while recording goes on. */
    public void backup(Path to, Meter meter) {
        Backup.fill(layout, to, copy -> Backup.copyFiles(holdings, copy, meter));
    }

    public void backup(Path to) {
        backup(to, Meter.NONE);
    }

    /**
     * Makes a backup in which the readings since the clock leapt ahead are moved back, so that they end now.
     *
     * @return a sentence that says what was moved
     */
    public String backupRetimed(Path to, long nowMs, Meter meter) {
        if (writer != null) {
            throw new FabtallyException(
                    "Stop the agent first: what it records meanwhile would be missing from the copy.");
        }
        return Retiming.copy(opened, this, layout, to, nowMs, meter);
    }

    public VerifyReport verify(Meter meter) {
        return new Verifier(holdings, opened.journalDamage()).run(meter);
    }

    public VerifyReport verify() {
        return verify(Meter.NONE);
    }

    /** Moves the journal into the archive, if the disk allows. Queries that are still running fail. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (lock;
                Archive archive = holdings.archive()) {
            if (writer != null) {
                writer.close();
            } else {
                for (Logged logged : holdings.contents().journal()) {
                    logged.segment().close();
                }
            }
        } catch (IOException e) {
            throw new FabtallyException("Cannot close " + layout.root() + ": " + Disk.reason(e) + ".", e);
        }
    }
}
