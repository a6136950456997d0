package org.fabtally.storage.archive;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Quality;
import org.fabtally.model.SweepInfo;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.Columns;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.window.Flags;
import org.fabtally.storage.window.RecordCodec;
import org.fabtally.storage.window.Span;
import org.fabtally.storage.window.Window;
import org.jspecify.annotations.Nullable;

/** A window in RocksDB. */
final class StoredWindow implements Window {
    private final Database database;
    private final Span span;
    private long @Nullable [] timesMs;

    StoredWindow(Database database, Span span) {
        this.database = database;
        this.span = span;
    }

    private byte[] part(int part) {
        return database.require(Table.of(span.tier()), Keys.part(span.lastMs(), part));
    }

    @Override
    public Span span() {
        return span;
    }

    @Override
    public long[] timesMs() {
        if (timesMs == null) {
            BitReader in = new BitReader(part(Keys.HEADER));
            Columns.checkList(in);
            long[] times = new long[in.length()];
            long timeMs = span.startMs();
            for (int row = 0; row < times.length; row++) {
                long stepMs = in.varint();
                require(stepMs > 0 && stepMs <= span.lastMs() - timeMs, "times");
                timeMs += stepMs;
                times[row] = timeMs;
            }
            require(span.summed() || (times.length > 0 && timeMs == span.lastMs()), "times");
            timesMs = times;
        }
        return timesMs;
    }

    @Override
    public List<SweepInfo> sweeps() {
        List<SweepInfo> sweeps = new ArrayList<>();
        if (!span.summed()) {
            BitReader in = new BitReader(part(Keys.SWEEPS));
            SweepInfo sweep = null;
            while (in.hasMore()) {
                sweep = RecordCodec.readSweep(sweep, in);
                sweeps.add(sweep);
            }
            require(sweep != null && sweep.timeMs() == span.lastMs(), "sweeps");
        }
        return sweeps;
    }

    private static void require(boolean fits, String what) {
        if (!fits) {
            throw new DamageException("a window's " + what + " do not fit its place in the history");
        }
    }

    @Override
    public byte[] chunk(int group, int rows) {
        return part(Keys.FIRST_CHUNK + group);
    }

    @Override
    public Map<Integer, Quality> flags() {
        return Flags.of(part(Keys.FLAGS));
    }
}
