package org.fabtally.storage.archive;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.fabtally.model.Event;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.archive.Database.Item;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Firsts;
import org.fabtally.storage.window.Lineage;
import org.fabtally.storage.window.Position;
import org.fabtally.storage.window.RecordCodec;
import org.fabtally.storage.window.Span;
import org.fabtally.storage.window.TopologyCodec;
import org.rocksdb.RocksDBException;

/**
 * All that is stored besides readings: which windows exist, the topology's past, events, notes and first readings.
 * Readers give the checkpoint that they know, and see nothing that was stored after it.
 */
public final class Catalogue {
    private static final int SNAPSHOT_AFTER_MIN = 2000;

    private final Mirror mirror;

    Catalogue(Mirror mirror) {
        this.mirror = mirror;
    }

    public Checkpoint checkpoint() {
        return Checkpoint.of(mirror.find(Keys.startOf(Keys.CHECKPOINT)).get(0).value());
    }

    public Lineage lineage() {
        List<Item> found = mirror.find(Keys.startOf(Keys.LINEAGE));
        return found.isEmpty() ? Lineage.NONE : Lineage.of(found.get(0).value());
    }

    public Index index(Checkpoint known) {
        List<Span> spans = new ArrayList<>();
        mirror.scan(Keys.startOf(Keys.SPAN), Keys.timed(Keys.SPAN, known.lastSweepMs(), -1), item -> {
            BitReader in = new BitReader(item.value());
            long lastMs = Keys.timeOf(item.key());
            spans.add(new Span(
                    Tier.ALL.get((int) Keys.ordinalOf(item.key())),
                    in.varint() != 0,
                    lastMs - in.varint(),
                    lastMs - in.varint(),
                    lastMs,
                    in.smallVarint(),
                    in.varint()));
        });
        return Index.of(spans);
    }

    /** Both ends included. */
    public void events(long fromMs, long toMs, Checkpoint known, Consumer<Event> each) {
        scan(Keys.timed(Keys.EVENT, fromMs, 0), toMs, known, in -> each.accept(RecordCodec.readEvent(in)));
    }

    public List<TopologyChange> changes(long afterMs, long toMs, Checkpoint known) {
        List<TopologyChange> changes = new ArrayList<>();
        if (afterMs < known.lastChangeMs()) {
            scan(Keys.timed(Keys.CHANGE, afterMs, -1), toMs, known, in -> changes.add(TopologyCodec.read(in)));
        }
        return changes;
    }

    /** Names the last change at or before a time: equal names mean the same topology. Empty before the first. */
    public byte[] lastChange(long timeMs, Checkpoint known) {
        return mirror.floorKey(Keys.timed(Keys.CHANGE, Math.min(timeMs, known.lastChangeMs()), known.ordinals() - 1));
    }

    /** What builds the topology at a time: the last snapshot, then the changes since. */
    public List<TopologyChange> changesUpTo(long timeMs, Checkpoint known) {
        long upToMs = Math.min(timeMs, known.lastChangeMs());
        byte[] snapshot = mirror.floorKey(Keys.timed(Keys.SNAPSHOT, upToMs, known.ordinals() - 1));
        List<TopologyChange> changes = new ArrayList<>();
        byte[] from = Keys.startOf(Keys.CHANGE);
        if (snapshot.length > 0) {
            mirror.find(snapshot).forEach(item -> changes.add(TopologyCodec.read(new BitReader(item.value()))));
            from = Keys.timed(Keys.CHANGE, Keys.timeOf(snapshot), Keys.ordinalOf(snapshot) + 1);
        }
        scan(from, upToMs, known, in -> changes.add(TopologyCodec.read(in)));
        return changes;
    }

    private void scan(byte[] from, long toMs, Checkpoint known, Consumer<BitReader> each) {
        mirror.scan(from, Keys.timed(from[0], toMs, -1), item -> {
            if (Keys.ordinalOf(item.key()) < known.ordinals()) {
                each.accept(new BitReader(item.value()));
            }
        });
    }

    public Map<Integer, byte[]> notes() {
        Map<Integer, byte[]> notes = new HashMap<>();
        mirror.scan(
                Keys.startOf(Keys.NOTE),
                Keys.endOf(Keys.NOTE),
                item -> notes.put(Keys.numberOf(item.key()), item.value()));
        return notes;
    }

    public Firsts firsts(int group) {
        List<Item> found = mirror.find(Keys.numbered(Keys.FIRSTS, group));
        return found.isEmpty() ? new Firsts() : Firsts.of(found.get(0).value());
    }

    /** The records of first readings, each after a change that is not stored. */
    List<Item> firstsAfter(Consumer<Firsts> change) {
        List<Item> items = new ArrayList<>();
        mirror.scan(Keys.startOf(Keys.FIRSTS), Keys.endOf(Keys.FIRSTS), item -> {
            Firsts firsts = Firsts.of(item.value());
            change.accept(firsts);
            items.add(new Item(item.key(), firsts.toBytes()));
        });
        return items;
    }

    void putFirsts(int group, Firsts firsts) throws IOException {
        mirror.write(batch -> batch.put(Keys.numbered(Keys.FIRSTS, group), firsts.toBytes()));
    }

    public void put(Checkpoint checkpoint) throws IOException {
        mirror.write(batch -> batch.put(Keys.startOf(Keys.CHECKPOINT), checkpoint.toBytes()));
    }

    public void add(Span span) throws IOException {
        mirror.write(batch -> put(span, batch));
    }

    static void put(Span span, Mirror.Batch batch) throws RocksDBException {
        BitWriter out = new BitWriter();
        out.varint(span.summed() ? 1 : 0);
        out.varint(span.lastMs() - span.startMs());
        out.varint(span.lastMs() - span.firstMs());
        out.varint(span.groups());
        out.varint(span.bytes());
        batch.put(Keys.span(span.tier(), span.lastMs()), out.toBytes());
    }

    public void remove(List<Span> spans) throws IOException {
        mirror.write(batch -> {
            for (Span span : spans) {
                batch.delete(Keys.span(span.tier(), span.lastMs()));
            }
        });
    }

    /**
     * Takes over a stretch of the journal in one batch. Doing so again from the same checkpoint changes nothing.
     *
     * @param spans its window, if it had a sweep
     * @param topology as the entries leave it
     */
    public Checkpoint commit(Checkpoint before, List<Span> spans, List<Entry> entries, Topology topology, Position end)
            throws IOException {
        Commit commit = new Commit(before, end);
        mirror.write(batch -> {
            for (Span span : spans) {
                put(span, batch);
            }
            for (Entry entry : entries) {
                commit.add(entry, batch);
            }
            commit.snapshotIfDue(topology, batch);
            batch.put(Keys.startOf(Keys.CHECKPOINT), commit.checkpoint().toBytes());
        });
        return commit.checkpoint();
    }

    /** Drops events before a time, and whatever the topology from then on does not need. Says if there was any. */
    public boolean forgetBefore(long timeMs) throws IOException {
        boolean any = deleteBelow(Keys.timed(Keys.EVENT, timeMs - 1, -1));
        byte[] snapshot = mirror.floorKey(Keys.timed(Keys.SNAPSHOT, timeMs - 1, -1));
        if (snapshot.length > 0) {
            long keptMs = Keys.timeOf(snapshot);
            any |= deleteBelow(Keys.timed(Keys.SNAPSHOT, keptMs - 1, -1));
            any |= deleteBelow(Keys.timed(Keys.CHANGE, keptMs - 1, -1));
        }
        return any;
    }

    private boolean deleteBelow(byte[] key) throws IOException {
        if (mirror.floorKey(key).length == 0) {
            return false;
        }
        mirror.write(batch -> batch.deleteRange(Arrays.copyOf(key, 1), key));
        return true;
    }

    /** A checkpoint in the making. */
    private static final class Commit {
        private final Checkpoint before;
        private final Position end;
        private final BitWriter out = new BitWriter();
        private final List<SweepInfo> sweeps = new ArrayList<>();
        private long ordinals;
        private long lastChangeMs;
        private long changed;

        Commit(Checkpoint before, Position end) {
            this.before = before;
            this.end = end;
            ordinals = before.ordinals();
            lastChangeMs = before.lastChangeMs();
            changed = before.changedSinceSnapshot();
        }

        void add(Entry entry, Mirror.Batch batch) throws RocksDBException {
            for (TopologyChange change : entry.changes()) {
                put(Keys.CHANGE, change, batch);
                lastChangeMs = change.timeMs();
                changed += change.nodes().size() + change.ports().size();
            }
            for (Event event : entry.events()) {
                out.clear();
                RecordCodec.writeEvent(event, out);
                batch.put(Keys.timed(Keys.EVENT, event.timeMs(), ordinals++), out.toBytes());
            }
            if (entry.forgetsNotes()) {
                batch.deleteRange(Keys.startOf(Keys.NOTE), Keys.endOf(Keys.NOTE));
            }
            for (Map.Entry<Integer, byte[]> note : entry.notes().entrySet()) {
                batch.put(Keys.numbered(Keys.NOTE, note.getKey()), note.getValue());
            }
            if (entry.sweep() != null) {
                sweeps.add(entry.sweep());
            }
        }

        /** Keeps the replay for any time within a few times the size of the fabric. */
        void snapshotIfDue(Topology topology, Mirror.Batch batch) throws RocksDBException {
            if (changed
                    > SNAPSHOT_AFTER_MIN
                            + 2L * (topology.portCount() + topology.nodes().size())) {
                TopologyChange whole = new TopologyChange(
                        lastChangeMs,
                        List.copyOf(topology.nodes()),
                        IntStream.range(0, topology.portCount())
                                .mapToObj(topology::port)
                                .toList());
                put(Keys.SNAPSHOT, whole, batch);
                changed = (long) whole.nodes().size() + whole.ports().size();
            }
        }

        private void put(byte kind, TopologyChange change, Mirror.Batch batch) throws RocksDBException {
            out.clear();
            TopologyCodec.write(change, out);
            batch.put(Keys.timed(kind, change.timeMs(), ordinals++), out.toBytes());
        }

        Checkpoint checkpoint() {
            SweepInfo last = sweeps.isEmpty() ? before.lastSweep() : sweeps.get(sweeps.size() - 1);
            return new Checkpoint(end, ordinals, lastChangeMs, changed, before.defaultCapBytes(), last);
        }
    }
}
