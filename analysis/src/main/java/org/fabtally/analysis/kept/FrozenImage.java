package org.fabtally.analysis.kept;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.fabtally.analysis.image.Image;
import org.fabtally.analysis.image.Wiring;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.history.Totals;

/** A whole image read back from its copy, which needs nothing of the history. */
final class FrozenImage implements Image {
    private final TimeRange range;
    private final long resolutionMs;
    private final boolean oneSweep;
    private final Optional<SweepInfo> lastSweep;
    private final Wiring wiring;
    private final Columns totals;
    private final Columns increases;
    private final Map<Integer, Quality> lastFlags;
    private final Map<Integer, Quality> flags;

    FrozenImage(DataInputStream in) throws IOException {
        range = new TimeRange(in.readLong(), in.readLong());
        resolutionMs = in.readLong();
        oneSweep = in.readBoolean();
        lastSweep = in.readBoolean() ? Optional.of(readSweep(in)) : Optional.empty();
        wiring = WiringFormat.read(in);
        totals = new Columns(in, wiring.topology().portCount());
        increases = new Columns(in, wiring.topology().portCount());
        lastFlags = readFlags(in);
        flags = readFlags(in);
    }

    static void write(DataOutputStream out, Image image) throws IOException {
        Packing.writeLongs(
                out, new long[] {image.range().fromMs(), image.range().toMs(), image.resolutionMs()});
        out.writeBoolean(image.isOneSweep());
        Optional<SweepInfo> sweep = image.lastSweep();
        out.writeBoolean(sweep.isPresent());
        if (sweep.isPresent()) {
            write(out, sweep.get());
        }
        WiringFormat.write(out, image.wiring());
        int count = image.wiring().topology().portCount();
        BitSet all = new BitSet();
        all.set(0, count);
        Totals atEnd = image.totals(all, Counter.ALL_BITS);
        new Columns(count, atEnd::readAtMs, atEnd::has, atEnd::total).write(out);
        Increases risen = image.increases(all, Counter.ALL_BITS);
        new Columns(count, risen::elapsedMs, risen::has, risen::increase).write(out);
        Map<Integer, Quality> last = new HashMap<>();
        all.stream().filter(id -> !atEnd.quality(id).isClean()).forEach(id -> last.put(id, atEnd.quality(id)));
        write(out, last);
        write(out, image.quality(all));
    }

    @Override
    public TimeRange range() {
        return range;
    }

    @Override
    public long resolutionMs() {
        return resolutionMs;
    }

    @Override
    public boolean isOneSweep() {
        return oneSweep;
    }

    @Override
    public Optional<SweepInfo> lastSweep() {
        return lastSweep;
    }

    @Override
    public Wiring wiring() {
        return wiring;
    }

    @Override
    public Increases increases(BitSet ports, long counters) {
        return new CopiedIncreases(range, resolutionMs, increases);
    }

    @Override
    public Totals totals(BitSet ports, long counters) {
        return new CopiedTotals(range.toMs(), resolutionMs, totals, lastFlags);
    }

    @Override
    public Map<Integer, Quality> quality(BitSet ports) {
        return flags;
    }

    private static void write(DataOutputStream out, SweepInfo sweep) throws IOException {
        Packing.writeLongs(out, new long[] {sweep.id(), sweep.timeMs(), sweep.intervalMs(), sweep.durationMicros()});
        out.writeInt(sweep.portsRead());
        out.writeInt(sweep.portsFailed());
        out.writeLong(sweep.madsSent());
        out.writeInt(sweep.latency().fastestMicros());
        out.writeInt(sweep.latency().meanMicros());
        out.writeInt(sweep.latency().p99Micros());
        out.writeInt(sweep.latency().slowestMicros());
    }

    private static SweepInfo readSweep(DataInputStream in) throws IOException {
        return new SweepInfo(
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readInt(),
                in.readInt(),
                in.readLong(),
                new SweepInfo.Latency(in.readInt(), in.readInt(), in.readInt(), in.readInt()));
    }

    private static void write(DataOutputStream out, Map<Integer, Quality> flags) throws IOException {
        out.writeInt(flags.size());
        for (Map.Entry<Integer, Quality> entry : flags.entrySet()) {
            Quality quality = entry.getValue();
            out.writeInt(entry.getKey());
            Packing.writeLongs(
                    out, new long[] {quality.saturated(), quality.reset(), quality.cleared(), quality.tooFast()});
            out.writeBoolean(quality.gap());
        }
    }

    private static Map<Integer, Quality> readFlags(DataInputStream in) throws IOException {
        Map<Integer, Quality> flags = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            flags.put(
                    in.readInt(),
                    new Quality(in.readLong(), in.readLong(), in.readLong(), in.readLong(), in.readBoolean()));
        }
        return flags;
    }

    private record CopiedIncreases(TimeRange range, long resolutionMs, Columns columns) implements Increases {
        @Override
        public boolean has(int portId, Counter counter) {
            return columns.has(portId, counter);
        }

        @Override
        public long increase(int portId, Counter counter) {
            return columns.value(portId, counter);
        }

        @Override
        public long elapsedMs(int portId) {
            return columns.timeMs(portId);
        }
    }

    private record CopiedTotals(long timeMs, long resolutionMs, Columns columns, Map<Integer, Quality> flags)
            implements Totals {
        @Override
        public boolean unstored() {
            return false;
        }

        @Override
        public long readAtMs(int portId) {
            return columns.timeMs(portId);
        }

        @Override
        public boolean has(int portId, Counter counter) {
            return columns.has(portId, counter);
        }

        @Override
        public long total(int portId, Counter counter) {
            return columns.value(portId, counter);
        }

        @Override
        public Quality quality(int portId) {
            return flags.getOrDefault(portId, Quality.CLEAN);
        }
    }
}
