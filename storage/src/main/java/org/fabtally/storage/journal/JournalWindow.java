package org.fabtally.storage.journal;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Quality;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Span;
import org.fabtally.storage.window.Window;
import org.jspecify.annotations.Nullable;

/** A window that is still in the journal. Its chunks are joined from the rows of each sweep as they are asked for. */
public final class JournalWindow implements Window {
    private static final int GROUPS = GroupState.GROUPS_PER_BLOCK;

    private final Logged logged;
    private final Function<Span, Window> archive;
    private final List<SweepInfo> sweeps;
    private final long[] timesMs;
    private final Span span;
    private final BitWriter[] joined = new BitWriter[GROUPS];
    private int joinedBlock = -1;
    private int joinedRows;

    /** The segment must hold a sweep. */
    public JournalWindow(Logged logged, Function<Span, Window> archive) {
        this.logged = logged;
        this.archive = archive;
        sweeps = Entry.sweepsOf(logged.entries());
        timesMs = sweeps.stream().mapToLong(SweepInfo::timeMs).toArray();
        int groups = logged.rows().get(timesMs.length - 1).length * GROUPS;
        span = new Span(Tier.RAW, false, logged.startMs(), timesMs[0], logged.lastMs(), groups, logged.bytes());
        for (int i = 0; i < GROUPS; i++) {
            joined[i] = new BitWriter();
        }
    }

    @Override
    public Span span() {
        return span;
    }

    @Override
    public long[] timesMs() {
        return timesMs;
    }

    @Override
    public List<SweepInfo> sweeps() {
        return sweeps;
    }

    @Override
    public byte[] chunk(int group, int rows) {
        // The base is in the first sweep's record.
        int records = Math.max(1, rows);
        if ((joinedBlock == group / GROUPS && joinedRows >= records) || join(group / GROUPS, records)) {
            return joined[group % GROUPS].toBytes();
        }
        Span archived = logged.segment().archivedAs();
        if (archived == null) {
            throw new FabtallyException("The history has been closed.");
        }
        return archive.apply(archived).chunk(group, rows);
    }

    private boolean join(int block, int rows) {
        joinedBlock = -1;
        for (BitWriter chunk : joined) {
            chunk.clear();
        }
        for (int row = 0; row < rows; row++) {
            long[] places = logged.rows().get(row);
            if (block >= places.length) {
                padLateBlock(row == 0 ? 2 : 1);
                continue;
            }
            byte[] payload = logged.segment().payloadAt(places[block]);
            if (payload == null) {
                return false;
            }
            BitReader in = new BitReader(payload);
            for (BitWriter chunk : joined) {
                int length = in.length();
                chunk.append(payload, in.position(), length);
                in.moveTo(in.position() + length);
            }
        }
        joinedBlock = block;
        joinedRows = rows;
        return true;
    }

    /** Ports that join within a window have an empty base, and empty rows until then. */
    private void padLateBlock(int emptyRows) {
        for (BitWriter chunk : joined) {
            chunk.append(new byte[emptyRows], 0, emptyRows);
        }
    }

    @Override
    public @Nullable Map<Integer, Quality> flags() {
        return null;
    }
}
