package org.fabtally.storage.archive;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.archive.Database.Item;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.window.Lineage;
import org.fabtally.storage.window.Position;
import org.fabtally.storage.window.Span;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;

/**
 * Consecutive windows of one archive with their part of its catalogue, on the way to another. There they replace
 * whatever follows their start, in one batch.
 *
 * @param startMs the base row's time in the first window
 * @param replacesAll whether nothing of the receiver's history can stay
 */
public record Stretch(long startMs, boolean replacesAll) {
    /** It ends with the window that passes either bound. */
    private static final long BYTES_MAX = 16 << 20;

    private static final int WINDOWS_MAX = 64;

    /**
     * Writes the finest windows that survive, from the one that holds the moment after a time.
     *
     * @return how far it goes; null if the archive has moved on from the checkpoint meanwhile, so that it is useless
     */
    public static @Nullable Checkpoint write(
            Archive archive, Index index, Checkpoint known, long afterMs, BitWriter out) {
        long lastMs = known.lastSweepMs();
        List<Span> all = index.cover(afterMs, lastMs, span -> false);
        long startMs = all.isEmpty() ? lastMs : all.get(0).startMs();
        boolean replacesAll = startMs == 0 || startMs > afterMs;
        List<Span> spans = firstOf(all);
        boolean reachesEnd = spans.size() == all.size();
        Checkpoint end = reachesEnd ? known : checkpointAfter(spans.get(spans.size() - 1), archive, known);

        out.varint(startMs);
        out.varint(replacesAll ? 1 : 0);
        out.blob(end.toBytes());
        out.varint(spans.size());
        spans.forEach(span -> writeWindow(archive.database(), span, out));

        Mirror mirror = archive.mirror();
        long toMs = reachesEnd ? Long.MAX_VALUE : end.lastSweepMs();
        for (byte kind : Keys.TIMED_KINDS) {
            mirror.scan(firstKey(kind, startMs, replacesAll), Keys.timed(kind, toMs, -1), item -> {
                if (Keys.ordinalOf(item.key()) < known.ordinals()) {
                    writeItem(item, out);
                }
            });
        }
        archive.catalogue()
                .firstsAfter(firsts -> firsts.forgetAfter(end.lastSweepMs()))
                .forEach(item -> writeItem(item, out));
        if (reachesEnd) {
            // Only the newest notes are kept, so they fit no other time.
            mirror.scan(Keys.startOf(Keys.NOTE), Keys.endOf(Keys.NOTE), item -> writeItem(item, out));
        }
        out.blob(new byte[0]);
        return !reachesEnd || archive.catalogue().checkpoint().journal().equals(known.journal()) ? end : null;
    }

    private static List<Span> firstOf(List<Span> spans) {
        int count = 0;
        for (long bytes = 0; count < Math.min(spans.size(), WINDOWS_MAX) && bytes < BYTES_MAX; count++) {
            bytes += spans.get(count).bytes();
        }
        return spans.subList(0, count);
    }

    /** Its sequence number is zero, which is no place in the sender's journal. */
    private static Checkpoint checkpointAfter(Span span, Archive archive, Checkpoint known) {

        return new Checkpoint(
                new Position(0, known.journal().term(), 0),
                known.ordinals(),
                Math.min(known.lastChangeMs(), span.lastMs()),
                known.changedSinceSnapshot(),
                0,
                archive.lastSweepOf(span));
    }

    private static void writeWindow(Database database, Span span, BitWriter out) {
        out.varint(span.tier().ordinal());
        out.varint(span.summed() ? 1 : 0);
        for (long field : new long[] {span.startMs(), span.firstMs(), span.lastMs(), span.groups(), span.bytes()}) {
            out.varint(field);
        }
        for (int part : partsOf(span)) {
            try {
                byte[] value = database.require(Table.of(span.tier()), Keys.part(span.lastMs(), part));
                out.varint(1);
                out.blob(value);
            } catch (DamageException e) {
                out.varint(0);
            }
        }
    }

    private static int[] partsOf(Span span) {
        IntStream first = span.summed()
                ? IntStream.of(Keys.HEADER, Keys.FLAGS)
                : IntStream.of(Keys.HEADER, Keys.SWEEPS, Keys.FLAGS);
        return IntStream.concat(first, IntStream.range(Keys.FIRST_CHUNK, Keys.FIRST_CHUNK + span.groups()))
                .toArray();
    }

    private static void writeItem(Item item, BitWriter out) {
        out.blob(item.key());
        out.blob(item.value());
    }

    private static byte[] firstKey(byte kind, long startMs, boolean replacesAll) {
        return Keys.timed(kind, replacesAll ? Long.MIN_VALUE : startMs, 0);
    }

    /** Reads as far as the receiver needs in order to decide on {@link #graft}. */
    public static Stretch begin(BitReader in) {
        return new Stretch(in.varint(), in.varint() != 0);
    }

    /** Reads the rest into an archive that has taken over its whole journal. Durable on return. */
    public void graft(
            BitReader in, long bytes, Archive archive, Index index, Checkpoint own, long lastSegment, Lineage lineage)
            throws IOException {
        Checkpoint theirs = Checkpoint.of(in.blob());
        Position end = new Position(
                lastSegment, theirs.journal().term(), theirs.journal().sequence());
        Checkpoint checkpoint = new Checkpoint(
                end,
                theirs.ordinals(),
                theirs.lastChangeMs(),
                theirs.changedSinceSnapshot(),
                own.defaultCapBytes(),
                theirs.lastSweep());
        archive.writeDurably(bytes, batch -> {
            dropOwn(index, batch);
            for (long left = in.varint(); left > 0; left--) {
                readWindow(in, checkpoint.lastSweepMs(), batch);
            }
            for (byte[] key = in.blob(); key.length > 0; key = in.blob()) {
                batch.put(checked(key), in.blob());
            }
            batch.put(Keys.startOf(Keys.LINEAGE), lineage.toBytes());
            batch.put(Keys.startOf(Keys.CHECKPOINT), checkpoint.toBytes());
        });
    }

    /** Any other key would overwrite a record that is this archive's own, or break every scan over it. */
    private static byte[] checked(byte[] key) {
        boolean carried = switch (key[0]) {
            case Keys.EVENT, Keys.SNAPSHOT, Keys.CHANGE -> key.length == Keys.timed(key[0], 0, 0).length;
            case Keys.FIRSTS, Keys.NOTE -> key.length == Keys.numbered(key[0], 0).length;
            default -> false;
        };
        if (!carried) {
            throw new DamageException("what arrived holds a record of an unknown kind");
        }
        return key;
    }

    /** The dropped windows' records count for nothing once they are unlisted, and expire with their neighbours. */
    private void dropOwn(Index index, Mirror.Batch batch) throws RocksDBException {
        for (Span span : index.all()) {
            if (replacesAll || span.lastMs() > startMs) {
                batch.delete(Keys.span(span.tier(), span.lastMs()));
            }
        }
        for (byte kind : Keys.TIMED_KINDS) {
            batch.deleteRange(firstKey(kind, startMs, replacesAll), Keys.endOf(kind));
        }
        batch.deleteRange(Keys.startOf(Keys.FIRSTS), Keys.endOf(Keys.FIRSTS));
        batch.deleteRange(Keys.startOf(Keys.NOTE), Keys.endOf(Keys.NOTE));
    }

    private static void readWindow(BitReader in, long endMs, Mirror.Batch batch) throws RocksDBException {
        Span span = new Span(
                BitReader.choice(Tier.ALL, in.varint()),
                in.varint() != 0,
                in.varint(),
                in.varint(),
                in.varint(),
                in.length(),
                in.varint());
        if (span.lastMs() > endMs) {
            throw new DamageException("what arrived holds a window beyond its own end");
        }
        for (int part : partsOf(span)) {
            // What is damaged there stays a gap here.
            batch.setPart(span.tier(), Keys.part(span.lastMs(), part), in.varint() == 0 ? null : in.blob());
        }
        Catalogue.put(span, batch);
    }
}
