package org.fabtally.storage.recording;

import java.io.IOException;
import java.util.List;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.files.Layout;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.journal.SegmentWriter;
import org.fabtally.storage.query.Holdings;
import org.fabtally.storage.upkeep.Keeper;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Position;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open end of the journal, for sweeps that are recorded here and those that are copied. One thread at a time. */
final class JournalEnd {
    private static final Logger LOG = LoggerFactory.getLogger(JournalEnd.class);
    /** More than a sweep and a window's base take for a port, short of the absurd. */
    private static final int RESERVED_BYTES_PER_PORT = 128;

    private final Holdings holdings;
    private final Keeper keeper;
    private final StoreSettings settings;
    private final Layout layout;
    /** Where the next segment follows on. */
    private Position position;

    private @Nullable SegmentWriter writer;

    JournalEnd(Holdings holdings, Keeper keeper, StoreSettings settings, Layout layout, Position end) {
        this.holdings = holdings;
        this.keeper = keeper;
        this.settings = settings;
        this.layout = layout;
        position = end;
    }

    int openEntries() {
        return writer == null ? 0 : writer.logged().entries().size();
    }

    boolean holdsSweeps() {
        return writer != null && !writer.logged().rows().isEmpty();
    }

    long lastSegment() {
        return position.segment();
    }

    /** Seals, and gives the next segment the next term. */
    void raiseTerm() {
        sealAndUse(position.term() + 1);
    }

    void sealAndUse(int term) {
        seal();
        position = new Position(position.segment(), term, position.sequence());
    }

    /** Carries on from an archive whose end has been replaced. Segments keep their own numbering. */
    void moveTo(Position end) {
        position = new Position(position.segment(), end.term(), end.sequence());
    }

    /**
     * Why so many blocks cannot be written, if they cannot. It waits while the keeper is several windows behind.
     *
     * @param paused whether more must be free than usual, so that recording does not stop and start
     */
    @Nullable
    String obstacle(int blocks, boolean paused) {
        if (writer != null && writer.logged().segment().hasFailedSync()) {
            seal();
        }
        String lack = lackOfSpace(blocks, paused);
        if (lack != null || writer != null) {
            return lack;
        }
        String failure = keeper.awaitRoom();
        return failure == null ? null : "The history cannot be written: " + failure + ". Check the disk.";
    }

    /** Any thread may ask. */
    @Nullable
    String lackOfSpace(int blocks, boolean paused) {
        // A mapped file that meets a full disk raises a signal instead of an error, so there is always a margin.
        long neededBytes = Math.max(settings.freeFloorBytes(), 2 * Disk.WORKING_BYTES)
                + (long) blocks * SweepBlock.PORTS * RESERVED_BYTES_PER_PORT;
        neededBytes += paused ? neededBytes / 8 : 0;
        long freeBytes = Disk.freeBytes(layout.root());
        return freeBytes >= neededBytes
                ? null
                : "The file system of %s has %s free, and recording needs %s. Free some space."
                        .formatted(layout.root(), Disk.format(freeBytes), Disk.format(neededBytes));
    }

    String cannotWrite(IOException e) {
        return "The journal in " + layout.root() + " cannot be written: " + Disk.reason(e) + ". Check the disk.";
    }

    SegmentWriter open(Topology topology) throws IOException {
        if (writer == null) {
            writer = new SegmentWriter(
                    layout.journal(), position, holdings.contents().lastSweepMs(), topology);
        }
        return writer;
    }

    /** Journals another store's entry with the rows that it has there, so that both get the same windows. */
    Logged copy(Entry entry, List<byte[]> blocks, Topology after) throws IOException {
        boolean wasOpen = writer != null;
        String obstacle = obstacle(blocks.size(), false);
        if (obstacle != null) {
            throw new FabtallyException(obstacle);
        }
        if (wasOpen && writer == null) {
            throw new IOException("a sync has failed");
        }
        try {
            SegmentWriter segment = open(after);
            BitWriter block = new BitWriter();
            for (byte[] rows : blocks) {
                block.clear();
                block.append(rows, 0, rows.length);
                segment.appendBlock(block);
            }
            SweepInfo sweep = entry.sweep();
            return segment.commit(entry, () -> sweep == null ? 0 : sweep.durationMicros(), after);
        } catch (IOException e) {
            seal();
            throw e;
        }
    }

    /** Ends the segment at its last commit, and hands it to the keeper. */
    void seal() {
        if (writer == null) {
            return;
        }
        Logged logged = writer.logged();
        writer.close();
        writer = null;
        if (logged.entries().isEmpty()) {
            try {
                logged.segment().retire(null);
            } catch (IOException e) {
                LOG.debug("An empty segment stays until the next one", e);
            }
        } else {
            position = logged.end();
            holdings.update(contents -> contents.withLogged(logged.seal()));
            keeper.wake();
        }
    }
}
