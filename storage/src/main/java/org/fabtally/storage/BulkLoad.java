package org.fabtally.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Sweep;
import org.fabtally.model.Topology;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.StoreStatus.Reach;
import org.fabtally.storage.archive.Archive;
import org.fabtally.storage.archive.Checkpoint;
import org.fabtally.storage.archive.Index;
import org.fabtally.storage.archive.RollUp;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.files.DirectoryLock;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.files.Layout;
import org.fabtally.storage.inspect.Survey;
import org.fabtally.storage.query.Contents;
import org.fabtally.storage.recording.SweepEncoder;
import org.fabtally.storage.recording.Unstored;
import org.fabtally.storage.upkeep.Ages;
import org.fabtally.storage.upkeep.Tiers;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Position;
import org.fabtally.storage.window.Span;

/**
 * Fills an empty directory as fast as it can, with no journal and no sync until the end. All of it is kept, however
 * old: retention begins when an agent opens the directory. One thread at a time.
 */
public final class BulkLoad implements AutoCloseable {
    /** @param warnings sentences that say what an agent with these settings would drop at once */
    public record Summary(long sweeps, long sizeBytes, List<Reach> tiers, List<String> warnings) {}

    private final Layout layout;
    private final StoreSettings settings;
    private final DirectoryLock lock;
    private final Archive archive;
    /** What to delete to leave things as they were, innermost first. */
    private final List<Path> created;

    private final SweepEncoder encoder = new SweepEncoder();
    private final MemoryWindow window = new MemoryWindow();
    private final Unstored unstored = new Unstored(Topology.EMPTY, Long.MIN_VALUE);
    private final List<Entry> entries = new ArrayList<>();
    private Checkpoint checkpoint = Checkpoint.START;
    private Index index = Index.EMPTY;
    private long sweeps;
    private boolean committed;
    private boolean closed;

    private BulkLoad(Layout layout, StoreSettings settings, DirectoryLock lock, Archive archive, List<Path> created) {
        this.layout = layout;
        this.settings = settings;
        this.lock = lock;
        this.archive = archive;
        this.created = created;
    }

    static BulkLoad begin(Layout layout, StoreSettings settings) {
        DirectoryLock lock = null;
        List<Path> created = new ArrayList<>();
        try {
            layout.refuseNetworkFileSystem();
            requireEmpty(layout);
            Path path = layout.root().toAbsolutePath().resolve(DirectoryLock.FILE);
            for (; path != null && !Files.exists(path); path = path.getParent()) {
                created.add(path);
            }
            Files.createDirectories(layout.root());
            lock = DirectoryLock.forWriting(layout.root());
            requireEmpty(layout);
            Disk.deleteTree(layout.unfinishedHistory());
            Archive archive = Archive.create(layout.unfinishedHistory(), Checkpoint.START);
            return new BulkLoad(layout, settings, lock, archive, created);
        } catch (IOException e) {
            try (DirectoryLock held = lock) {
                if (held != null) {
                    Disk.deleteTree(layout.unfinishedHistory());
                }
                delete(created);
            } catch (IOException notCleaned) {
                e.addSuppressed(notCleaned);
            }
            throw failure(layout, e);
        } catch (RuntimeException e) {
            throw Store.abandon(layout.root(), e, null, lock);
        }
    }

    /** A directory that has gained something else meanwhile stays. */
    private static void delete(List<Path> created) {
        created.forEach(path -> path.toFile().delete());
    }

    private static void requireEmpty(Layout layout) throws IOException {
        if (layout.holdsHistory()) {
            throw new FabtallyException(layout.root() + " already holds a history, and it is untouched. Load into an"
                    + " empty or new directory.");
        }
    }

    /** Sweeps must come in time order. */
    public void append(Recording recording) {
        requireOpen();
        Sweep sweep = recording.sweep();
        try {
            if (sweep != null) {
                SweepEncoder.requireLater(sweep.info(), window.lastMs());
                encoder.encode(sweep, window.sweeps().isEmpty(), window::addRows);
                window.addSweep(sweep.info());
                sweeps++;
            }
            unstored.add(recording);
            entries.add(unstored.entry(sweep == null ? null : sweep.info(), List.copyOf(recording.events())));
            unstored.clear();
            if (Tiers.isFull(window.sweeps(), window.groups(), settings)) {
                closeWindow();
                buildTiers(tier -> 0);
            }
        } catch (IOException e) {
            throw failure(layout, e);
        }
    }

    private void closeWindow() throws IOException {
        long freeBytes = Disk.freeBytes(layout.root());
        if (freeBytes < settings.freeFloorBytes()) {
            throw new IOException("only %s are free, and storage.free_floor is %s"
                    .formatted(Disk.format(freeBytes), Disk.format(settings.freeFloorBytes())));
        }
        List<Span> spans = window.sweeps().isEmpty() ? List.of() : List.of(archive.add(window, BulkLoad::refuse));
        checkpoint = archive.catalogue().commit(checkpoint, spans, entries, unstored.topology(), Position.START);
        spans.forEach(span -> index = index.with(span));
        entries.clear();
        window.startNext();
    }

    private void buildTiers(ToLongFunction<Tier> dueMs) throws IOException {
        for (List<Span> run = Tiers.nextRun(index, dueMs); !run.isEmpty(); run = Tiers.nextRun(index, dueMs)) {
            RollUp rollUp = archive.rollUp(run, BulkLoad::refuse);
            boolean more = true;
            while (more) {
                more = rollUp.advance();
            }
            Span span = rollUp.finish();
            archive.catalogue().add(span);
            index = index.with(span);
        }
    }

    private static void refuse(Span span, DamageException cause) {
        throw new FabtallyException(
                "What was just written cannot be read back: " + cause.getMessage() + ". Check the disk.", cause);
    }

    /** Makes the directory a closed one with all its tiers. */
    public Summary commit() {
        requireOpen();
        try {
            closeWindow();
            buildTiers(tier -> Long.MAX_VALUE);
            archive.flush();
            archive.close();
            layout.finish();
            committed = true;
            Contents.Present present = new Contents.Present(unstored.topology(), 0, List.of(), null, null);
            Contents contents = new Contents(checkpoint, index, List.of(), present, List.of());
            long sizeBytes = Disk.sizeOf(layout.history());
            return new Summary(sweeps, sizeBytes, Survey.reach(contents, settings), warnings(contents, sizeBytes));
        } catch (IOException e) {
            throw failure(layout, e);
        } finally {
            close();
        }
    }

    private List<String> warnings(Contents contents, long sizeBytes) {
        List<String> warnings = new ArrayList<>();
        for (Tier tier : Tier.ALL) {
            long expiredMs = Ages.expiredUpToMs(contents, settings, tier);
            if (!index.spans(tier).isEmpty() && index.spans(tier).get(0).firstMs() < expiredMs) {
                String rest = tier == Tier.HOUR ? "drops it" : "keeps it only in a coarser tier";
                warnings.add(("History up to %s is older than the %s tier's retention. It is all stored now, but an"
                                + " agent that records here %s, unless that retention is raised.")
                        .formatted(Instant.ofEpochMilli(expiredMs), tier.label(), rest));
            }
        }
        if (settings.diskCapBytes() > 0 && sizeBytes > settings.diskCapBytes()) {
            warnings.add(
                    "The history takes %s, more than the disk cap of %s. An agent that records here drops the oldest of the finest tier, unless the cap is raised."
                            .formatted(Disk.format(sizeBytes), Disk.format(settings.diskCapBytes())));
        }
        return warnings;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the load into " + layout.root() + " has ended");
        }
    }

    private static FabtallyException failure(Layout layout, IOException e) {
        return new FabtallyException(
                "Cannot write to " + layout.root() + ": " + Disk.reason(e)
                        + ". Nothing is loaded. Check its free space and permissions.",
                e);
    }

    /** Without a commit, this leaves the directory as it was. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        archive.close();
        try (lock) {
            if (!committed) {
                Files.deleteIfExists(layout.format());
                Disk.deleteTree(layout.unfinishedHistory());
                delete(created);
            }
        } catch (IOException e) {
            throw failure(layout, e);
        }
    }
}
