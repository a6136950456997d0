package org.fabtally.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.recording.SweepEncoder;
import org.fabtally.storage.window.Entry;

/** A few sweeps of a few ports for the fuzz targets. */
public final class Samples {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Commit(Entry entry, byte[] block) {}

    public static final StoreSettings SETTINGS = Stores.SETTINGS;

    private Samples() {}

    /** A second apart. */
    public static List<Recording> recordings(int count) {
        RandomFabric fabric = new RandomFabric(2, 3);
        return Stream.generate(() -> fabric.next(1000)).limit(count).toList();
    }

    public static List<Commit> commits() {
        SweepEncoder encoder = new SweepEncoder();
        List<Commit> commits = new ArrayList<>();
        for (Recording next : recordings(4)) {
            BitWriter block = new BitWriter();
            try {
                encoder.encode(next.sweep(), commits.isEmpty(), (group, rows) -> block.blob(rows.toBytes()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Entry entry = new Entry(next.sweep().info(), next.changes(), next.events(), false, next.portNotes());
            commits.add(new Commit(entry, block.toBytes()));
        }
        return commits;
    }
}
