package org.fabtally.storage.replica;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import org.fabtally.model.SweepInfo;
import org.fabtally.storage.archive.Catalogue;
import org.fabtally.storage.archive.Checkpoint;
import org.fabtally.storage.archive.StoredShelf;
import org.fabtally.storage.archive.Stretch;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.query.Contents;
import org.fabtally.storage.query.Holdings;
import org.fabtally.storage.query.Opened;
import org.fabtally.storage.query.View;
import org.fabtally.storage.recording.Writer;
import org.fabtally.storage.upkeep.Lingering;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Lineage;
import org.fabtally.storage.window.RecordCodec;

/**
 * Hands a history to those who follow it, as it is stored: nothing is decoded, and recording is never held up. Any
 * thread may call.
 */
public final class Feed {
    /** A parcel ends with the sweep or the shelf record that passes this. */
    private static final int BYTES_MAX = 16 << 20;

    /** A follower that stays behind gets a new preview once its own is this much older than the newest sweep. */
    private static final long PREVIEW_AGE_MS = 10_000;

    private final Holdings holdings;
    private final Lingering lingering;
    private final StoredShelf shelf;

    private final Lock steadyEnd;

    /**
     * What a follower holds of this history.
     *
     * @param sweepId its last sweep; zero if it has yet to be compared
     * @param everything whether that is all there is, the shelf included
     */
    public record Held(long sweepId, boolean everything) {}

    public Feed(Holdings holdings, Writer writer) {
        this.holdings = holdings;
        lingering = writer.lingering();
        steadyEnd = writer.steadyEnd();
        shelf = holdings.archive().shelf();
        shelf.onChange(() -> holdings.update(same -> same));
    }

    /** It never waits. Zero before the first sweep. */
    public long lastSweepId() {
        return holdings.contents().lastSweepId();
    }

    /** @param tip from {@link Follower#tip} */
    public Held held(byte[] tip) {
        Tip theirs = Tip.of(tip);
        if (theirs.head() != holdings.lineage().head()) {
            return new Held(0, false);
        }
        if (theirs.lastMs() > holdings.contents().lastSweepMs()) {
            return new Held(lastSweepId(), true);
        }
        return new Held(
                theirs.sequence() > 0 ? theirs.sweepId() : 0,
                isLevel(theirs, holdings.contents()) && theirs.shelf() == shelf.digest());
    }

    private static boolean isLevel(Tip tip, Contents contents) {
        return tip.sequence() == contents.end().sequence() && tip.lastMs() == contents.lastSweepMs();
    }

    /** Returns once the follower lacks something, or the time is up, or it is told to end. */
    public void awaitNews(byte[] tip, Duration patience, BooleanSupplier ended) throws InterruptedException {
        long deadlineNanos = System.nanoTime() + patience.toNanos();
        long seen = holdings.updates();
        while (held(tip).everything() && !ended.getAsBoolean() && holdings.awaitUpdate(seen, deadlineNanos)) {
            seen = holdings.updates();
        }
    }

    /** Has those who wait look at their conditions again. */
    public void wake() {
        holdings.update(same -> same);
    }

    /** The next parcel for {@link Follower#take}. */
    public byte[] parcelFor(byte[] tip) {
        Tip theirs = Tip.of(tip);
        BitWriter out = new BitWriter();
        steadyEnd.lock();
        try (View view = holdings.view()) {
            // After the view: a term that has begun since only describes more than the view holds.
            Lineage lineage = holdings.lineage();
            if (lineage.head() != 0) {
                writeHistory(theirs, view.contents(), lineage, out);
            }
        } finally {
            steadyEnd.unlock();
        }
        return Parcel.seal(out);
    }

    private void writeHistory(Tip tip, Contents contents, Lineage lineage, BitWriter out) {
        List<Logged> segments = new ArrayList<>(contents.journal());
        Logged archived = lingering.ask();
        if (archived != null && archived.end().equals(contents.checkpoint().journal())) {
            segments.add(0, archived);
        }
        if (tip.head() == lineage.head()) {
            if (tip.lastMs() > contents.lastSweepMs()) {
                // It keeps what it has until this store records something else, in a term that shows the fork.
                out.varint(Parcel.LEVEL);
                return;
            }
            if (isLevel(tip, contents)) {
                writeJournal(List.of(), 0, tip, out);
                return;
            }
            for (int at = 0; at < segments.size(); at++) {
                int entry = firstLacking(tip, segments.get(at));
                if (entry >= 0) {
                    if (!writeJournal(segments.subList(at, segments.size()), entry, tip, out)) {
                        writePreview(tip.previewMs(), contents, out);
                        writeShelf(tip, out);
                    }
                    return;
                }
            }
        }
        out.varint(Parcel.LINEAGE);
        out.blob(lineage.toBytes());
        out.varint(contents.lastSweepMs());
        if (tip.agreedHead() == lineage.head()) {
            writeStretch(tip, tip.head() == lineage.head() ? tip.previewMs() : 0, contents, out);
        }
    }

    /** The entry of a segment that the follower needs next, or -1 if it cannot carry on there. */
    private static int firstLacking(Tip tip, Logged logged) {
        if (tip.sequence() == logged.firstSequence()) {
            return tip.lastMs() == logged.startMs() ? 0 : -1;
        }
        boolean within = tip.sequence() > logged.firstSequence()
                && tip.sequence() < logged.end().sequence();
        return within && tip.entries() > 0 ? tip.entries() : -1;
    }

    private void writeStretch(Tip tip, long previewMs, Contents contents, BitWriter out) {
        out.varint(Parcel.STRETCH);
        Checkpoint reached =
                Stretch.write(holdings.archive(), contents.index(), contents.checkpoint(), tip.agreedMs(), out);
        if (reached == null) {
            out.clear();
            return;
        }
        // In the same parcel, so that a follower is not left a window short of what it had.
        boolean level = reached.equals(contents.checkpoint()) && writeJournal(contents.journal(), 0, tip, out);
        if (!level) {
            // A preview that the copy has passed is of no use, however young.
            writePreview(previewMs > reached.lastSweepMs() ? previewMs : 0, contents, out);
            writeShelf(tip, out);
        }
    }

    private void writePreview(long theirsMs, Contents contents, BitWriter out) {
        Contents.Latest latest = contents.present().latest();
        if (latest == null || contents.lastSweepMs() - theirsMs < PREVIEW_AGE_MS) {
            return;
        }
        Catalogue catalogue = holdings.archive().catalogue();
        Map<Integer, byte[]> notes = Opened.notesAfter(contents.journal(), catalogue);
        // Otherwise some of the notes may belong with a later sweep.
        if (catalogue.checkpoint().journal().sequence() <= contents.end().sequence()) {
            out.varint(Parcel.PREVIEW);
            out.blob(Preview.of(contents.present().topology(), latest.sweep(), notes));
        }
    }

    /** Returns whether that was all of it. */
    private boolean writeJournal(List<Logged> segments, int firstEntry, Tip tip, BitWriter out) {
        int endsAt = out.size() + BYTES_MAX;
        int from = firstEntry;
        for (Logged logged : segments) {
            int row = Entry.sweepsOf(logged.entries().subList(0, from)).size();
            for (int at = from; at < logged.entries().size(); at++) {
                Entry entry = logged.entries().get(at);
                List<byte[]> blocks = entry.sweep() == null ? List.of() : logged.blocksOf(row++);
                if (blocks == null) {
                    return false;
                }
                if (at == 0) {
                    out.varint(Parcel.SEGMENT);
                    out.varint(logged.end().term());
                }
                writeEntry(entry, blocks, out);
                if (out.size() > endsAt) {
                    return false;
                }
            }
            from = 0;
        }
        writeShelf(tip, out);
        out.varint(Parcel.LEVEL);
        return true;
    }

    private static void writeEntry(Entry entry, List<byte[]> blocks, BitWriter out) {
        out.varint(Parcel.ENTRY);
        SweepInfo sweep = entry.sweep();
        out.varint(sweep == null ? 0 : 1);
        if (sweep != null) {
            RecordCodec.writeSweep(sweep, null, out);
        }
        BitWriter details = new BitWriter();
        entry.writeDetails(details);
        out.blob(details.toBytes());
        out.varint(blocks.size());
        blocks.forEach(out::blob);
    }

    private void writeShelf(Tip tip, BitWriter out) {
        StoredShelf.Listing listing = shelf.listing();
        if (listing.digest() == tip.shelf()) {
            return;
        }
        out.varint(Parcel.SHELF);
        out.int64(listing.digest());
        out.varint(listing.digests().size());
        int endsAt = out.size() + BYTES_MAX;
        int index = 0;
        for (Map.Entry<String, Long> record : listing.digests().entrySet()) {
            boolean wanted = tip.listing() == listing.digest() && tip.wanted().get(index++) && out.size() < endsAt;
            Optional<byte[]> value = wanted ? shelf.get(record.getKey()) : Optional.empty();
            out.text(record.getKey());
            out.int64(record.getValue());
            out.varint(value.isPresent() ? 1 : 0);
            value.ifPresent(out::blob);
        }
    }
}
