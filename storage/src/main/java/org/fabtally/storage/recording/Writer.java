package org.fabtally.storage.recording;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.LongSupplier;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.history.Recorder.Resumption;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.archive.Checkpoint;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.files.Layout;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.query.Contents.Present;
import org.fabtally.storage.query.Holdings;
import org.fabtally.storage.query.Opened;
import org.fabtally.storage.upkeep.Keeper;
import org.fabtally.storage.upkeep.Lingering;
import org.fabtally.storage.window.Entry;
import org.jspecify.annotations.Nullable;

/**
 * All that writes a directory. Its journal takes either this agent's recordings or entries that are copied from another
 * store, and it can turn from one to the other at any time. Any thread may call. Its monitor orders the writes, so a
 * caller holds it over steps that belong together.
 */
public final class Writer implements Recorder, AutoCloseable {
    /** Replaces the archive's end. */
    public interface Graft {
        void after(long lastSegment) throws IOException;
    }

    private final Opened opened;
    private final Holdings holdings;
    private final StoreSettings settings;
    private final Lingering lingering = new Lingering();
    private final Keeper keeper;
    private final Syncer syncer;
    private final JournalEnd journal;
    private final Terms terms;
    private final Pause pause;
    private final ReadWriteLock shape = new ReentrantReadWriteLock();

    /** Absent while entries are copied. */
    private @Nullable Appender appender;

    private boolean closed;

    private Writer(Opened opened, Layout layout, StoreSettings settings) {
        this.opened = opened;
        this.settings = settings;
        holdings = opened.holdings();
        keeper = new Keeper(holdings, settings, layout, lingering);
        syncer = new Syncer(holdings);
        journal = new JournalEnd(
                holdings, keeper, settings, layout, opened.recovery().end());
        terms = new Terms(holdings, journal, settings.clock());
        pause = new Pause(holdings);
    }

    /** @param freeBytes what was free before the directory was touched */
    public static Writer start(Opened opened, Layout layout, StoreSettings settings, long freeBytes)
            throws IOException {
        Holdings holdings = opened.holdings();
        if (holdings.contents().checkpoint().defaultCapBytes() == 0) {
            // An imported history counts as free space, or it might be over its cap from the start.
            long capBytes = Math.max(1, freeBytes / 2 + Disk.sizeOf(layout.history()));
            holdings.update(now -> now.withCheckpoint(now.checkpoint().withDefaultCap(capBytes)));
        }
        opened.recovery().deleteUseless();
        if (!Files.exists(layout.journal())) {
            Files.createDirectory(layout.journal());
            Disk.syncDirectory(layout.root());
        }
        Writer writer = new Writer(opened, layout, settings);
        Appender first = writer.appender();
        if (!opened.journalDamage().isEmpty()) {
            first.forgetNotes();
        }
        first.prepare();
        writer.syncer.start(settings.syncInterval());
        writer.keeper.start();
        return writer;
    }

    private Appender appender() {
        requireOpen();
        if (appender == null) {
            appender = new Appender(holdings, journal, terms, pause, settings);
        }
        return appender;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the store has been closed");
        }
    }

    @Override
    public synchronized Resumption resumption() {
        return LastState.resumption(opened, doubtsNotes());
    }

    /** Whether the stored notes may not fit the stored totals. */
    public synchronized boolean doubtsNotes() {
        return appender != null && appender.doubtsNotes();
    }

    @Override
    public synchronized boolean append(Recording recording, LongSupplier durationMicros) {
        return appender().append(recording, durationMicros);
    }

    /** Appends a sweep whose notes replace all others. If it cannot be stored, no notes are left. */
    public synchronized boolean leap(Recording recording) {
        return appender().leap(recording);
    }

    @Override
    public boolean sync() {
        return syncer.sync() && !pause.lasts();
    }

    public void settle() {
        keeper.awaitPass();
    }

    public @Nullable String pausedBecause() {
        return pause.reason();
    }

    public boolean canRecord() {
        return !pause.lasts() && journal.lackOfSpace(0, false) == null;
    }

    public synchronized int openEntries() {
        return journal.openEntries();
    }

    /** The entries that are copied from now on go into a new segment. */
    public synchronized void beginCopiedSegment(int term) {
        journal.sealAndUse(term);
    }

    /** Takes an entry of the store that this one follows. */
    public synchronized void copy(Entry entry, List<byte[]> blocks) throws IOException {
        SweepInfo sweep = entry.sweep();
        if (sweep != null) {
            SweepEncoder.requireLater(sweep, holdings.contents().lastSweepMs());
        }
        stopAppending();
        Present before = holdings.contents().present();
        Unstored after = new Unstored(before.topology(), before.lastChangeMs());
        after.add(new Recording(entry.changes(), null, List.of(), Map.of()));
        Logged logged = journal.copy(entry, blocks, after.topology);
        Present present = new Present(after.topology, after.lastChangeMs, List.of(), null, null);
        holdings.update(contents -> contents.withLogged(logged).withPresent(present));
    }

    private void stopAppending() {
        requireOpen();
        appender = null;
        terms.disown();
        pause.forget();
    }

    public Lingering lingering() {
        return lingering;
    }

    /** While it is held, the history's end is not replaced. */
    public Lock steadyEnd() {
        return shape.readLock();
    }

    /** @param dropsSweeps whether the new end contradicts the old one */
    public synchronized void replaceEnd(boolean dropsSweeps, Graft graft) throws IOException {
        requireOpen();
        String lack = journal.lackOfSpace(0, false);
        if (lack != null) {
            throw new FabtallyException(lack);
        }
        journal.seal();
        keeper.standAsideFor(() -> {
            shape.writeLock().lock();
            try {
                lingering.release();
                rewindIf(dropsSweeps);
                graft(graft);
            } finally {
                rewindIf(dropsSweeps);
                holdings.forgetWhatWasRead();
                shape.writeLock().unlock();
            }
        });
    }

    private void rewindIf(boolean dropsSweeps) {
        if (dropsSweeps) {
            holdings.rewind();
        }
    }

    private void graft(Graft graft) throws IOException {
        Checkpoint before = holdings.archive().catalogue().checkpoint();
        boolean done = false;
        try {
            graft.after(journal.lastSegment());
            done = true;
        } catch (IOException e) {
            // Only reopening tells whether a flush that failed has left its batch on the disk.
            holdings.archive().reopenForWriting();
            throw e;
        } finally {
            if (done || !holdings.archive().catalogue().checkpoint().equals(before)) {
                opened.reload();
                journal.moveTo(holdings.contents().end());
                stopAppending();
            }
        }
    }

    /** Moves the journal into the archive, if the disk allows. */
    @Override
    public synchronized void close() throws IOException {
        if (appender != null) {
            appender.storeWhatWaits();
        }
        closed = true;
        journal.seal();
        syncer.stop();
        syncer.sync();
        keeper.stop();
        lingering.release();
        for (Logged logged : holdings.contents().journal()) {
            logged.segment().close();
        }
    }
}
