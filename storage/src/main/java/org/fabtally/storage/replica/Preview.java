package org.fabtally.storage.replica;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.fabtally.model.Counter;
import org.fabtally.model.Node;
import org.fabtally.model.Port;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.VirtualLanes;
import org.fabtally.model.history.Recorder.Resumption;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.RecordCodec;

/**
 * A history's newest totals, topology and notes, sent ahead of the readings that lead to them. A follower that must
 * take over before it has those readings carries on from here, so its totals lose nothing.
 */
final class Preview {
    private Preview() {}

    static byte[] of(Topology topology, Sweep sweep, Map<Integer, byte[]> notes) {
        List<Port> ports = IntStream.range(0, topology.portCount())
                .mapToObj(topology::port)
                .toList();
        TopologyChange whole = new TopologyChange(sweep.info().timeMs(), List.copyOf(topology.nodes()), ports);
        BitWriter details = new BitWriter();
        new Entry(null, List.of(whole), List.of(), true, notes).writeDetails(details);

        BitWriter out = new BitWriter();
        RecordCodec.writeSweep(sweep.info(), null, out);
        out.blob(details.toBytes());
        out.varint(sweep.blocks().size());
        for (SweepBlock block : sweep.blocks()) {
            writeBlock(block, sweep.info().timeMs(), out);
            out.varint(block.vls());
            for (int rest = block.vls(); rest != 0; rest &= rest - 1) {
                writeBlock(
                        block.ofVl(Integer.numberOfTrailingZeros(rest)),
                        sweep.info().timeMs(),
                        out);
            }
        }
        return out.toBytes();
    }

    private static void writeBlock(SweepBlock block, long timeMs, BitWriter out) {
        for (int slot = 0; slot < SweepBlock.PORTS; slot++) {
            out.varint(block.readAtMs(slot) == 0 ? 0 : 1);
            if (block.readAtMs(slot) == 0) {
                continue;
            }
            long nonZero = 0;
            for (int id = 0; id < Counter.COUNT; id++) {
                nonZero |= block.total(id, slot) == 0 ? 0 : 1L << id;
            }
            out.signed(block.readAtMs(slot) - timeMs);
            out.varint(block.supported(slot));
            out.varint(nonZero);
            for (long rest = nonZero; rest != 0; rest &= rest - 1) {
                out.varint(block.total(Long.numberOfTrailingZeros(rest), slot));
            }
        }
    }

    static SweepInfo sweepOf(byte[] preview) {
        return RecordCodec.readSweep(null, new BitReader(preview));
    }

    /** What takes an earlier state of the same history to the preview's, in one sweep. */
    static Recording leapFrom(Resumption own, byte[] preview) {
        BitReader in = new BitReader(preview);
        SweepInfo info = RecordCodec.readSweep(null, in);
        Entry entry = Entry.read(info, in.blob());
        if (entry.changes().size() != 1) {
            throw new DamageException("a preview lacks its topology");
        }
        Sweep last = Objects.requireNonNullElse(own.lastSweep(), new Sweep(info, List.of()));
        List<SweepBlock> blocks = new ArrayList<>();
        for (int left = in.smallVarint(); left > 0; left--) {
            SweepBlock before = last.blockOf(blocks.size() * SweepBlock.PORTS);
            SweepBlock.Builder block = before.next();
            readBlock(in, info.timeMs(), before, block);
            for (int rest = in.below(1 << VirtualLanes.LIMIT); rest != 0; rest &= rest - 1) {
                int vl = Integer.numberOfTrailingZeros(rest);
                readBlock(in, info.timeMs(), before.ofVl(vl), block.ofVl(vl));
            }
            blocks.add(block.build());
        }
        return new Recording(
                newIn(entry.changes().get(0), own.topology()),
                new Sweep(info, List.copyOf(blocks)),
                List.of(),
                entry.notes());
    }

    /** Only what is read gets stored, so a port counts as read if any of the missing sweeps read it. */
    private static void readBlock(BitReader in, long timeMs, SweepBlock before, SweepBlock.Builder block) {
        for (int slot = 0; slot < SweepBlock.PORTS; slot++) {
            if (in.varint() == 0) {
                continue;
            }
            long readAtMs = timeMs + in.signed();
            long supported = in.varint();
            if (readAtMs != before.readAtMs(slot)) {
                block.read(slot, readAtMs, supported, Quality.GAP);
            }
            long nonZero = in.varint();
            for (int id = 0; id < Counter.COUNT; id++) {
                block.setTotal(id, slot, (nonZero >>> id & 1) == 0 ? 0 : in.varint());
            }
        }
    }

    private static List<TopologyChange> newIn(TopologyChange whole, Topology known) {
        List<Node> nodes = whole.nodes().stream()
                .filter(node -> !node.equals(known.node(node.guid())))
                .toList();
        List<Port> ports = IntStream.range(0, whole.ports().size())
                .filter(id -> id >= known.portCount()
                        || !known.port(id).equals(whole.ports().get(id)))
                .mapToObj(whole.ports()::get)
                .toList();
        return nodes.isEmpty() && ports.isEmpty()
                ? List.of()
                : List.of(new TopologyChange(whole.timeMs(), nodes, ports));
    }
}
