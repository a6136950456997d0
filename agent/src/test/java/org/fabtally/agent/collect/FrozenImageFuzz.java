package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.fabtally.agent.collect.settings.ReadPolicy;
import org.fabtally.analysis.image.Image;
import org.fabtally.analysis.image.Images;
import org.fabtally.analysis.kept.ClearMarks;
import org.fabtally.analysis.kept.FreezeLimits;
import org.fabtally.analysis.kept.Freezer;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.Shelf;
import org.fabtally.model.memory.MemoryHistory;
import org.fabtally.model.memory.MemoryShelf;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;

/**
 * A frozen image, the list of them and the marks of cleared counters, each injured in one of two ways. Injured as
 * stored, a record is refused or reads the same. Injured behind its checksum, it is refused or read.
 */
public final class FrozenImageFuzz implements FuzzTarget {
    private static final int INJURIES_MAX = 6;

    private final MemoryShelf sound = new MemoryShelf();

    public FrozenImageFuzz() {
        Simulation sim = Simulation.smallOmniPath();
        sim.tuning.policy = new ReadPolicy(true, true, true, 1, 75);
        MemoryHistory history = new MemoryHistory();
        try (VirtualCollector agent = new VirtualCollector(sim.tuning.settings(), sim.attach(), history, sim.clock)) {
            agent.runSweeps(2);
        }
        long lastMs = history.extent().orElseThrow().toMs();
        freezer(sound).freeze(new Images(history).at(lastMs, 0).orElseThrow(), OptionalLong.empty(), "note");
        ClearMarks.clear(
                sound, history, lastMs, BitSet.valueOf(new long[] {3}), Counter.ALL_BITS, ClearMarks.WHOLE_PORT);
    }

    @Override
    public void accept(byte[] input) throws IOException {
        Input in = new Input(input);
        String key = in.oneOf(sound.keys(""));
        boolean forged = in.u8() % 4 != 0;
        byte[] record = sound.get(key).orElseThrow();
        byte[] bytes = forged ? unpacked(record) : record;
        for (int left = INJURIES_MAX; left > 0 && in.hasMore(); left--) {
            bytes = in.injure(bytes);
        }
        MemoryShelf shelf = new MemoryShelf();
        sound.keys("").forEach(each -> shelf.put(each, sound.get(each).orElseThrow()));
        shelf.put(key, forged ? packed(record[0], bytes) : bytes);
        long digest;
        try {
            digest = digestOf(shelf);
        } catch (FabtallyException refused) {
            assertThat(input.length).isGreaterThan(2);
            return;
        }
        if (!forged) {
            assertThat(digest).isEqualTo(digestOf(sound));
        }
    }

    private static long digestOf(Shelf shelf) {
        Freezer freezer = freezer(shelf);
        Image image = freezer.open(freezer.find(1));
        ClearMarks marks = ClearMarks.readFrom(shelf);
        int ports = image.wiring().topology().portCount();
        BitSet all = new BitSet();
        all.set(0, ports);
        long digest = image.quality(all).hashCode();
        for (Image part : List.of(image, image.ofVl(0))) {
            for (int id = 0; id < ports; id++) {
                for (Counter counter : Counter.ALL) {
                    long total = part.totals(all, counter.bit()).total(id, counter);
                    digest = 31 * digest + part.increases(all, counter.bit()).increase(id, counter);
                    digest += marks.since(image.wiring().topology().port(id).key(), counter, total, Long.MAX_VALUE);
                }
            }
        }
        return digest;
    }

    private static Freezer freezer(Shelf shelf) {
        return new Freezer(shelf, new FreezeLimits(2, Duration.ofHours(1)), InstantSource.fixed(Instant.EPOCH));
    }

    private static byte[] unpacked(byte[] record) throws IOException {
        try (var in = new InflaterInputStream(new ByteArrayInputStream(record, 1, record.length - 1))) {
            return in.readAllBytes();
        }
    }

    private static byte[] packed(int version, byte[] content) throws IOException {
        ByteArrayOutputStream record = new ByteArrayOutputStream();
        record.write(version);
        try (var out = new DeflaterOutputStream(record)) {
            out.write(content);
        }
        return record.toByteArray();
    }

    @Override
    public List<byte[]> seeds() {
        return IntStream.range(0, sound.keys("").size())
                .boxed()
                .flatMap(key -> List.of(
                        Input.seed(key, new byte[] {1}),
                        Input.seed(key, new byte[] {0, 2, 0, 9, 1}),
                        Input.seed(key, new byte[] {1, 0, 0, 14, 127}))
                        .stream())
                .toList();
    }

    @Override
    public int shortRuns() {
        return 500;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.analysis.kept");
    }
}
