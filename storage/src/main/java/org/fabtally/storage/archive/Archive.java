package org.fabtally.storage.archive;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.codec.Row;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.files.Meter;
import org.fabtally.storage.window.DamageListener;
import org.fabtally.storage.window.Firsts;
import org.fabtally.storage.window.Lineage;
import org.fabtally.storage.window.Span;
import org.fabtally.storage.window.Window;

/** The closed windows and the catalogue, in RocksDB. Any thread may read; one writes. */
public final class Archive implements AutoCloseable {
    /** Sweeps this close to a tier's spacing would gain nothing from being summed into it. */
    private static final double SPACING_TOLERANCE = 0.9;

    private final Database database;
    private final Mirror mirror;
    private final Catalogue catalogue;
    private final StoredShelf shelf;
    private volatile boolean writable;

    private Archive(Path path, boolean isNew) {
        database = new Database(path, isNew);
        mirror = new Mirror(database);
        catalogue = new Catalogue(mirror);
        shelf = new StoredShelf(this, mirror);
    }

    public static Archive create(Path path, Checkpoint checkpoint) throws IOException {
        Archive archive = new Archive(path, true);
        try {
            archive.database.reopen(true);
            archive.writable = true;
            archive.catalogue.put(checkpoint);
            archive.flush();
            return archive;
        } catch (IOException | RuntimeException e) {
            archive.close();
            throw e;
        }
    }

    public static Archive open(Path path, boolean writable) throws IOException {
        if (!Files.exists(path.resolve("CURRENT"))) {
            throw new IOException("the file " + path.resolve("CURRENT") + " is missing");
        }
        Archive archive = new Archive(path, false);
        try {
            archive.database.reopen(writable);
            archive.writable = writable;
            archive.mirror.findWholeCopies();
            return archive;
        } catch (IOException | RuntimeException e) {
            archive.close();
            throw e;
        }
    }

    public boolean isWritable() {
        return writable;
    }

    /** Call when a write has failed. */
    public void stopWriting() {
        writable = false;
    }

    /** Forgets what was written but not flushed. */
    public synchronized void reopenForWriting() throws IOException {
        database.reopen(true);
        shelf.forgetDigests();
        mirror.findWholeCopies();
        writable = true;
    }

    public Catalogue catalogue() {
        return catalogue;
    }

    public StoredShelf shelf() {
        return shelf;
    }

    Database database() {
        return database;
    }

    Mirror mirror() {
        return mirror;
    }

    /** Durable on return. Any thread may call. */
    public void put(Lineage lineage) throws IOException {
        writeDurably(0, batch -> batch.put(Keys.startOf(Keys.LINEAGE), lineage.toBytes()));
    }

    /** The one write that any thread may make. It must not fall into a repair or a reopening. */
    synchronized void writeDurably(long bytes, Mirror.Changes changes) throws IOException {
        if (!writable) {
            throw new IOException("the history is not open for writing");
        }
        Disk.requireSpace(database.path(), bytes);
        try {
            mirror.write(changes);
            flush();
        } catch (IOException e) {
            stopWriting();
            throw e;
        }
    }

    public Window window(Span span) {
        return new StoredWindow(database, span);
    }

    /** Of a summed or damaged window, only the time is known. */
    SweepInfo lastSweepOf(Span span) {
        List<SweepInfo> sweeps;
        try {
            sweeps = window(span).sweeps();
        } catch (DamageException e) {
            sweeps = List.of();
        }
        return sweeps.isEmpty()
                ? new SweepInfo(0, span.lastMs(), 0, 0, 0, 0, 0, SweepInfo.Latency.NONE)
                : sweeps.get(sweeps.size() - 1);
    }

    /** Copies in a window of single sweeps. A chunk that cannot be read is left out, and so stays a gap. */
    public Span add(Window window, DamageListener damage) throws IOException {
        long[] timesMs = window.timesMs();
        WindowWriter writer = new WindowWriter(database, window.span().storedIn(homeOf(window), 0), timesMs);
        Row row = new Row();
        for (int group = 0; group < window.span().groups(); group++) {
            try {
                if (writer.add(group, window.chunk(group, timesMs.length), row)) {
                    Firsts firsts = catalogue.firsts(group);
                    firsts.addFrom(window, group, row);
                    catalogue.putFirsts(group, firsts);
                }
            } catch (DamageException e) {
                damage.found(window.span(), e);
            }
        }
        return writer.finish(window.sweeps());
    }

    private static Tier homeOf(Window window) {
        long[] timesMs = window.timesMs();
        long[] gapsMs = new long[timesMs.length - 1];
        Arrays.setAll(gapsMs, i -> timesMs[i + 1] - timesMs[i]);
        Arrays.sort(gapsMs);
        long spacingMs = gapsMs.length == 0 ? window.sweeps().get(0).intervalMs() : gapsMs[(gapsMs.length - 1) / 4];
        Tier home = Tier.RAW;
        for (Tier tier : Tier.ALL) {
            home = spacingMs >= tier.resolutionMs() * SPACING_TOLERANCE ? tier : home;
        }
        return home;
    }

    public RollUp rollUp(List<Span> sources, DamageListener damage) {
        return new RollUp(database, sources, damage);
    }

    public void flush() throws IOException {
        database.flush();
    }

    /** Gives back the space of a tier's windows that end before a time, as far as whole files allow. */
    public void deleteBefore(Tier tier, long lastMs) throws IOException {
        database.deleteFilesBelow(Table.of(tier), Keys.part(lastMs, 0));
    }

    /** Joins the files of consecutive windows, so that a small fabric does not leave thousands of tiny ones. */
    public void merge(Span first, Span last) throws IOException {
        database.merge(Table.of(first.tier()), Keys.part(first.lastMs(), 0), Keys.part(last.lastMs(), -1));
    }

    public boolean needsRepair() throws IOException {
        return database.call(database::hasNewErrors) || mirror.isSuspect();
    }

    /** Returns what was wrong. */
    public synchronized List<String> repairCatalogue() throws IOException {
        return mirror.repair();
    }

    public List<String> verifyCatalogue() {
        return mirror.verify();
    }

    public long catalogueBytes() throws IOException {
        return database.call(
                rocks -> 2 * rocks.getLongProperty(database.handle(Table.CATALOGUE_A), "rocksdb.live-sst-files-size"));
    }

    /** Copies what has been flushed. Writing goes on meanwhile. */
    public void copyTo(Path target, Meter meter) throws IOException {
        LiveCopy.make(database, target, meter);
    }

    @Override
    public void close() {
        database.close();
    }
}
