package org.fabtally.storage.backup;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.VirtualLanes;
import org.fabtally.storage.codec.ChunkDecoder;
import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.codec.Row;
import org.fabtally.storage.codec.Wanted;
import org.fabtally.storage.window.Span;
import org.fabtally.storage.window.Sweeps;
import org.fabtally.storage.window.Window;

/** Reads a window as the sweeps that it was made of, at other times. A summed row becomes one sweep. */
final class Playback {
    private final Span span;
    private final long[] timesMs;
    private final List<SweepInfo> sweeps;
    private final List<GroupState> groups = new ArrayList<>();
    private final List<ChunkDecoder> decoders = new ArrayList<>();
    private final Row row = new Row();
    private int next;

    /** @throws DamageException now or never */
    Playback(Window window) {
        span = window.span();
        timesMs = window.timesMs();
        sweeps = window.sweeps();
        for (int group = 0; group < span.groups(); group++) {
            int vls = window.decoded(group, timesMs.length, Wanted.TOTALS, row).vlsSeen();
            GroupState ports = follow(window, group, Wanted.TOTALS);
            for (int vl : VirtualLanes.in(vls)) {
                ports.putVl(vl, follow(window, group, Wanted.TOTALS.ofVl(vl)));
            }
            groups.add(ports);
        }
    }

    private GroupState follow(Window window, int group, Wanted wanted) {
        ChunkDecoder decoder = window.decoder(group, timesMs.length, wanted, row);
        decoders.add(decoder);
        return decoder.state();
    }

    boolean hasNext() {
        return next < timesMs.length;
    }

    /** As it is stored. */
    long nextMs() {
        return timesMs[next];
    }

    /** @param spareId for a summed row, which has none */
    Sweep next(LongUnaryOperator timing, long spareId) {
        long timeMs = timesMs[next];
        decoders.forEach(decoder -> decoder.next(timeMs, row));
        int portsRead =
                groups.stream().mapToInt(state -> Long.bitCount(state.read())).sum();
        SweepInfo old = span.summed()
                ? new SweepInfo(spareId, timeMs, span.resolutionMs(), 0, portsRead, 0, 0, SweepInfo.Latency.NONE)
                : sweeps.get(next);
        next++;
        SweepInfo info = new SweepInfo(
                old.id(),
                timing.applyAsLong(timeMs),
                old.intervalMs(),
                old.durationMicros(),
                old.portsRead(),
                old.portsFailed(),
                old.madsSent(),
                old.latency());
        return Sweeps.of(info, groups, new BitSet(), timing);
    }
}
