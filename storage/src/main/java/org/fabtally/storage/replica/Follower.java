package org.fabtally.storage.replica;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.History;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.archive.StoredShelf;
import org.fabtally.storage.archive.Stretch;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.files.Layout;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.query.Contents;
import org.fabtally.storage.query.Holdings;
import org.fabtally.storage.recording.Writer;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Lineage;
import org.fabtally.storage.window.RecordCodec;
import org.fabtally.storage.window.Span;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a store a copy of another, parcel by parcel: first the windows that it lacks, then the journal as it grows,
 * and the shelf. Where the two have parted, this one's readings since then are dropped. Between any two parcels the
 * store is a whole history that can be queried and recorded into. One thread at a time.
 */
public final class Follower {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);

    private interface Step<T> {
        T run() throws IOException;
    }

    private final History history;
    private final Writer writer;
    private final Layout layout;
    private final Holdings holdings;
    private final StoredShelf shelf;
    private final PreviewFile preview;
    private final Duration dropLimit;
    private Lineage theirs = Lineage.NONE;
    private long agreedMs;
    /** The head and the last sweep that {@link #agreedMs} was worked out from. */
    private List<Long> agreedFor = List.of();

    private long listing;
    private BitSet wanted = new BitSet();

    /** How a parcel left the copy. */
    public enum Progress {
        /** It has every sweep that the other had. */
        LEVEL,
        /** There is more to ask for at once. */
        BEHIND,
        /** The other could not give anything just now. */
        STALLED
    }

    private Follower(History history, Holdings holdings, Writer writer, Layout layout, Duration dropLimit) {
        this.history = history;
        this.holdings = holdings;
        this.writer = writer;
        this.layout = layout;
        this.dropLimit = dropLimit;
        preview = new PreviewFile(layout.root());
        shelf = holdings.archive().shelf();
    }

    public static Follower of(History history, Holdings holdings, Writer writer, Layout layout, Duration dropLimit) {
        Follower follower = new Follower(history, holdings, writer, layout, dropLimit);
        return follower.alone(() -> {
            if (holdings.lineage().head() == 0) {
                Lineage origin = Lineage.NONE.next(0, 0);
                holdings.archive().put(origin);
                holdings.adopt(origin);
            }
            return follower;
        });
    }

    /** With nothing else writing meanwhile. */
    private <T> T alone(Step<T> step) {
        synchronized (writer) {
            try {
                return step.run();
            } catch (IOException e) {
                throw new FabtallyException(
                        "Cannot write the history in " + layout.root() + ": " + Disk.reason(e) + ". Check the disk.",
                        e);
            }
        }
    }

    /** What to give {@link Feed#parcelFor}. All that it names is on the disk. */
    public byte[] tip() {
        boolean durable = writer.sync();
        return alone(() -> {
            Contents contents = holdings.contents();
            long head = holdings.lineage().head();
            boolean agreed = agreedFor.equals(List.of(head, contents.lastSweepMs()));
            return new Tip(
                            head,
                            writer.doubtsNotes() ? -1 : contents.end().sequence(),
                            writer.openEntries(),
                            contents.lastSweepMs(),
                            durable ? contents.lastSweepId() : 0,
                            agreed ? theirs.head() : head,
                            agreed ? agreedMs : contents.lastSweepMs(),
                            preview.timeMsIn(head),
                            shelf.digest(),
                            listing,
                            wanted)
                    .toBytes();
        });
    }

    /** Nothing else may have been written since the {@link #tip} that the parcel answers. */
    public Progress take(byte[] parcel) {
        BitReader in = Parcel.open(parcel);
        return alone(() -> {
            try {
                return take(in, parcel.length);
            } catch (DamageException e) {
                throw new IOException(e.getMessage(), e);
            }
        });
    }

    /**
     * Whether recording into the store would carry on from the other's totals. Not so if the copy ends short of the
     * other's journal, where no hardware baselines are known, unless there is a preview to leap to.
     */
    public boolean canCarryOn() {
        Contents contents = holdings.contents();
        return contents.end().sequence() > 0
                || (preview.timeMsIn(holdings.lineage().head()) > contents.lastSweepMs() && writer.canRecord());
    }

    /**
     * To be called before recording into the store. If the copy is behind, this records the newest totals that the
     * other has sent, as one sweep after a gap.
     *
     * @return the time that the gap spans; empty if there was nothing to leap to
     */
    public Optional<TimeRange> leapToNewest() {
        return alone(() -> {
            long lastMs = holdings.contents().lastSweepMs();
            long newestMs = preview.timeMsIn(holdings.lineage().head());
            Optional<byte[]> newest = newestMs > lastMs && writer.canRecord() ? preview.read() : Optional.empty();
            if (newest.isEmpty() || !writer.leap(Preview.leapFrom(writer.resumption(), newest.get()))) {
                return Optional.empty();
            }
            if (writer.sync()) {
                preview.deleteIfUpTo(newestMs);
            }
            return Optional.of(new TimeRange(lastMs, newestMs));
        });
    }

    private Progress take(BitReader in, int bytes) throws IOException {
        Progress progress = Progress.STALLED;
        for (int tag = in.smallVarint(); tag != Parcel.END; tag = in.smallVarint()) {
            progress = tag == Parcel.LEVEL ? Progress.LEVEL : Progress.BEHIND;
            switch (tag) {
                case Parcel.LINEAGE -> compare(Lineage.of(in.blob()), in.varint());
                case Parcel.STRETCH -> {
                    if (!graft(in, bytes)) {
                        return progress;
                    }
                }
                case Parcel.SEGMENT -> writer.beginCopiedSegment(in.smallVarint());
                case Parcel.ENTRY -> {
                    SweepInfo sweep = in.varint() == 0 ? null : RecordCodec.readSweep(null, in);
                    writer.copy(Entry.read(sweep, in.blob()), RecordCodec.readList(in, BitReader::blob));
                }
                case Parcel.SHELF -> takeShelf(in);
                case Parcel.PREVIEW -> preview.write(holdings.lineage().head(), in.blob());
                case Parcel.LEVEL -> preview.deleteIfUpTo(holdings.contents().lastSweepMs());
                default -> throw new FabtallyException("The other agent is newer. Run the same version on both.");
            }
        }
        return progress;
    }

    private void compare(Lineage lineage, long theirLastMs) {
        long lastMs = holdings.contents().lastSweepMs();
        List<Long> own = List.of(holdings.lineage().head(), lastMs);
        if (lineage.head() == theirs.head() && own.equals(agreedFor)) {
            return;
        }
        Lineage.Fork fork = forkFrom(lineage, theirLastMs);
        if (fork.unmatchedMs() > dropLimit.toMillis()) {
            throw refusal(
                    fork.sharedUpToMs() == 0
                            ? "This directory's history is not a copy of the master's"
                            : "This directory has readings after %s that the master lacks"
                                    .formatted(Instant.ofEpochMilli(fork.sharedUpToMs())));
        }
        theirs = lineage;
        agreedMs = fork.sharedUpToMs();
        agreedFor = own;
    }

    private Lineage.Fork forkFrom(Lineage lineage, long theirLastMs) {
        TimeRange extent = history.extent().orElse(new TimeRange(0, 0));
        return holdings.lineage().forkFrom(lineage, theirLastMs, extent.fromMs(), extent.toMs());
    }

    private static FabtallyException refusal(String finding) {
        return new FabtallyException(finding
                + ", and following would drop more than ha.drop_limit of readings, so it is left untouched. To keep"
                + " it, stop the master and let this agent take over. To follow, move the directory aside or raise"
                + " that limit.");
    }

    /** Returns false if the stretch does not fit, and an earlier one must be asked for. */
    private boolean graft(BitReader in, int bytes) throws IOException {
        Stretch stretch = Stretch.begin(in);
        long lastMs = holdings.contents().lastSweepMs();
        long sharedMs = forkFrom(theirs, lastMs).sharedUpToMs();
        if (stretch.replacesAll()) {
            long firstMs = history.extent().map(TimeRange::fromMs).orElse(0L);
            if (Math.min(lastMs, stretch.startMs()) - firstMs > dropLimit.toMillis()) {
                throw refusal("This directory's history is older than any that the master keeps");
            }
        } else if (boundaryUpTo(stretch.startMs()) != stretch.startMs()) {
            agreedMs = boundaryUpTo(stretch.startMs());
            return false;
        }
        boolean drops = sharedMs < lastMs;
        writer.replaceEnd(drops, lastSegment -> {
            Contents contents = holdings.contents();
            stretch.graft(in, bytes, holdings.archive(), contents.index(), contents.checkpoint(), lastSegment, theirs);
        });
        agreedFor = List.of();
        if (drops) {
            LOG.warn(
                    "Dropped what this agent recorded {}, to copy the master's readings in its place.",
                    sharedMs == 0 ? "alone" : "after " + Instant.ofEpochMilli(sharedMs));
        }
        return true;
    }

    /** The last end of a window at or before a time; zero if there is none. */
    private long boundaryUpTo(long timeMs) {
        Contents contents = holdings.contents();
        return LongStream.concat(
                        contents.index().all().stream().mapToLong(Span::lastMs),
                        contents.journal().stream().mapToLong(Logged::lastMs))
                .filter(endMs -> endMs <= timeMs)
                .max()
                .orElse(0);
    }

    private void takeShelf(BitReader in) {
        Map<String, Long> own = new HashMap<>(shelf.listing().digests());
        Map<String, byte[]> values = new HashMap<>();
        listing = in.int64();
        wanted = new BitSet();
        for (int index = 0, count = in.length(); index < count; index++) {
            String key = in.text();
            boolean same = Long.valueOf(in.int64()).equals(own.remove(key));
            if (in.varint() != 0) {
                values.put(key, in.blob());
            } else if (!same) {
                wanted.set(index);
            }
        }
        // Last, since a record that is about to be replaced may still refer to them.
        shelf.changeAll(values, wanted.isEmpty() ? own.keySet() : Set.of());
    }
}
