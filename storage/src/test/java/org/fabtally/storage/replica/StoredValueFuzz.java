package org.fabtally.storage.replica;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.fabtally.model.Event;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Quality;
import org.fabtally.model.Topology;
import org.fabtally.model.history.Recorder.Resumption;
import org.fabtally.model.history.Recording;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;
import org.fabtally.storage.Samples;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Firsts;
import org.fabtally.storage.window.Flags;
import org.fabtally.storage.window.Lineage;

/**
 * Any bytes as each of the small stored values, which the first byte chooses among. They are refused cleanly, or give
 * a value that is written and read again without change.
 */
public final class StoredValueFuzz implements FuzzTarget {
    /** Each reads a value and writes it again. */
    private static final List<UnaryOperator<byte[]>> CODECS = List.of(
            StoredValueFuzz::entry,
            bytes -> Flags.toBytes(Flags.of(bytes)),
            bytes -> Firsts.of(bytes).toBytes(),
            bytes -> Lineage.of(bytes).toBytes(),
            bytes -> Tip.of(bytes).toBytes(),
            StoredValueFuzz::preview);

    @Override
    public void accept(byte[] input) {
        Input in = new Input(input);
        UnaryOperator<byte[]> codec = in.oneOf(CODECS);
        byte[] written;
        try {
            written = codec.apply(in.rest());
        } catch (FabtallyException refused) {
            return;
        }
        assertThat(codec.apply(written)).isEqualTo(written);
    }

    private static byte[] entry(byte[] bytes) {
        Entry entry = Entry.read(null, bytes);
        assertThat(Topology.EMPTY.apply(entry.changes()).portCount()).isLessThanOrEqualTo(bytes.length);
        return details(new Entry(null, entry.changes(), entry.events(), true, new TreeMap<>(entry.notes())));
    }

    private static byte[] details(Entry entry) {
        BitWriter out = new BitWriter();
        entry.writeDetails(out);
        return out.toBytes();
    }

    private static byte[] preview(byte[] bytes) {
        return previewOf(Preview.leapFrom(new Resumption(Topology.EMPTY, null, Map.of()), bytes));
    }

    private static byte[] previewOf(Recording first) {
        return Preview.of(Topology.EMPTY.apply(first.changes()), first.sweep(), new TreeMap<>(first.portNotes()));
    }

    @Override
    public List<byte[]> seeds() {
        Recording first = Samples.recordings(1).get(0);
        List<Event> events = List.of(new Event(1000, Event.Kind.LINK_DOWN, 7, 3, "down"));
        Firsts firsts = new Firsts();
        firsts.ofVl(2);
        List<byte[]> values = List.of(
                details(new Entry(null, first.changes(), events, false, Map.of(1, new byte[] {1, 2}))),
                Flags.toBytes(Map.of(3, Quality.GAP, 70, new Quality(1, 2, 4, 8, false))),
                firsts.toBytes(),
                new Lineage(List.of(new Lineage.Term(7, 0, 1000), new Lineage.Term(9, 5000, 6000))).toBytes(),
                new byte[] {2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 1, 5},
                previewOf(first));
        List<byte[]> seeds = new ArrayList<>();
        values.forEach(value -> seeds.add(Input.seed(seeds.size(), value)));
        return seeds;
    }

    @Override
    public int shortRuns() {
        return 5000;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.storage.codec", "org.fabtally.storage.window");
    }

    /** A preview may fill a block of 256 ports, with every virtual lane, from a few bytes for each. */
    @Override
    public long allocationBytesMax() {
        return 64 << 20;
    }
}
