package org.fabtally.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Quality;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.window.Span;
import org.fabtally.storage.window.Window;
import org.jspecify.annotations.Nullable;

/** The window that a bulk load is filling, in place of the journal. */
final class MemoryWindow implements Window {
    private final List<BitWriter> chunks = new ArrayList<>();
    private final List<SweepInfo> sweeps = new ArrayList<>();
    private long startMs;

    void addRows(int group, BitWriter rows) {
        if (group == chunks.size()) {
            // Ports that join within a window have an empty base, and empty rows until then.
            int emptyRows = sweeps.isEmpty() ? 0 : sweeps.size() + 1;
            chunks.add(new BitWriter());
            chunks.get(group).append(new byte[emptyRows], 0, emptyRows);
        }
        chunks.get(group).append(rows);
    }

    /** After its rows. */
    void addSweep(SweepInfo sweep) {
        sweeps.add(sweep);
    }

    int groups() {
        return chunks.size();
    }

    long lastMs() {
        return sweeps.isEmpty() ? startMs : sweeps.get(sweeps.size() - 1).timeMs();
    }

    void startNext() {
        startMs = lastMs();
        sweeps.clear();
        chunks.forEach(BitWriter::clear);
    }

    @Override
    public Span span() {
        return new Span(Tier.RAW, false, startMs, sweeps.get(0).timeMs(), lastMs(), chunks.size(), 0);
    }

    @Override
    public long[] timesMs() {
        return sweeps.stream().mapToLong(SweepInfo::timeMs).toArray();
    }

    @Override
    public List<SweepInfo> sweeps() {
        return sweeps;
    }

    @Override
    public byte[] chunk(int group, int rows) {
        return chunks.get(group).toBytes();
    }

    @Override
    public @Nullable Map<Integer, Quality> flags() {
        return null;
    }
}
