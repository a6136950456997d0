package org.fabtally.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.codec.ChunkDecoder;
import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.codec.Row;
import org.fabtally.storage.codec.Wanted;
import org.fabtally.storage.recording.SweepEncoder;

/** Whatever readings the input spells out, of whole ports and of a virtual lane, come back exactly. */
public final class ChunkRoundTripFuzz implements FuzzTarget {
    static final int VL = 15;

    private static final int SWEEPS_MAX = 8;
    private static final List<Counter> VL_COUNTERS = FabricKind.OMNI_PATH.vlCounters();

    private final Row row = new Row();

    static long timeOf(int index) {
        return RandomFabric.START_MS + 1000L * index;
    }

    @Override
    public void accept(byte[] input) {
        List<Sweep> sweeps = sweeps(new Input(input));
        byte[] chunk = encode(sweeps);
        for (int vl : new int[] {Wanted.WHOLE_PORT, VL}) {
            ChunkDecoder decoder = new ChunkDecoder(chunk, 0, false, Wanted.EVERYTHING.ofVl(vl), row);
            for (Sweep sweep : sweeps) {
                decoder.next(sweep.info().timeMs(), row);
                check(decoder.state(), vl == VL ? sweep.blockOf(0).ofVl(VL) : sweep.blockOf(0));
            }
        }
    }

    private static void check(GroupState found, SweepBlock block) {
        for (int slot = 0; slot < GroupState.PORTS; slot++) {
            boolean same = (found.read() >>> slot & 1) == (block.wasRead(slot) ? 1 : 0)
                    && found.readAtMs(slot) == block.readAtMs(slot)
                    && found.supported(slot) == block.supported(slot)
                    && (!block.wasRead(slot) || found.qualities()[slot].equals(block.quality(slot)));
            for (Counter counter : Counter.ALL) {
                same &= found.totals(counter.id())[slot] == block.total(counter.id(), slot);
            }
            if (!same) {
                throw new AssertionError("slot " + slot + " does not come back as it was written");
            }
        }
    }

    static List<Sweep> sweeps(Input in) {
        List<Sweep> sweeps = new ArrayList<>();
        SweepBlock before = SweepBlock.EMPTY;
        do {
            long timeMs = timeOf(sweeps.size());
            SweepBlock.Builder block = before.next();
            int ports = in.u8() % 6;
            for (int slot = in.u8() % GroupState.PORTS; ports-- > 0 && slot < GroupState.PORTS; slot++) {
                read(in, timeMs, slot, Counter.ALL, before, block);
                if (in.u8() % 4 == 1) {
                    read(in, timeMs, slot, VL_COUNTERS, before.ofVl(VL), block.ofVl(VL));
                }
            }
            before = block.build();
            SweepInfo info = new SweepInfo(sweeps.size() + 1, timeMs, 1000, 0, 0, 0, 0, SweepInfo.Latency.NONE);
            sweeps.add(new Sweep(info, List.of(before)));
        } while (in.hasMore() && sweeps.size() < SWEEPS_MAX);
        return sweeps;
    }

    private static void read(
            Input in, long timeMs, int slot, List<Counter> counters, SweepBlock before, SweepBlock.Builder block) {
        long all = counters.stream().mapToLong(Counter::bit).sum();
        Quality flags = in.u8() % 4 == 1
                ? new Quality(in.number(), in.number(), in.number(), in.number(), in.u8() % 2 == 1)
                : Quality.CLEAN;
        block.read(slot, timeMs + in.u16(), all & ~in.number(), flags);
        for (int left = in.u8() % 8; left > 0; left--) {
            int id = in.oneOf(counters).id();
            block.setTotal(id, slot, before.total(id, slot) + in.number());
        }
    }

    static byte[] encode(List<Sweep> sweeps) {
        SweepEncoder encoder = new SweepEncoder();
        BitWriter chunk = new BitWriter();
        try {
            for (Sweep sweep : sweeps) {
                encoder.encode(sweep, sweep.info().id() == 1, (group, rows) -> {
                    if (group == 0) {
                        chunk.append(rows);
                    }
                });
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return chunk.toBytes();
    }

    @Override
    public List<byte[]> seeds() {
        return IntStream.range(0, 6)
                .mapToObj(seed -> {
                    byte[] bytes = new byte[400];
                    new Random(seed).nextBytes(bytes);
                    return bytes;
                })
                .toList();
    }

    @Override
    public int shortRuns() {
        return 500;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.storage.codec");
    }
}
