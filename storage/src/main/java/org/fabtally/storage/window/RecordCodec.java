package org.fabtally.storage.window;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.fabtally.model.Event;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.SweepInfo;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;
import org.jspecify.annotations.Nullable;

/** The stored forms of events and of sweeps' own figures. */
public final class RecordCodec {
    private static final Map<String, Event.Kind> KINDS =
            Arrays.stream(Event.Kind.values()).collect(Collectors.toMap(Event.Kind::label, kind -> kind));

    private RecordCodec() {}

    public static <T> List<T> readList(BitReader in, Function<BitReader, T> element) {
        List<T> list = new ArrayList<>();
        for (long left = in.varint(); left > 0; left--) {
            list.add(element.apply(in));
        }
        return List.copyOf(list);
    }

    public static void writeEvent(Event event, BitWriter out) {
        out.signed(event.timeMs());
        out.text(event.kind().label());
        out.int64(event.guid());
        out.signed(event.port());
        out.text(event.text());
    }

    public static Event readEvent(BitReader in) {
        long timeMs = in.signed();
        String label = in.text();
        Event.Kind kind = KINDS.get(label);
        if (kind == null) {
            throw new FabtallyException("This history has events of the kind '" + label
                    + "', which only a newer fabtally can read. Upgrade fabtally to use it.");
        }
        return new Event(timeMs, kind, in.int64(), (int) in.signed(), in.text());
    }

    /** Id and time are written as differences from those of the sweep before, if one is given. */
    public static void writeSweep(SweepInfo sweep, @Nullable SweepInfo before, BitWriter out) {
        out.signed(sweep.id() - (before == null ? 0 : before.id()));
        out.signed(sweep.timeMs() - (before == null ? 0 : before.timeMs()));
        out.varint(sweep.intervalMs());
        out.varint(sweep.durationMicros());
        out.varint(sweep.portsRead());
        out.varint(sweep.portsFailed());
        out.varint(sweep.madsSent());
        out.varint(sweep.latency().fastestMicros());
        out.varint(sweep.latency().meanMicros());
        out.varint(sweep.latency().p99Micros());
        out.varint(sweep.latency().slowestMicros());
    }

    public static SweepInfo readSweep(@Nullable SweepInfo before, BitReader in) {
        return new SweepInfo(
                in.signed() + (before == null ? 0 : before.id()),
                in.signed() + (before == null ? 0 : before.timeMs()),
                in.varint(),
                in.varint(),
                in.smallVarint(),
                in.smallVarint(),
                in.varint(),
                new SweepInfo.Latency(in.smallVarint(), in.smallVarint(), in.smallVarint(), in.smallVarint()));
    }
}
